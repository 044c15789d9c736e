import { type Context, Service } from 'cordis'

/** A host object that is sent as an id. */
export interface TypertLookup<Host, Id> {
  host: Host
  id: Id
}

/** The owner of a host type merges a `TypertLookup` in here, and registers the same key in `ctx.typert.lookups`. */
export interface TypertLookupMap {}

/** A method that a decorator has marked. */
export interface RemoteMark {
  implementation: string
  scope?: string
}

export interface RemoteBinding {
  namespace: string
  /** Keyed by the method name that clients call. */
  methods: Map<string, RemoteMark>
  /** Never set: the generator reads the merged map from this type. */
  lookups?: TypertLookupMap
}

/** A service whose marked methods clients can call. The namespace is its key unless it names another. */
export abstract class TypertRemoteService extends Service {
  /** Accessed by property name, since a bundle may include a separate copy of this class. */
  readonly typertRemote: RemoteBinding

  constructor(ctx: Context, key: string, { namespace = key }: { namespace?: string } = {}) {
    super(ctx, key)
    this.typertRemote = { namespace, methods: new Map() }
  }
}

type MethodContext = Pick<ClassMethodDecoratorContext<TypertRemoteService>, 'kind' | 'name' | 'addInitializer'>
type RemoteDecorator = (method: unknown, context: MethodContext) => void

/** Lets clients call a method, by its own name or by an alias. */
export function Remote(alias: string): RemoteDecorator
export function Remote(method: unknown, context: MethodContext): void
export function Remote(subject: unknown, context?: MethodContext): RemoteDecorator | void {
  return typeof subject === 'string' ? createDecorator(subject) : createDecorator()(subject, context!)
}

/** Like `Remote`, but a call identifies a host object, and runs on the service resolved from that object's `ctx`. */
export function RemoteScope(lookup: keyof TypertLookupMap, alias?: string): RemoteDecorator {
  return createDecorator(alias, lookup)
}

function createDecorator(alias?: string, scope?: string): RemoteDecorator {
  return (_method, context) => {
    if (context?.kind !== 'method') {
      throw new TypeError('@Remote is a standard decorator for methods. Turn experimentalDecorators off.')
    }
    const implementation = String(context.name)
    context.addInitializer(function () {
      this.typertRemote.methods.set(alias ?? implementation, { implementation, scope })
    })
  }
}
