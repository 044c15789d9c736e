import { CodedError, getErrorCode, type Disposer, getErrorMessage } from '@dsh/util'
import { type Context, Service } from 'cordis'
import { decodeValue } from './codec.ts'
import {
  formatEndpoint,
  getCallFields,
  type RemoteContribution,
  type RemoteDescriptor,
  type RemoteResult,
} from './descriptor.ts'

/** The methods of each namespace. Importing a package's `./remote` adds its methods by declaration merging. */
export interface TypertRemoteMap {}

/** Sends one call to a gateway. If it rejects, the call fails with the code `transport`. */
export type Send = (endpoint: string, args: Record<string, unknown>, signal?: AbortSignal) => Promise<RemoteResult>

type Stub = (...values: unknown[]) => Promise<RemoteResult>

declare module 'cordis' {
  interface Context {
    remote: RemoteClient & TypertRemoteMap
  }
}

/** `ctx.remote`, in a client's tree. */
export class RemoteClient extends Service {
  private readonly send: Send

  constructor(ctx: Context, { send }: { send: Send }) {
    super(ctx, 'remote')
    this.send = send
  }

  /** Provides each namespace as the service `remote.<namespace>`, until the calling plugin unloads. */
  async $mount(contribution: RemoteContribution): Promise<Disposer> {
    const { ctx } = this
    const namespaces = Object.entries(mount(contribution, this.send))
    return ctx.effect(function* () {
      // Provided from the root, which is active: a plugin's services are hidden, even from itself, until it starts.
      for (const [name, methods] of namespaces) yield ctx.root.provide(`remote.${name}`, methods)
    })
  }
}

/** Creates the method stubs of a contribution, by namespace. They validate arguments and results, and never reject. */
export function mount({ descriptors }: RemoteContribution, send: Send): TypertRemoteMap {
  const namespaces: Record<string, Record<string, Stub>> = Object.create(null)
  for (const descriptor of descriptors) {
    const codecs = [descriptor.result, ...getCallFields(descriptor).map(({ codec }) => codec)]
    if (codecs.some(({ mode }) => mode !== 'strict')) {
      throw new CodedError(
        'not-strict',
        `${formatEndpoint(descriptor)} has no strict codec. Generate it with "dsh typert".`,
      )
    }
    const methods = (namespaces[descriptor.namespace] ??= {})
    methods[descriptor.method] = (...values) => invokeRemote(descriptor, values, send)
  }
  return namespaces as unknown as TypertRemoteMap
}

async function invokeRemote(descriptor: RemoteDescriptor, values: unknown[], send: Send): Promise<RemoteResult> {
  const fields = getCallFields(descriptor)
  const signal = descriptor.cancellation && (values[fields.length] as AbortSignal | undefined)
  try {
    const args = fields.map(({ wire, codec }, index) => [
      wire,
      decodeValue(codec, values[index], wire, 'invalid-arguments'),
    ])
    const definedArgs = Object.fromEntries(args.filter(([, value]) => value !== undefined))
    const result = await send(formatEndpoint(descriptor), definedArgs, signal).catch((cause: unknown) => {
      throw new CodedError(signal?.aborted ? 'cancelled' : 'transport', getErrorMessage(cause))
    })
    return result.ok
      ? { ok: true, value: decodeValue(descriptor.result, result.value, 'result', 'invalid-result') }
      : result
  } catch (error) {
    return { ok: false, error: { code: getErrorCode(error) ?? 'transport', message: getErrorMessage(error) } }
  }
}
