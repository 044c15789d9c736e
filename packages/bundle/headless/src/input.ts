import { fstatSync } from 'node:fs'
import { createUsageError } from './flags.ts'

export const INPUT_TIMEOUT_MS = 3000
/** About as much as the largest context windows hold. */
const MAX_INPUT_BYTES = 4 * 2 ** 20

/**
 * Reads stdin. Returns an empty string for a terminal, and `undefined` if a pipe sends no data before the timeout.
 * Many programs leave a child's stdin open without writing to it, so the timeout applies unless `wait` is true.
 */
export async function readInput(wait: boolean): Promise<string | undefined> {
  // Accessing `process.stdin` costs start-up time, so it is skipped for a terminal or /dev/null.
  if (!wait && fstatSync(0).isCharacterDevice()) return ''
  const { stdin } = process
  const timeoutError = new Error('silent')
  const timer = wait ? undefined : setTimeout(() => stdin.destroy(timeoutError), INPUT_TIMEOUT_MS)
  const parts: Buffer[] = []
  let size = 0
  try {
    for await (const part of stdin as AsyncIterable<Buffer>) {
      clearTimeout(timer)
      parts.push(part)
      size += part.length
      if (size > MAX_INPUT_BYTES)
        throw createUsageError('The piped input is over 4 MiB. Save it to a file, and name that in the task.')
    }
  } catch (error) {
    if (error === timeoutError) return undefined
    throw error
  } finally {
    clearTimeout(timer)
  }
  const text = new TextDecoder().decode(Buffer.concat(parts))
  if (text.includes('\0'))
    throw createUsageError('The piped input is not UTF-8 text: it contains NUL bytes, as binary and UTF-16 files do.')
  return text
}
