import {
  decodeValue,
  getCallFields,
  type RemoteDescriptor,
  type RemoteFailure,
  type RemoteResult,
} from '@dsh/typert-protocol'
import { CodedError, getErrorCode, getErrorParams, isRecord, type Json, getErrorMessage, freezeJson } from '@dsh/util'
import type { Context } from 'cordis'
import type {} from './registry.ts'
import { describeFromSource } from './source.ts'

declare module 'cordis' {
  interface Context {
    typertGateway: TypertGateway
  }
}

export const name = 'typert-gateway'
export const inject = ['typert']

export function apply(ctx: Context): void {
  ctx.provide('typertGateway', new TypertGateway(ctx))
}

/** Executes remote calls, independently of the transport. */
export class TypertGateway {
  private readonly activeCalls = new Set<AbortController>()

  constructor(private readonly ctx: Context) {
    ctx.effect(() => () => this.activeCalls.forEach((call) => call.abort()))
  }

  /**
   * Calls `<namespace>/<method>` with arguments by name. It never rejects. Once `signal` aborts, or the gateway unloads,
   * it resolves with `cancelled` without waiting for the method.
   */
  async invoke(endpoint: string, args: unknown, signal?: AbortSignal): Promise<RemoteResult> {
    const call = new AbortController()
    const abortCall = () => call.abort(signal?.reason)
    const aborted = new Promise((resolve) => call.signal.addEventListener('abort', resolve))
    this.activeCalls.add(call)
    signal?.addEventListener('abort', abortCall)
    if (signal?.aborted) abortCall()
    try {
      const value = await Promise.race([this.executeCall(endpoint, args, call.signal), aborted])
      call.signal.throwIfAborted()
      return { ok: true, value }
    } catch (error) {
      if (call.signal.aborted) return { ok: false, error: { code: 'cancelled', message: `${endpoint} was cancelled` } }
      return { ok: false, error: toRemoteFailure(error) }
    } finally {
      signal?.removeEventListener('abort', abortCall)
      this.activeCalls.delete(call)
    }
  }

  private async executeCall(endpoint: string, args: unknown, signal: AbortSignal): Promise<unknown> {
    const { typert } = this.ctx
    const descriptor = typert.get(endpoint) ?? (await this.resolveDescriptor(endpoint))
    // All arguments are validated before any lookup, since a lookup may have side effects, such as resuming a session.
    const values = readArguments(descriptor, args)
    for (const [index, { source, lookup }] of getCallFields(descriptor).entries()) {
      if (source !== 'lookup' || values[index] === undefined) continue
      signal.throwIfAborted()
      values[index] = await typert.lookupTable.resolve(lookup!, values[index])
    }
    signal.throwIfAborted()

    const ctx = descriptor.invocation.kind === 'scoped' ? (values.shift() as { ctx: Context }).ctx : this.ctx
    const service = ctx.get(descriptor.service) as Record<string, unknown> | undefined
    const method = service?.[descriptor.implementation ?? descriptor.method]
    if (typeof method !== 'function') {
      throw new CodedError('service-unavailable', `${endpoint} needs the service "${descriptor.service}" to be running`)
    }
    const result: unknown = await Reflect.apply(method, service, descriptor.cancellation ? [...values, signal] : values)
    return decodeValue(descriptor.result, result, 'result', 'invalid-result')
  }

  private async resolveDescriptor(endpoint: string): Promise<RemoteDescriptor> {
    const { typert } = this.ctx
    await typert.waitForRegistrations()
    const descriptor = typert.wasDescribed(endpoint.split('/')[0]!)
      ? typert.get(endpoint)
      : describeFromSource(this.ctx, endpoint, typert.lookupTable)
    if (!descriptor) throw new CodedError('unknown-endpoint', `there is no remote method ${JSON.stringify(endpoint)}`)
    return descriptor
  }
}

function readArguments(descriptor: RemoteDescriptor, args: unknown): unknown[] {
  const createArgumentError = (errorMessage: string) => new CodedError('invalid-arguments', errorMessage)
  if (!isRecord(args)) throw createArgumentError('the arguments must be an object, by name')
  const fields = getCallFields(descriptor)
  const extra = Object.keys(args).find((key) => !fields.some(({ wire }) => wire === key))
  if (extra !== undefined) {
    const declared = fields.map(({ wire }) => wire).join(', ') || 'no arguments'
    throw createArgumentError(`there is no argument ${JSON.stringify(extra)}: the method takes ${declared}`)
  }
  return fields.map(({ wire, source, codec }) => {
    const value = Object.hasOwn(args, wire) ? args[wire] : undefined
    // Without a declared type, a lookup parameter is treated as required.
    if (value === undefined && source === 'lookup' && codec.mode === 'src-json')
      throw createArgumentError(`${wire} is missing`)
    return decodeValue(codec, value, wire, 'invalid-arguments')
  })
}

function toRemoteFailure(error: unknown): RemoteFailure {
  const params = getErrorParams(error)
  const failure = {
    code: getErrorCode(error) ?? 'internal',
    message: getErrorMessage(error),
    ...(params && { params }),
  }
  try {
    return { ...failure, details: freezeJson((error as { details: Json }).details) }
  } catch {
    // `details` is absent or is not serialisable as JSON.
    return failure
  }
}
