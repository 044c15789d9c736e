/** An integer that a `number` would round. It is a `JSON.rawJSON` value, so `JSON.stringify` writes its digits. */
export interface RawInteger {
  readonly rawJSON: string
}

/** TypeScript's library does not declare JSON source text access. */
interface SourceTextJson {
  parse(text: string, reviver: (key: string, value: unknown, context: { source?: string }) => unknown): unknown
  rawJSON(text: string): RawInteger
  isRawJSON(value: unknown): value is RawInteger
}

const json = JSON as unknown as SourceTextJson
/** Every integer of up to 15 digits is below 2^53. */
const LONG_INTEGER = /\d{16}/
const INTEGER = /^(-?\d+)(?:\.0+)?$/

export const isRawInteger = (value: unknown): value is RawInteger => json.isRawJSON(value)

/** A cheap test: if it is false, `JSON.parse(text)` rounds no integer. */
export const mayContainRawInteger = (text: string): boolean => LONG_INTEGER.test(text)

/** Converts a decimal literal to a `number`, or to a `RawInteger` if the `number` would print other digits. */
export function parseExactNumber(literal: string): number | RawInteger {
  const value = Number(literal)
  const digits = Number.isSafeInteger(value) ? undefined : INTEGER.exec(literal)?.[1]
  return digits === undefined || digits === String(value) ? value : json.rawJSON(String(BigInt(digits)))
}

/** Like `JSON.parse`, but an integer that a `number` would round becomes a `RawInteger`. */
export function parseExactJson(text: string): unknown {
  // A reviver makes parsing several times slower, so it runs only if `text` can contain such an integer.
  if (!mayContainRawInteger(text)) return JSON.parse(text)
  return json.parse(text, (_key, value, { source }) => (typeof value === 'number' ? parseExactNumber(source!) : value))
}
