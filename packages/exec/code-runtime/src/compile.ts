import { Script } from 'node:vm'
import { getErrorMessage } from '@dsh/util'
import { transform } from 'sucrase'
import { CodeError } from './index.ts'

const MAX_LENGTH = 1_000_000
const MODULE_SYNTAX = /^\s*(import\s+[\w{*'"]|export\s)/m

/** Compiles `body` to the source of an async function, preserving line numbers. Throws `CODE_INVALID`. */
export function compileProgram(body: string): string {
  if (body.length > MAX_LENGTH)
    throw new CodeError('CODE_INVALID', `the program is longer than ${MAX_LENGTH} characters`)
  // A Markdown fence would parse as a chain of tagged templates.
  if (body.trimStart().startsWith('```'))
    throw new CodeError('CODE_INVALID', 'the program is in a Markdown fence. Give the code alone.')
  try {
    // Even valid JavaScript is stripped: `new Set<string>(names)` would parse as two comparisons.
    const { code } = transform(`(async function () {'use strict';${body}\n})`, {
      transforms: ['typescript'],
      disableESTransforms: true,
      keepUnusedImports: true,
    })
    // The type stripper accepts many syntax errors that V8 rejects.
    new Script(code, { filename: 'program' })
    return code
  } catch (cause) {
    const hint = MODULE_SYNTAX.test(body) ? ' It is a function body: use `await import(…)` and `return`.' : ''
    throw new CodeError('CODE_INVALID', `the program does not parse: ${formatSyntaxError(cause)}.${hint}`, { cause })
  }
}

// The type stripper appends the location to its message, and V8 prepends it to the stack.
function formatSyntaxError(error: unknown): string {
  const [, message = getErrorMessage(error), line] = /^(.*) \((\d+):\d+\)$/s.exec(getErrorMessage(error)) ?? []
  const lineNumber = line ?? /^program:(\d+)/.exec((error as Error).stack ?? '')?.[1]
  return lineNumber ? `${message} (line ${lineNumber})` : message
}
