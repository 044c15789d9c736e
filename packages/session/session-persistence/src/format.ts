import {
  hasValidMessage,
  isSurfaceEvent,
  SessionError,
  Surface,
  type SessionEvent,
  type SessionHeader,
} from '@dsh/session'
import { deepFreeze, isRecord } from '@dsh/util'
import type { StoredSession } from './index.ts'

/** An unvalidated log in any format version. */
export interface RawLog {
  meta: SessionHeader
  events: readonly unknown[]
}

/** A pure function from a log of one version to the same log in the next. */
export type Upgrade = (log: RawLog) => RawLog

/** The first entry upgrades version 1 to 2, and so on. Add one when `SESSION_FORMAT_VERSION` is incremented. */
export const UPGRADES: readonly Upgrade[] = []

export interface ParsedLog extends StoredSession {
  /**
   * How the file differs from `meta` and `events`. `torn`: the last line is partial. `damaged`: a complete line is
   * invalid. `outdated`: the format version is older.
   */
  defect?: 'torn' | 'damaged' | 'outdated'
}

const LF = 0x0a

export function encodeLines(records: readonly object[]): Buffer {
  return Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(''))
}

/** `bytes` must contain at least the first line. Throws if that line is not a session header. */
export function parseHeader(bytes: Buffer, file: string): SessionHeader {
  const end = bytes.indexOf(LF)
  // The decoder drops the byte order mark that an editor may have added.
  const header = parseLine(new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end)))
  const isHeader =
    isRecord(header) && typeof header.id === 'string' && Number.isInteger(header.version) && Number(header.version) >= 1
  if (!isHeader)
    throw new SessionError('SESSION_DAMAGED', `${file} does not start with a session header. It was not modified.`)
  return header as unknown as SessionHeader
}

/** Parses the valid prefix of a log and upgrades it to the current format. */
export function parseLog(bytes: Buffer, file: string, upgrades = UPGRADES): ParsedLog {
  const header = parseHeader(bytes, file)
  const latest = upgrades.length + 1
  if (header.version > latest) {
    const versions = `format ${header.version}; this one reads up to ${latest}`
    throw new SessionError(
      'SESSION_TOO_NEW',
      `${file} was written by a newer dsh (${versions}). Update dsh to open it.`,
    )
  }
  const { records, defect } = parseRecords(bytes, bytes.indexOf(LF) + 1 || bytes.length)
  const log = upgrades
    .slice(header.version - 1)
    .reduce((older, upgrade) => upgrade(older), { meta: header, events: records } as RawLog)
  const events = takeValidPrefix(log.events)
  const meta = { ...log.meta, version: latest }
  if (defect === 'damaged' || events.length < log.events.length) return { meta, events, defect: 'damaged' }
  return { meta, events, defect: header.version < latest ? 'outdated' : defect }
}

/** Parses complete lines as consecutive events from `seq`. Returns `undefined` if any line is invalid. */
export function parseContinuation(bytes: Buffer, seq: number): SessionEvent[] | undefined {
  const { records, defect } = parseRecords(bytes, 0)
  const isNextEvent = (record: unknown, index: number): boolean =>
    isEvent(record, seq + index) && (!isSurfaceEvent(record) || hasValidMessage(record))
  return defect !== 'damaged' && records.every(isNextEvent) ? (records as SessionEvent[]) : undefined
}

function isEvent(record: unknown, seq: number): record is SessionEvent {
  return isRecord(record) && record.seq === seq && typeof record.type === 'string'
}

// Decode line by line, because a log may exceed the maximum string length.
function parseRecords(bytes: Buffer, start: number): { records: unknown[]; defect?: 'torn' | 'damaged' } {
  const records: unknown[] = []
  const defect = bytes.at(-1) === LF ? undefined : 'torn'
  while (start < bytes.length) {
    const end = bytes.indexOf(LF, start)
    const line = bytes.toString('utf8', start, end < 0 ? undefined : end)
    const record = parseLine(line)
    if (record !== undefined) records.push(record)
    else if (end >= 0 && line.trim()) return { records, defect: 'damaged' }
    start = end + 1 || bytes.length
  }
  return { records, defect }
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line)
  } catch {
    return undefined
  }
}

/** Returns the longest prefix of `records` from which a session can be rebuilt. Unknown event types are kept. */
function takeValidPrefix(records: readonly unknown[]): SessionEvent[] {
  const events: SessionEvent[] = []
  const surface = new Surface()
  for (const record of records) {
    if (!isEvent(record, events.length) || (isSurfaceEvent(record) && !surface.applyEvent(record))) break
    events.push(deepFreeze(record))
  }
  return events
}
