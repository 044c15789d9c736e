import { UNIT_NAME_RE, type BackendRegistry } from '@dsh/storage'
import { errorChain } from '@dsh/util'
import { type Context, Service } from 'cordis'
import * as z from 'zod'
import type { Domain, StorageDomain, StoredDomain } from './definition.ts'
import type { OpenDomain } from './domain.ts'
import { DomainError } from './error.ts'
import { defineDomain, type DomainSpec } from './spec.ts'

const Name = z.string().min(1)

/** `backend` has no default, because no backend suits every deployment. */
const Config = z.strictObject({ backend: Name, routes: z.record(z.string().regex(UNIT_NAME_RE), Name).optional() })

/** Routes domains to backends. The implementation is imported on first use. */
export class Domains extends Service implements StorageDomain {
  static readonly Config = Config
  static readonly inject = ['storage']

  private readonly backends: BackendRegistry
  /** The close function of each open or opening domain, by name. */
  private readonly closers = new Map<string, () => Promise<void>>()
  private readonly lifetime = new AbortController()

  constructor(
    private readonly ownerContext: Context,
    readonly routing: z.output<typeof Config>,
  ) {
    super(ownerContext, 'storageDomain')
    this.backends = ownerContext.storage.backend
    ownerContext.storage.mount('domain', this)
    ownerContext.effect(() => async () => {
      this.lifetime.abort()
      await Promise.allSettled([...this.closers.values()].map((closeDomain) => closeDomain()))
    })
  }

  getRoute(name: string): string {
    const { backend, routes = {} } = this.routing
    return Object.hasOwn(routes, name) ? routes[name]! : backend
  }

  async open<S extends DomainSpec>(spec: S): Promise<Domain<S>> {
    const { name } = defineDomain(spec)
    if (this.lifetime.signal.aborted) throw new DomainError('closed', `"${name}" cannot open: storage has stopped.`)
    if (this.closers.has(name)) throw new DomainError('already-open', `The domain "${name}" is already open.`)
    const closeDomain = async (): Promise<void> => (await opening).closeDeferred()
    const release = this.backends.hold(this.getRoute(name), closeDomain)
    const onClose = (): void => {
      this.closers.delete(name)
      release()
    }
    const opening = this.load(spec, onClose)
    this.closers.set(name, closeDomain)
    opening.catch(onClose)
    return (await opening) as Domain as Domain<S>
  }

  async list(): Promise<StoredDomain[]> {
    const { listDomains } = await import('./routing.ts')
    return listDomains(this.backends, (name) => this.getRoute(name))
  }

  async move(name: string, backend: string, { replace = false } = {}): Promise<string | undefined> {
    const { moveDomain } = await import('./routing.ts')
    return moveDomain(this.backends, name, backend, replace)
  }

  private async load(spec: DomainSpec, onClose: () => void): Promise<OpenDomain> {
    const { ownerContext } = this
    const { openDomain } = await import('./open.ts')
    const logWarning = (error: unknown): void =>
      ownerContext.logger.warn('%s', `The domain "${spec.name}": ${errorChain(error)}`)
    return openDomain(spec, this.backends, this.getRoute(spec.name), {
      onChange: (change) =>
        void ownerContext
          .parallel('domain/changed', change)
          .catch(({ errors }: AggregateError) => errors.forEach(logWarning)),
      warn: logWarning,
      onClose,
    })
  }
}
