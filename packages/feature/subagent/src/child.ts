import { type Agent, type AgentHandle, enforceLimits, type StartOptions } from '@dsh/agent'
import { createUserMessage } from '@dsh/llm'
import { mountSessionPreset } from '@dsh/presets'
import { getScopeKey } from '@dsh/boot'
import { closeTurn, position, Session, type SessionEvent, type TurnEndReason } from '@dsh/session'
import type {} from '@dsh/system-prompt'
import type { ToolFilter } from '@dsh/tools'
import type { Context } from 'cordis'
import {
  foldSubagentDescriptor,
  snapshotSubagentDescriptor,
  SubagentError,
  type SubagentRequest,
  type SubagentResult,
  type SubagentRun,
  type SubagentTraits,
} from './index.ts'
import { bindToParent, resolveAgentOptions } from './inherit.ts'
import { registerOutputTool, validateOutputSchema } from './structured.ts'

const ROLE =
  'You are a subagent. Your last message is all that the agent which started you will see, so make it complete. Your background jobs end with it.'

/** Runs one message in an in-process child agent, which is disposed no later than its parent. */
export async function startChild(provider: string, request: SubagentRequest, maxSteps: number): Promise<SubagentRun> {
  const { parent, signal, prompt } = request
  validateOutputSchema(request.outputSchema)
  const answer: { isRequired?: true; value?: unknown } = {}

  async function setUpChild(ctx: Context): Promise<void> {
    const child = getScopeKey(ctx) as Agent
    const { persona, toolFilter, outputSchema } = resolveTraits(child, provider, request)
    await mountSessionPreset(ctx)
    bindToParent(child, parent)
    enforceLimits(child, { maxSteps })
    ctx.systemPrompt.context({ name: 'subagent', order: 30, text: ROLE })
    if (toolFilter) applyFilter(child, toolFilter)
    if (persona) replacePersona(ctx, persona)
    if (!outputSchema) return
    answer.isRequired = true
    registerOutputTool(child, outputSchema, (value) => (answer.value = value))
  }

  const { agent, dispose } = await openAgent(provider, request, { setup: setUpChild, signal })
  const firstSeq = agent.session.seq
  const cancelChild = (): void => agent.cancel({ kind: 'parent' })
  // A fork copies its parent's queued input.
  agent.inbox.clear()
  signal.addEventListener('abort', cancelChild)
  if (!signal.aborted) agent.followup(createUserMessage({ content: prompt, source: { kind: 'user' } }))

  const result = agent.whenIdle().then((): SubagentResult => {
    signal.removeEventListener('abort', cancelChild)
    const childResult = toResult(agent.session.snapshotEvents(firstSeq))
    if (!answer.isRequired || childResult.stopReason !== 'completed') return childResult
    if ('value' in answer) return { ...childResult, structured: answer.value }
    return { ...childResult, stopReason: 'error', diagnostic: 'it gave no structured answer' }
  })
  return { id: agent.id, localAgent: agent, result, dispose }
}

function openAgent(provider: string, request: SubagentRequest, start: StartOptions): Promise<AgentHandle> {
  const { parent, resume } = request
  const { agents } = parent.ctx
  const options = { ...start, agentOptions: resolveAgentOptions(parent, request.agentOptions) }
  if (resume !== undefined) return agents.resume({ ...options, resumeSessionId: resume })

  const { cwd, machine, agentPreset, delegationDepth = 0 } = parent.session.header
  const seed = provider === 'fork' ? createForkSeed(parent.session) : undefined
  const lineage = { parentSession: parent.id, origin: 'subagent', delegationDepth: delegationDepth + 1 } as const
  return agents.create({ ...options, seed, meta: { cwd, machine, agentPreset, ...lineage, seedLength: seed?.length } })
}

/** The open turn is closed in the copy, and not as `interrupted`, which would be shown as a crash. */
function createForkSeed(session: Session): readonly SessionEvent[] {
  const copy = new Session(session.header, getEventsBeforeOpenReply(session))
  closeTurn(copy, { kind: 'completed' })
  return copy.events
}

/** The reply that starts the child has calls without results, so the child's history ends before that reply. */
function getEventsBeforeOpenReply(session: Session): readonly SessionEvent[] {
  const events = session.snapshotEvents()
  if (!session.fold(position).inStep) return events
  const step = events.findLastIndex(({ type }) => type === 'step/start')
  const reply = events.findIndex(({ type }, seq) => seq > step && type.startsWith('assistant/'))
  return reply < 0 ? events : events.slice(0, reply)
}

function resolveTraits({ session }: Agent, provider: string, request: SubagentRequest): SubagentTraits {
  const { label, persona, toolFilter, outputSchema, parent, resume } = request
  if (resume === undefined) {
    const descriptor = snapshotSubagentDescriptor({ provider, label, persona, toolFilter, outputSchema })
    return session.append('subagent/descriptor', descriptor).data
  }
  const { origin, parentSession } = session.header
  if (origin && parentSession === parent.id) return foldSubagentDescriptor(session.events) ?? {}
  throw new SubagentError(`${resume} is not one of this session's subagents.`, 'NOT_A_CHILD')
}

/** `restrict` exempts a preset's tools, which are scoped to the child, yet `run_code` is as capable as a shell. */
function applyFilter(child: Agent, { allow, deny }: ToolFilter): void {
  const { tools } = child.ctx
  tools.restrict({ allow, deny })
  const exemptTools = [...tools.getVisibleTools(child).keys()].filter(
    (name) => deny?.includes(name) || allow?.includes(name) === false,
  )
  tools.mask((name) => exemptTools.includes(name))
}

/** Rewrites the assembly instead of adding a section, since the preset may have registered that name in this scope. */
function replacePersona(ctx: Context, text: string): void {
  const persona = { name: 'persona', text }
  ctx.on('system-prompt/assemble', async (_assembly, _context, next) => {
    const assembly = await next()
    const index = assembly.sections.findIndex(({ name }) => name === persona.name)
    return {
      ...assembly,
      sections: index < 0 ? [...assembly.sections, persona] : assembly.sections.with(index, persona),
    }
  })
}

function toResult(events: readonly SessionEvent[]): SubagentResult {
  const reply = events.findLast((event) => event.type === 'assistant/message')?.data.message
  const reason = events.findLast((event) => event.type === 'turn/end')?.data.reason
  return { output: reply?.content.filter(({ type }) => type === 'text') ?? [], ...toStopStatus(reason) }
}

function toStopStatus(reason: TurnEndReason | undefined): Omit<SubagentResult, 'output'> {
  switch (reason?.kind) {
    case 'completed':
      return { stopReason: 'completed' }
    case 'max-tokens':
      return { stopReason: 'max-tokens', diagnostic: "its reply was truncated at the model's output limit" }
    case 'blocked':
      return { stopReason: 'refusal', diagnostic: 'a plugin blocked its task' }
    case 'error':
      return { stopReason: 'error', diagnostic: reason.error.message }
    case 'aborted':
      return {
        stopReason: 'aborted',
        diagnostic: 'reason' in reason.reason ? reason.reason.reason : 'it was cancelled',
      }
    default:
      return { stopReason: 'aborted', diagnostic: 'it was cancelled' }
  }
}
