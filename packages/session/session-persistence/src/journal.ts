import { appendFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { readRange } from './files.ts'

// The journal has one session id per line for each log change, so that an index need not scan every file.
const getJournalPath = (root: string): string => join(root, '.changes')

export function recordChange(root: string, id: string): void {
  // The leading newline terminates a previous entry that was truncated.
  appendFileSync(getJournalPath(root), `\n${encodeURIComponent(id.toWellFormed())}\n`, { mode: 0o600 })
}

/** Returns the ids recorded since `cursor`. Omits `ids` if `cursor` is not valid for this journal. */
export function readChanges(root: string, cursor: string | undefined): { ids?: string[]; cursor: string } {
  const file = getJournalPath(root)
  const { ino = 0, birthtimeMs = 0, size = 0 } = statSync(file, { throwIfNoEntry: false }) ?? {}
  const identity = `${ino}-${birthtimeMs}`
  const [previousIdentity, offset] = cursor?.split(' ') ?? []
  const next = `${identity} ${size}`
  if (previousIdentity !== identity || Number(offset) > size) return { cursor: next }
  const lines = Number(offset) < size ? readRange(file, Number(offset), size).toString().split('\n') : []
  try {
    return { ids: [...new Set(lines.filter(Boolean))].map(decodeURIComponent), cursor: next }
  } catch {
    return { cursor: next }
  }
}
