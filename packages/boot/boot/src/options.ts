import { parseArgs, type ParseArgsConfig } from 'node:util'
import { getErrorMessage } from '@dsh/util'

type Options = NonNullable<ParseArgsConfig['options']>

/** Parses the arguments of an app or command. `createError` converts a one-sentence message to the error to throw. */
export function parseOptions<const T extends Options>(
  args: readonly string[],
  options: T,
  createError: (message: string) => Error,
): ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>> {
  try {
    return parseArgs({ args: [...args], options, allowPositionals: true })
  } catch (error) {
    throw createError(`${getErrorMessage(error).split(/\.\s/)[0]}.`)
  }
}

const NUMBER_FORMATS = {
  count: { pattern: /^0*[1-9]\d{0,14}$/, name: 'a whole number above 0' },
  offset: { pattern: /^\d{1,15}$/, name: 'a whole number' },
  dollars: { pattern: /^\$?(?=.*[1-9])\d*\.?\d+$/, name: 'dollars above 0, such as 0.50' },
}

/** Parses the numeric option `flag`. Returns `undefined` if it is absent. */
export function parseNumberOption<Flag extends string>(
  values: Partial<Record<NoInfer<Flag>, string>>,
  flag: Flag,
  createError: (message: string) => Error,
  kind: keyof typeof NUMBER_FORMATS = 'count',
): number | undefined {
  const text = values[flag]
  if (text === undefined) return undefined
  if (NUMBER_FORMATS[kind].pattern.test(text)) return Number(text.replace('$', ''))
  throw createError(`--${flag} must be ${NUMBER_FORMATS[kind].name}, not "${text}".`)
}
