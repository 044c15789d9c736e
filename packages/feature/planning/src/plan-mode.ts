import type { Agent } from '@dsh/agent'
import type {} from '@dsh/sandbox'
import type { Session } from '@dsh/session'
import type {} from '@dsh/system-prompt'
import { createApprovalReason, createApprovalText } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { createToolRegistrar } from './agent-tools.ts'
import { isCopiedFromParent } from './lineage.ts'
import { createPlanTool } from './plan-tool.ts'
import { planState, type PlanMode } from './plan.ts'

export const name = 'plan-mode'
export const inject = ['agents', 'sandboxPolicy', 'sessions', 'systemPrompt']

export const Config = z
  .strictObject({
    /** Additional read-only tools, which may run in plan mode without approval. */
    harmless: z.array(z.string()).default([]),
  })
  .prefault({})

/** These either change nothing outside the session, or are bound by the sandbox policy. */
const READ_ONLY_TOOLS = [
  ['bash', 'pwsh', 'read', 'write', 'edit', 'glob', 'grep', 'lsp', 'job_output', 'job_kill'],
  ['run_code', 'workflow', 'subagent', 'send_message', 'structured_output'],
  // cordis_run has its own plan mode check.
  ['cordis_inspect', 'cordis_define', 'cordis_run', 'cordis_stop', 'cordis_save', 'mcp_search'],
  ['skill', 'session_search', 'web_search', 'web_fetch'],
  ['todo_write', 'ask_user_question', 'exit_plan_mode', 'get_goal', 'update_goal'],
].flat()

const READ_ONLY_REASON = 'plan mode is on, so nothing can be changed or granted until the user approves a plan.'
const UNKNOWN_TOOL = createApprovalReason(createApprovalText('PLAN_MODE_TOOL'))
const INSTRUCTION = 'Plan mode is on: explore and change nothing. Then give your plan to exit_plan_mode for approval.'
const SUBAGENT_INSTRUCTION = 'Plan mode is on: explore, change nothing, and report what you find.'

export function apply(ctx: Context, config: z.output<typeof Config>): void {
  const { sessions } = ctx
  const readOnlyTools = new Set([...READ_ONLY_TOOLS, ...config.harmless])
  const parents = new WeakMap<Session, Session>()
  const registerTool = createToolRegistrar(ctx, () => [createPlanTool(ctx, planMode)])

  /** A user's fork also has a parent, but is independent of it after the copied events. */
  function getParentSession(session: Session): Session | undefined {
    const { header } = session
    const isFork = header.origin !== 'subagent' && header.seedLength !== undefined
    if (isFork || !header.parentSession) return undefined
    // The parent is cached, so that unloading it does not lift the read-only restriction.
    const loadedParent = sessions.get(header.parentSession)
    if (loadedParent) parents.set(session, loadedParent)
    return parents.get(session)
  }

  function isInherited(session: Session): boolean {
    const parent = getParentSession(session)
    return !!parent && isActive(parent)
  }

  function isActive(session: Session): boolean {
    return isInherited(session) || session.fold(planState) === true
  }

  function setPlanMode(agent: Agent, active: boolean): void {
    const { session } = agent
    if (!active && isInherited(session)) throw new Error('Turn plan mode off in the session that started this one.')
    if (active === (session.fold(planState) === true)) return
    session.append('plan/mode', { active })
    registerTool(agent)
    ctx.emit('sandbox/granted', ctx.sandboxPolicy.of(session))
  }

  /** A forked subagent also gets the tool, since the provider's cache requires an identical tool list. */
  function initializeAgent(agent: Agent): void {
    const { session } = agent
    const state = session.fold(planState)
    if (state === null) return
    // The subagent inherits plan mode from its parent. The copied event would keep it active after approval.
    if (state && isCopiedFromParent(session, 'plan/mode')) session.append('plan/mode', { active: false })
    registerTool(agent)
  }

  const planMode: PlanMode = { isActive, set: setPlanMode }
  ctx.provide('planMode', planMode)
  ctx.effect(() => ctx.sandboxPolicy.hold((session) => (isActive(session) ? READ_ONLY_REASON : undefined)))
  ctx.agents.list().forEach(initializeAgent)
  ctx.on('agent/created', ({ agent }) => initializeAgent(agent))

  ctx.systemPrompt.context({ name: 'plan-mode', order: 20, text: '{{plan_mode}}' })
  ctx.systemPrompt.variable('plan_mode', ({ agent }) => {
    if (!agent || !isActive(agent.session)) return ''
    return isInherited(agent.session) ? SUBAGENT_INSTRUCTION : INSTRUCTION
  })

  // Prepended, so that a listener which allows a call without calling `next` cannot bypass the approval.
  ctx.on(
    'tools/pre-execute',
    async ({ agent, name: tool }, next) => {
      const decision = await next()
      const needsApproval = agent && !readOnlyTools.has(tool) && isActive(agent.session)
      return needsApproval && decision?.kind === 'allow' ? { kind: 'ask', ...UNKNOWN_TOOL } : decision
    },
    { prepend: true },
  )
}
