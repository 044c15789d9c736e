import { isRecord } from '@dsh/util'
import type { Section, SettingsOp } from './definition.ts'

export function mergeDeep(base: unknown, override: unknown): unknown {
  if (!isRecord(base) || !isRecord(override)) return override ?? base
  const keys = new Set([...Object.keys(base), ...Object.keys(override)])
  return Object.fromEntries(
    [...keys].map((key) => [key, mergeDeep(getOwnProperty(base, key), getOwnProperty(override, key))]),
  )
}

/** Converts `patch` to one operation per leaf, so that sibling entries keep their formatting. */
export function createPatchOps(patch: Section, section: unknown, path: string[] = []): SettingsOp[] {
  return Object.entries(patch).flatMap(([key, value]): SettingsOp[] => {
    const stored = getValueAtPath(section, [key])
    if (isRecord(value) && (Object.keys(value).length || isRecord(stored)))
      return createPatchOps(value, stored, [...path, key])
    return value === undefined ? [] : [{ op: 'set', path: [...path, key], value }]
  })
}

export function applyOp(target: unknown, op: SettingsOp, [key, ...rest] = op.path): unknown {
  if (key === undefined) return op.op === 'set' ? op.value : undefined
  const record = isRecord(target) ? target : {}
  if (op.op === 'unset' && !Object.hasOwn(record, key)) return target
  const entries = Object.entries({ ...record, [key]: applyOp(getOwnProperty(record, key), op, rest) })
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
}

export function getValueAtPath(value: unknown, [key, ...rest]: readonly string[]): unknown {
  if (key === undefined) return value
  return typeof value === 'object' && value !== null
    ? getValueAtPath(getOwnProperty(value as Section, key), rest)
    : undefined
}

function getOwnProperty(record: Section, key: string): unknown {
  return Object.hasOwn(record, key) ? record[key] : undefined
}
