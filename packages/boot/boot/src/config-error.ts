import { toSingleLine } from '@dsh/util'
import { EXIT, ExitError } from './launch.ts'

export type Path = readonly (string | number)[]

/** A file, and the line number of each value in it, keyed by `toLineKey`. */
export interface Source {
  file: string
  lines?: Record<string, number>
}

/** The location of a value in a file. */
export interface SourceLocation {
  source: Source
  path: Path
}

export interface Diagnostic {
  /** `file:line`, or only `file`. */
  location: string
  row?: string
  message: string
  fix?: string
  cause?: unknown
}

/** Each diagnostic takes two lines and the count of the rest takes one, so a message has at most eight lines. */
const MAX_DISPLAYED = 3

/** Errors in user configuration. The message contains the location, row id, cause and fix of each. */
export class ConfigError extends ExitError {
  readonly diagnostics: readonly Diagnostic[]

  constructor(...diagnostics: Diagnostic[]) {
    const lines = diagnostics
      .slice(0, MAX_DISPLAYED)
      .map(
        (diagnostic) =>
          `${formatDiagnostic(diagnostic)}${diagnostic.fix ? `\n  ${toSingleLine(diagnostic.fix, 500)}` : ''}`,
      )
    if (diagnostics.length > MAX_DISPLAYED) lines.push(`and ${diagnostics.length - MAX_DISPLAYED} more`)
    super(EXIT.usage, lines.join('\n'))
    this.diagnostics = diagnostics
    this.cause = diagnostics[0]?.cause
  }
}

export function formatDiagnostic({ location, row, message }: Diagnostic): string {
  return `${location}: ${toSingleLine(row === undefined ? message : `row "${row}": ${message}`, 600)}`
}

export const toLineKey = (path: Path): string => path.join('/')

export const getChildLocation = ({ source, path }: SourceLocation, ...segments: Path): SourceLocation => ({
  source,
  path: [...path, ...segments],
})

/** Formats the `file:line` of a value, or of its nearest ancestor if the value is missing. */
export function formatLocation({ source, path }: SourceLocation): string {
  for (let length = path.length; length >= 0; length--) {
    const line = source.lines?.[toLineKey(path.slice(0, length))]
    if (line) return `${source.file}:${line}`
  }
  return source.file
}

/** Returns a "Did you mean" hint with the candidate closest to `word`, if its edit distance is small enough. */
export function suggestName(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined
  let minDistance = Math.min(4, Math.max(3, word.length / 2))
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= minDistance) continue
    const distance = computeEditDistance(word.toLowerCase(), candidate.toLowerCase())
    if (distance < minDistance) [best, minDistance] = [candidate, distance]
  }
  return best && `Did you mean "${best}"?`
}

function computeEditDistance(from: string, to: string): number {
  let previousRow = Array.from({ length: to.length + 1 }, (_, index) => index)
  for (let i = 0; i < from.length; i++) {
    const row = [i + 1]
    for (let j = 0; j < to.length; j++) {
      row.push(Math.min(row[j]! + 1, previousRow[j + 1]! + 1, previousRow[j]! + (from[i] === to[j] ? 0 : 1)))
    }
    previousRow = row
  }
  return previousRow[to.length]!
}
