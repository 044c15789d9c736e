import type { McpStatus } from '@dsh/mcp'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import type { Context } from 'cordis'
import type {} from './events.ts'

/** Reports the status of the MCP servers. Their settings are not sent, because they may contain keys. */
export default class McpApi extends TypertRemoteService {
  static readonly inject = ['apiEvents']

  constructor(ctx: Context) {
    super(ctx, 'mcpApi', { namespace: 'mcp' })
    ctx.on('mcp/change', () => ctx.apiEvents.publish({ type: 'changed', topic: 'mcp' }))
    // Start the servers eagerly, so that their prompts are in the menu before the first message.
    ctx.inject(['mcp'], (inner) => void inner.mcp.refresh().catch((error: unknown) => ctx.logger.warn(error)))
  }

  @Remote
  async status(): Promise<McpStatus> {
    const mcp = this.ctx.get('mcp')
    await mcp?.refresh()
    return mcp?.status() ?? { servers: [] }
  }

  @Remote
  async restart(name: string): Promise<void> {
    await this.ctx.get('mcp')?.restart(name)
  }
}
