import type {} from '@dsh/sandbox'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import type { Context } from 'cordis'
import type {} from './events.ts'

/** Lists and revokes the rules that the user granted with "always". */
export default class PermissionsApi extends TypertRemoteService {
  static readonly inject = ['apiEvents']

  constructor(ctx: Context) {
    super(ctx, 'permissionsApi', { namespace: 'permissions' })
    ctx.on('permission-rules/change', () => ctx.apiEvents.publish({ type: 'changed', topic: 'settings' }))
  }

  @Remote
  async listGrants(): Promise<{ project: string; rule: string }[]> {
    return this.ctx.get('permissionRules')?.listStoredGrants() ?? []
  }

  @Remote
  async revokeGrant(project: string, rule: string): Promise<void> {
    await this.ctx.get('permissionRules')?.revokeStoredGrant({ project, rule })
  }
}
