import type { Agent } from '@dsh/agent'
import { PERMISSION_MODES, type Permissions } from '@dsh/sandbox'
import type {} from '@dsh/session-persistence'
import type { Context } from 'cordis'
import type { Choices } from './items.ts'
import { getPermissions, toAgentOptions, type SettingsSnapshot } from './settings.ts'

export type PermissionLimit = Pick<Permissions, 'mode' | 'network'>

/** Durable storage, by session id. */
export interface PermissionLimitTable {
  get(id: string): PermissionLimit | undefined
  put(id: string, limit: PermissionLimit): Promise<unknown>
  delete(id: string): Promise<unknown>
}

/**
 * The settings of sessions that an app has closed while idle, so that closing changes nothing. After a restart, a
 * session has the default permissions, limited to those last selected for it: stored data can only restrict.
 */
export class RetainedSettings {
  private readonly snapshots = new Map<string, SettingsSnapshot>()

  constructor(
    private readonly ctx: Context,
    private readonly limits: PermissionLimitTable,
  ) {
    ctx.on('choices/picked', (agent, settings) => this.save(agent.id, settings))
    ctx.on('session/deleted', async (id) => {
      this.snapshots.delete(id)
      await limits.delete(id)
    })
  }

  get(id: string): SettingsSnapshot & { permissions: Permissions } {
    const { agentOptions, permissions = this.getLimitedDefaults(id) } = this.snapshots.get(id) ?? {}
    return { agentOptions, permissions }
  }

  /** Records a selection by the user. */
  async save(id: string, settings: Choices): Promise<void> {
    const { mode, network } = settings
    const permissions = { ...this.get(id).permissions, mode, network }
    this.snapshots.set(id, { agentOptions: toAgentOptions(settings), permissions })
    const limit = this.limits.get(id)
    if (limit?.mode !== mode || limit.network !== network) await this.limits.put(id, { mode, network })
  }

  /** Records the state of an agent that is being disposed, including grants since the last selection. */
  retain({ id, options, session }: Agent): void {
    this.snapshots.set(id, { agentOptions: { ...options }, permissions: getPermissions(this.ctx, session) })
  }

  private getLimitedDefaults(id: string): Permissions {
    const { mode, network, folders, hosts } = getPermissions(this.ctx)
    const limit = this.limits.get(id) ?? { mode, network }
    const stricterMode = PERMISSION_MODES.find((candidate) => candidate === mode || candidate === limit.mode)!
    return { mode: stricterMode, network: network && limit.network, folders, hosts }
  }
}
