import type { Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'
import * as z from 'zod'
import {
  SubagentError,
  type SubagentProvider,
  type SubagentRequest,
  type SubagentRun,
  type Subagents,
} from './index.ts'

const count = z.int().positive()

const Config = z
  .strictObject({
    /** How many levels of children there may be. */
    maxDepth: count.default(2),
    /** How many children of one session run at once, on each level. The rest wait. */
    maxConcurrent: count.default(8),
    /** How many children, on all levels, one turn of a session may start. */
    maxTotal: count.default(100),
    /** How many steps a child may take for one message. */
    maxSteps: count.default(500),
  })
  .prefault({})

export type Limits = z.output<typeof Config>

/** The providers of children, with two that run them in this process. */
export default class LocalSubagents extends Service implements Subagents {
  static readonly inject = ['agents']
  static readonly Config = Config

  private readonly providers = new Map<string, SubagentProvider>()
  private readonly state: { ctx: Context; limits: Limits }

  constructor(ctx: Context, limits: Limits) {
    super(ctx, 'subagents')
    this.state = { ctx, limits }
    for (const name of ['spawn', 'fork']) {
      const startLocalChild = async (request: SubagentRequest): Promise<SubagentRun> =>
        (await import('./child.ts')).startChild(name, request, limits.maxSteps)
      this.providers.set(name, { name, start: startLocalChild })
    }
  }

  registerProvider(provider: SubagentProvider): Disposer {
    const { name } = provider
    if (this.providers.has(name))
      throw new SubagentError(`The subagent provider "${name}" is already registered.`, 'DUPLICATE_PROVIDER')
    return this.ctx.effect(() => {
      this.providers.set(name, provider)
      return () => void this.providers.delete(name)
    })
  }

  list(): string[] {
    return [...this.providers.keys()]
  }

  getProvider(name: string): SubagentProvider | undefined {
    return this.providers.get(name)
  }

  async start(name: string, request: SubagentRequest): Promise<SubagentRun> {
    const provider = this.providers.get(name)
    if (!provider) {
      const message = `There is no subagent provider "${name}". The providers are ${this.list().join(', ')}.`
      throw new SubagentError(message, 'NO_PROVIDER')
    }
    const { startWithQuota } = await import('./quota.ts')
    return startWithQuota(this.state.ctx, this.state.limits, provider, request)
  }
}
