import { compileFunction } from 'node:vm'
import { getErrorMessage } from '@dsh/util'
import { ExtensionError } from './index.ts'

/** The user must be able to review all of the code. */
const MAX_LENGTH = 50_000
const NAME_PATTERN = /^[a-z][a-z0-9-]{0,39}$/
/** Characters that make displayed code differ from executed code. The two emoji joining marks are safe. */
const INVISIBLE_CHARACTER = /(?![\t\n]|\u200d|\ufe0f)[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u
const MODULE_SYNTAX = /^\s*(import|export)\s/m

/** The globals that are overridden in a plugin's code. */
export const INJECTED_GLOBALS = ['require', 'console', 'setTimeout', 'setInterval'] as const

/** Validates `input` without running it, and returns the normalised code. Throws `PLUGIN_INVALID`. */
export function validateSource(name: string, input: string): string {
  if (!NAME_PATTERN.test(name))
    throw createInvalidError('a name has up to 40 lower-case letters, digits and "-", and starts with a letter')
  if (input.length > MAX_LENGTH)
    throw createInvalidError(`the code is over ${MAX_LENGTH} characters. Write a bundle instead`)
  const code = input.replace(/^\ufeff/, '').replaceAll('\r\n', '\n')
  if (!code.trim()) throw createInvalidError('the code is empty')
  const invisibleMatch = INVISIBLE_CHARACTER.exec(code)
  if (invisibleMatch) {
    const line = code.slice(0, invisibleMatch.index).split('\n').length
    const escape = `\\u{${invisibleMatch[0].codePointAt(0)!.toString(16)}}`
    throw createInvalidError(`line ${line} has an invisible character. Remove it, or write it as ${escape}`)
  }
  try {
    compilePlugin(code, name)
  } catch (error) {
    const hint = MODULE_SYNTAX.test(code) ? '. It is a function body: use require(…) and return' : ''
    throw createInvalidError(`the code does not parse as JavaScript: ${formatPluginError(error, name)}${hint}`)
  }
  return code
}

/** V8 parses `code` as a function body, so it cannot close the function early as it could with a text wrapper. */
export function compilePlugin(code: string, filename: string): (...globals: unknown[]) => unknown {
  return compileFunction(`'use strict';${code}`, INJECTED_GLOBALS, { filename }) as (...globals: unknown[]) => unknown
}

/** Returns the error message, with the line number in `filename` from the stack trace. */
export function formatPluginError(error: unknown, filename: string): string {
  const line = /^\d+/.exec(getStack(error).split(`${filename}:`)[1] ?? '')?.[0]
  return getErrorMessage(error) + (line ? ` (line ${line})` : '')
}

export const getStack = (error: unknown): string => String((error as Error | undefined)?.stack)

const createInvalidError = (reason: string): ExtensionError => new ExtensionError('PLUGIN_INVALID', `${reason}.`)
