import type {} from '@dsh/tools'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import type { Context } from 'cordis'

/** The client plugin calls the methods marked `@Remote`. Each call is validated against their types on both sides. */
export default class Stats extends TypertRemoteService {
  private readonly counts = new Map<string, number>()

  constructor(ctx: Context) {
    super(ctx, 'myBundleStats')
    ctx.on('tools/result', ({ name }) => void this.counts.set(name, (this.counts.get(name) ?? 0) + 1))
  }

  /** How often a tool has been called since dsh started. */
  @Remote
  async calls(tool: string): Promise<{ count: number }> {
    return { count: this.counts.get(tool) ?? 0 }
  }
}
