import { formatEndpoint, type HostContribution, type RemoteDescriptor } from '@dsh/typert-protocol'
import { CodedError, type Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'
import { type Lookups, LookupTable } from './lookups.ts'

declare module 'cordis' {
  interface Context {
    typert: TypertRegistry
  }
}

/** The descriptors of the running packages, and the lookups that they use. */
export class TypertRegistry extends Service {
  readonly lookupTable = new LookupTable()
  private readonly endpoints = new Map<string, RemoteDescriptor>()
  private readonly described = new Set<string>()
  private readonly pendingRegistrations = new Set<Promise<unknown>>()

  constructor(ctx: Context) {
    super(ctx, 'typert')
  }

  get lookups(): Lookups {
    return this.lookupTable.bindContext(this.ctx)
  }

  /** Adds all of a package's methods, or none, until the calling plugin unloads. */
  register(contribution: HostContribution): Disposer {
    if (!Array.isArray(contribution?.invocations)) {
      throw new CodedError('invalid-contribution', 'a Typert contribution needs a list of invocations')
    }
    const added = new Map<string, RemoteDescriptor>()
    for (const descriptor of contribution.invocations as readonly RemoteDescriptor[]) {
      const endpoint = formatEndpoint(descriptor)
      // A bundle may register the same manifest object that it also exports as `./typert`.
      if (this.endpoints.get(endpoint) === descriptor) continue
      const existing = this.endpoints.get(endpoint) ?? added.get(endpoint)
      if (existing)
        throw new CodedError('duplicate', `${contribution.package} declares ${endpoint}, as does ${existing.id}`)
      added.set(endpoint, descriptor)
    }
    return this.ctx.effect(() => {
      for (const [endpoint, descriptor] of added) {
        this.endpoints.set(endpoint, descriptor)
        this.described.add(descriptor.namespace)
      }
      return () => added.forEach((_, endpoint) => this.endpoints.delete(endpoint))
    })
  }

  get(endpoint: string): RemoteDescriptor | undefined {
    return this.endpoints.get(endpoint)
  }

  list(): RemoteDescriptor[] {
    return [...this.endpoints.values()]
  }

  /** Whether a namespace has ever had descriptors. If so, it is never served without them. */
  wasDescribed(namespace: string): boolean {
    return this.described.has(namespace)
  }

  /** Tracks a promise that may register descriptors, so that no call is served without them while it is pending. */
  trackRegistration(registration: Promise<unknown>): void {
    this.pendingRegistrations.add(registration)
    void Promise.allSettled([registration]).then(() => this.pendingRegistrations.delete(registration))
  }

  async waitForRegistrations(): Promise<void> {
    while (this.pendingRegistrations.size) await Promise.allSettled(this.pendingRegistrations)
  }
}
