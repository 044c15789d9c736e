import { isRawInteger } from './exact-json.ts'

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json }

/** Deeper values are rejected, which also detects cycles. */
export const MAX_JSON_DEPTH = 200

const frozenCopies = new WeakSet<object>()

/** Returns `undefined` if `text` is not valid JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/**
 * Returns a deep-frozen copy of `value` that round-trips through JSON, or throws a `TypeError`. Omits `undefined`
 * properties. A result of an earlier call is shared, not copied, so a message keeps its identity and can be used as
 * a cache key.
 */
export function freezeJson<T>(value: T): T {
  const result = copyJson(value, []) as T
  if (typeof result === 'object' && result !== null) frozenCopies.add(result)
  return result
}

/** Recursively freezes `value` in place. It must not be shared; a result of `JSON.parse` is suitable. */
export function deepFreeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value
  for (const key in value) deepFreeze(value[key])
  return Object.freeze(value)
}

function copyJson(value: unknown, path: (string | number)[]): unknown {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value
  if (typeof value === 'number' && Number.isFinite(value)) return value
  if (typeof value !== 'object') throw createJsonError(typeof value === 'number' ? String(value) : typeof value, path)
  if (Object.isFrozen(value) && frozenCopies.has(value)) return value
  if (path.length >= MAX_JSON_DEPTH) throw new TypeError(`the value is circular or nested over ${MAX_JSON_DEPTH} deep`)

  const copyChild = (item: unknown, key: string | number): unknown => {
    path.push(key)
    const result = copyJson(item, path)
    path.pop()
    return result
  }
  if (Array.isArray(value)) return Object.freeze(Array.from(value, copyChild))

  const prototype: unknown = Object.getPrototypeOf(value)
  if (!prototype && isRawInteger(value)) return value
  if (prototype && Object.getPrototypeOf(prototype)) throw createJsonError(`a ${value.constructor.name}`, path)
  const entries = Object.entries(value).filter(([, item]) => item !== undefined)
  return Object.freeze(Object.fromEntries(entries.map(([key, item]) => [key, copyChild(item, key)])))
}

function createJsonError(description: string, path: (string | number)[]): TypeError {
  return new TypeError(`${description} at ${path.join('.') || 'the top level'} cannot be stored as JSON`)
}
