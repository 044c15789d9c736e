import {
  closeSync,
  constants,
  copyFileSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { replaceFile } from '@dsh/files'
import { SessionError, type SessionHeader } from '@dsh/session'
import { encodeLines, parseContinuation, parseHeader, parseLog, type ParsedLog } from './format.ts'
import type { ListedSession, LogTail } from './index.ts'
import { getLogPath } from './layout.ts'

/** A header holds a few ids and one path. */
const MAX_HEADER_BYTES = 16_384

export function readRange(file: string, start: number, end: number): Buffer {
  const fd = openSync(file, 'r')
  try {
    const bytes = Buffer.allocUnsafe(end - start)
    return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, start))
  } finally {
    closeSync(fd)
  }
}

/** Reads only the start of the file. */
export function readHeader(file: string): SessionHeader {
  return parseHeader(readRange(file, 0, MAX_HEADER_BYTES), file)
}

/** Returns `undefined` if `file` is still empty. */
export function readListing(file: string): ListedSession | undefined {
  const { size, mtimeMs } = statSync(file)
  return size ? { ...readHeader(file), updatedAt: mtimeMs } : undefined
}

/** `position` encodes the file identity, byte offset and next seq. Repairing a log changes the file identity. */
export function readTail(file: string, position = ''): LogTail | undefined {
  const { ino, birthtimeMs, size, mtimeMs: updatedAt } = statSync(file)
  if (!size) return undefined
  const identity = `${ino}-${birthtimeMs}`
  const [previousIdentity, offset, seq] = position.split(' ')
  const start = previousIdentity === identity && Number(offset) <= size ? Number(offset) : 0
  const unread = readRange(file, start, size)
  // The last line may be partially written.
  const bytes = unread.subarray(0, unread.lastIndexOf('\n') + 1)
  const formatPosition = (nextSeq: number): string => `${identity} ${start + bytes.length} ${nextSeq}`
  if (!start) {
    const { meta, events, defect } = parseLog(bytes, file)
    return { meta, events, updatedAt, fromStart: true, position: defect ? '' : formatPosition(events.length) }
  }
  const events = parseContinuation(bytes, Number(seq))
  if (!events) return readTail(file)
  return {
    meta: readHeader(file),
    events,
    updatedAt,
    fromStart: false,
    position: formatPosition(Number(seq) + events.length),
  }
}

/** Removes a log and the backups that `repairLog` created. */
export function removeLog(file: string): void {
  for (const name of listLogFiles(file)) rmSync(join(dirname(file), name), { force: true })
}

/** Sets `cwd` in the header and leaves the events byte for byte. After a crash, exactly one log has the id. */
export function moveLog(root: string, file: string, cwd: string): void {
  const bytes = readFileSync(file)
  // Rejects a newer format, which must stay untouched.
  const { meta } = parseLog(bytes, file)
  if (meta.machine)
    throw new SessionError('SESSION_REMOTE', `Session ${meta.id} works on ${meta.machine} and cannot be moved.`)
  const header = { ...parseHeader(bytes, file), cwd }
  replaceFile(file, Buffer.concat([encodeLines([header]), bytes.subarray(bytes.indexOf('\n') + 1 || bytes.length)]))
  const directory = dirname(getLogPath(root, header))
  mkdirSync(directory, { recursive: true, mode: 0o700 })
  for (const name of listLogFiles(file)) renameSync(join(dirname(file), name), join(directory, name))
}

/** The names of a log's backup copies, then its own. */
function listLogFiles(file: string): string[] {
  return [...readdirSync(dirname(file)).filter((name) => name.startsWith(`${basename(file)}.`)), basename(file)]
}

/**
 * Rewrites `file` to contain exactly the parsed log, so that events can be appended.
 * Unless only a partial last line is discarded, creates a backup in the same directory and returns its path.
 */
export function repairLog(file: string, { meta, events, defect }: ParsedLog): string | undefined {
  const backupPath = defect === 'torn' ? undefined : `${file}.${defect}-${Date.now()}`
  if (backupPath) copyFileSync(file, backupPath, constants.COPYFILE_EXCL)
  replaceFile(file, Buffer.concat([meta, ...events].map((record) => encodeLines([record]))))
  return backupPath
}
