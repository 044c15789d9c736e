import type { TextParams } from './user-text.ts'

/** Removes a registration before its plugin unloads. Idempotent. */
export type Disposer = () => unknown

/** An expected failure. `code` is stable, and `message` states the fix for a user or a model. */
export class CodedError<Code extends string = string> extends Error {
  readonly code: Code
  /** The values in `message`, from which a client builds a translation. */
  declare readonly params?: TextParams

  constructor(code: Code, message: string, options?: ErrorOptions & { params?: TextParams }) {
    super(message, options)
    this.name = new.target.name
    this.code = code
    if (options?.params) this.params = options.params
  }
}

/** Returns the `code` of a coded or system error. Duck-typed, because a bundle may have its own error classes. */
export function getErrorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code
  return typeof code === 'string' ? code : undefined
}

/** Only a `CodedError` has text parameters: another library's `params` may hold data such as a query's values. */
export function getErrorParams(error: unknown): TextParams | undefined {
  return error instanceof CodedError ? error.params : undefined
}

export function getErrorMessage(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message
  return typeof message === 'string' ? message : String(error)
}

/** Joins the messages of `error` and its causes, omitting duplicates. */
export function errorChain(error: unknown): string {
  const seen = new Set<unknown>()
  const parts: string[] = []
  for (let current = error; current !== undefined && !seen.has(current); current = (current as Error | null)?.cause) {
    seen.add(current)
    const text = getErrorMessage(current) || getErrorCode(current)
    if (text && !parts.some((part) => part.includes(text))) parts.push(text)
  }
  return parts.join(': ')
}
