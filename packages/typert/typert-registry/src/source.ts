// Describes a method that has no generated descriptor, from the running service.
import type { RemoteBinding, RemoteDescriptor, RemoteMark, RemoteParameter } from '@dsh/typert-protocol'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import type { LookupTable } from './lookups.ts'

const codec = { mode: 'src-json' } as const
const COMMENT = /\/\*[^]*?\*\/|\/\/.*/g
const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u

export function describeFromSource(ctx: Context, endpoint: string, lookups: LookupTable): RemoteDescriptor | undefined {
  for (const [service, { type }] of Object.entries(ctx.reflect.props)) {
    const instance = (type === 'service' ? ctx.get(service) : undefined) as { typertRemote?: RemoteBinding } | undefined
    const binding = instance?.typertRemote
    // A bundle's separate copy of the base class may store its decorator metadata elsewhere.
    if (!binding?.methods || !endpoint.startsWith(`${binding.namespace}/`)) continue
    const method = endpoint.slice(binding.namespace.length + 1)
    const mark = binding.methods.get(method)
    if (!mark) continue

    // Cordis wraps instance methods, which hides their source text.
    const names = parseParameterNames(Object.getPrototypeOf(instance)[mark.implementation], endpoint)
    const isCancellable = names.at(-1) === 'signal'
    return {
      id: endpoint,
      service,
      namespace: binding.namespace,
      method,
      implementation: mark.implementation,
      invocation: describeInvocation(mark),
      parameters: (isCancellable ? names.slice(0, -1) : names).map((name) => describeParameter(name, lookups)),
      cancellation: isCancellable ? { parameter: 'signal' } : undefined,
      result: codec,
    }
  }
  return undefined
}

function parseParameterNames(method: () => unknown, endpoint: string): string[] {
  const list = /\(([^)]*)\)/.exec(String(method).replaceAll(COMMENT, ''))![1]!
  const names = list.split(',').flatMap((name) => name.trim() || [])
  if (names.every((name) => IDENTIFIER.test(name))) return names
  throw new CodedError('invalid-signature', `${endpoint} needs plain parameters: no defaults, rest or destructuring`)
}

function describeInvocation({ scope }: RemoteMark): RemoteDescriptor['invocation'] {
  if (!scope) return { kind: 'direct' }
  return { kind: 'scoped', scope: { name: scope, wire: `${scope}Id`, source: 'lookup', lookup: scope, codec } }
}

function describeParameter(name: string, { declared }: LookupTable): RemoteParameter {
  for (const [lookup, { parameter, wire }] of declared) {
    if (parameter === name) return { name, wire, source: 'lookup', lookup, codec }
  }
  return { name, wire: name, source: 'json', codec }
}
