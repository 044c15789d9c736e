import { resolve } from 'node:path'
import type { Agent } from '@dsh/agent'
import type { Session } from '@dsh/session'
import type {} from '@dsh/system-prompt'
import type { ToolExecution } from '@dsh/tools'
import { createApprovalReason, createApprovalText, type Disposer } from '@dsh/util'
import type { Context } from 'cordis'
import type { CommandContext, Decision } from './command-matcher.ts'
import { matchesHost, matchesTool, type Rule } from './syntax.ts'
import { readTerminalInput, type TerminalInput } from './terminal-input.ts'

export interface RuleSource {
  loadRules(session: Session | undefined): Promise<Rule[]>
  getCwd(session: Session | undefined): string
}

/** PowerShell is parsed as Bash, which is reliable only without these constructs. */
const POWERSHELL_SYNTAX = /[$`(){}@\\]|(^|[^&])&(?!&)|\b(iex|invoke-\w+|start-process|cmd|pwsh|powershell)\b/i

/** Applies deny and ask rules to every tool call. File tools check their paths once they have resolved them. */
export function enforceRules(ctx: Context, source: RuleSource): void {
  const pendingTexts = new WeakMap<object, Map<string, string>>()
  const getPendingTexts = (exec: ToolExecution) => pendingTexts.getOrInsertComputed(exec.agent ?? exec, () => new Map())

  function getTerminalInput(exec: ToolExecution): TerminalInput {
    const {
      job_id: jobId = '',
      input = '',
      keys = [],
    } = exec.arguments as { job_id?: string; input?: string; keys?: string[] }
    const terminalInput = readTerminalInput(getPendingTexts(exec).get(jobId) ?? '', input, keys)
    // A new terminal has no job id yet under which to store an unfinished line.
    return !jobId && terminalInput.pendingText
      ? { ...terminalInput, uncertainty: 'its last line is incomplete' }
      : terminalInput
  }

  async function findDecision(exec: ToolExecution): Promise<Decision | undefined> {
    const session = exec.agent?.session
    const rules = (await source.loadRules(session)).filter(({ effect }) => effect !== 'allow')
    if (!rules.length) return undefined
    const cwd = source.getCwd(session)
    const commands = listCommands(exec, cwd)
    if (exec.name === 'terminal') commands.push({ ...getTerminalInput(exec), cwd, isInteractive: true })
    const decisions = [
      ...rules.filter((rule) => matchesCall(rule, exec)).map((rule): Decision => ({ rule })),
      ...(await Promise.all(commands.map((context) => findCommandDecision(rules, context.command, context)))),
    ]
    return decisions.find((decision) => decision && isDenial(decision)) ?? decisions.find(Boolean)
  }

  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const decision = await findDecision(exec)
      if (!decision) return next()
      if (isDenial(decision)) return { kind: 'deny', reason: describeDenial(decision.rule) }
      const otherDecision = await next()
      if (otherDecision.kind === 'deny') return otherDecision
      const { reason, reasonTexts } = createAskReason(decision)
      if (otherDecision.kind !== 'ask' || !otherDecision.reason) return { kind: 'ask', reason, reasonTexts }
      return { kind: 'ask', reason: `${reason} ${otherDecision.reason}` }
    },
    { prepend: true },
  )
  ctx.on('tools/result', (exec, { isError }) => {
    const jobId = exec.name === 'terminal' && !isError && getStringArgument(exec, 'job_id')
    if (jobId) getPendingTexts(exec).set(jobId, getTerminalInput(exec).pendingText)
  })
  hideDeniedTools(ctx, source)
}

/** Loads the shell parser only if a rule can apply to a command. */
export async function findCommandDecision(
  rules: Rule[],
  command: string,
  context: CommandContext,
): Promise<Decision | undefined> {
  const appliesToCommands = ({ tool, effect }: Rule): boolean =>
    tool === 'bash' || (effect !== 'allow' && (tool === 'read' || tool === 'edit'))
  if (!rules.some(appliesToCommands)) return undefined
  return (await import('./command-matcher.ts')).matchCommand(rules, command, context)
}

export function describeDenial({ rule, source }: Rule): string {
  return `the deny rule ${rule} in ${source} forbids this. Do not try another way.`
}

export function createAskReason({
  rule: { rule, source },
  uncertainty,
}: Decision): ReturnType<typeof createApprovalReason> {
  return createApprovalReason(
    uncertainty
      ? createApprovalText('RULE_UNCERTAIN', { rule, source, reason: uncertainty })
      : createApprovalText('RULE_ASK', { rule, source }),
  )
}

const isDenial = ({ rule, uncertainty }: Decision): boolean => rule.effect === 'deny' && !uncertainty

function getStringArgument(exec: ToolExecution, name: string): string | undefined {
  const value = (exec.arguments as Record<string, unknown>)[name]
  return typeof value === 'string' ? value : undefined
}

function listCommands(exec: ToolExecution, workspace: string): (CommandContext & { command: string })[] {
  const command = getStringArgument(exec, 'command')
  if (!command || !['bash', 'pwsh', 'terminal'].includes(exec.name)) return []
  const cwd = resolve(workspace, getStringArgument(exec, 'workdir') ?? '.')
  const uncertainty = exec.name === 'pwsh' && POWERSHELL_SYNTAX.test(command) ? 'it uses PowerShell syntax' : undefined
  return [{ command, cwd, isInteractive: exec.name === 'terminal', uncertainty }]
}

function matchesCall(rule: Rule, exec: ToolExecution): boolean {
  const name = getStringArgument(exec, 'name')
  switch (exec.name) {
    case 'mcp_call':
      return matchesTool(rule, exec.name) || matchesTool(rule, name ?? '')
    case 'mcp_resources':
      return (
        matchesTool(rule, exec.name) || matchesTool(rule, `mcp__${getStringArgument(exec, 'server')}__${exec.name}`)
      )
    case 'skill':
      return matchesTool(rule, exec.name, name)
    case 'subagent':
      return matchesTool(rule, exec.name, getStringArgument(exec, 'subagent_type') ?? 'general-purpose')
    case 'web_fetch': {
      const url = URL.parse(getStringArgument(exec, 'url') ?? '')
      const port = Number(url?.port || (url?.protocol === 'http:' ? 80 : 443))
      return matchesTool(rule, exec.name) || (!!url && matchesHost(rule, url.hostname, port))
    }
    default:
      return matchesTool(rule, exec.name)
  }
}

/** Hides the tools that a deny rule names without a pattern. A step fails if the rules cannot be loaded. */
function hideDeniedTools(ctx: Context, source: RuleSource): void {
  const masks = new WeakMap<Agent, { key: string; dispose: Disposer }>()
  ctx.on(
    'system-prompt/assemble',
    async (_assembly, context, next) => {
      const { agent } = context
      if (!agent) return next()
      const rules = (await source.loadRules(agent.session)).filter(
        ({ effect, pattern }) => effect === 'deny' && !pattern,
      )
      const key = rules.map(({ tool }) => tool).join()
      if (key === (masks.get(agent)?.key ?? '')) return next()
      masks.get(agent)?.dispose()
      const dispose = agent.ctx.get('tools')!.mask((name) => rules.some((rule) => matchesTool(rule, name)))
      masks.set(agent, { key, dispose })
      // The tools and prompt sections of this assembly were evaluated before the mask changed.
      return ctx.get('systemPrompt')!.assemble(context)
    },
    { prepend: true },
  )
}
