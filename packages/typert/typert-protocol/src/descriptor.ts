import { type Json, type TextParams } from '@dsh/util'
import type { Codec } from './codec.ts'

export interface RemoteParameter {
  name: string
  /** Its field in a call's arguments. */
  wire: string
  /** A `lookup` parameter is sent as an id, which is the value that `codec` validates. */
  source: 'json' | 'lookup'
  /** The key in `TypertLookupMap`. */
  lookup?: string
  codec: Codec
}

/** One remote method. */
export interface RemoteDescriptor {
  id: string
  service: string
  namespace: string
  method: string
  /** The method's name in its class, where `method` is an alias. */
  implementation?: string
  /** A scoped call takes the service from the context of the host object that `scope` names. */
  invocation: { kind: 'direct' } | { kind: 'scoped'; scope: RemoteParameter }
  parameters: readonly RemoteParameter[]
  /** Present if the method takes a signal after its parameters. */
  cancellation?: { parameter: 'signal' }
  result: Codec
  /** The file path, relative to the package directory, and the line number. */
  position?: string
}

/** What a package's `./typert` exports as `TYPERT`. */
export interface HostContribution {
  package: string
  face: 'host'
  invocations: readonly RemoteDescriptor[]
}

/** What a package's `./remote` exports. */
export interface RemoteContribution {
  package: string
  descriptors: readonly RemoteDescriptor[]
}

export interface RemoteFailure {
  code: string
  message: string
  /** The values in `message`, from which a client builds a translation. */
  params?: TextParams
  details?: Json
}

export type RemoteResult<T = unknown> = { ok: true; value: T } | { ok: false; error: RemoteFailure }

export const formatEndpoint = ({ namespace, method }: RemoteDescriptor): string => `${namespace}/${method}`

/** The fields of a call, in the order in which a client passes them. */
export function getCallFields({ invocation, parameters }: RemoteDescriptor): readonly RemoteParameter[] {
  return invocation.kind === 'scoped' ? [invocation.scope, ...parameters] : parameters
}
