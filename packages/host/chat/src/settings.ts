import { selectModel, type Agent, type AgentOptions } from '@dsh/agent'
import type { Permissions } from '@dsh/sandbox'
import type { Session } from '@dsh/session'
import type { Context } from 'cordis'
import type { Choices } from './items.ts'

/** A session's settings and grants, detached from its agent. */
export interface SettingsSnapshot {
  agentOptions?: AgentOptions
  permissions?: Permissions
}

/** What `snapshot` leaves out comes from `session`, then from the defaults. */
export function resolveSettings(ctx: Context, session: Session | undefined, snapshot: SettingsSnapshot): Choices {
  const { provider, model, reasoningEffort } = selectModel(ctx.agentDefaultModel, session, snapshot.agentOptions)
  const { mode, network } = snapshot.permissions ?? ctx.sandboxPolicy.granted(session)
  return { provider, model, effort: reasoningEffort, mode, network }
}

export function getAgentSettings(ctx: Context, { options, session }: Agent): Choices {
  return resolveSettings(ctx, session, { agentOptions: options })
}

export function applySettings(ctx: Context, agent: Agent, settings: Choices): void {
  Object.assign(agent.options, toAgentOptions(settings))
  ctx.sandboxPolicy.set(agent.session, { mode: settings.mode, network: settings.network })
}

export function captureSettings(ctx: Context, agent: Agent): SettingsSnapshot {
  return { agentOptions: toAgentOptions(getAgentSettings(ctx, agent)), permissions: getPermissions(ctx, agent.session) }
}

/** A copy, because a policy would retain its whole session. Without `session`, the defaults. */
export function getPermissions(ctx: Context, session?: Session): Permissions {
  const { mode, network, folders, hosts } = ctx.sandboxPolicy.granted(session)
  return { mode, network, folders, hosts }
}

export function toAgentOptions({ provider, model, effort }: Choices): AgentOptions {
  return { provider, model, reasoningEffort: effort ?? null }
}
