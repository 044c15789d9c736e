import { isAbsolute, relative } from 'node:path'
import { isInside } from '@dsh/sandbox'
import { toSingleLine } from '@dsh/util'
import type { Diagnostic, SourceLocation } from './index.ts'

/** Formats each location as `path:line:text`, like grep, followed by the count of locations beyond `limit`. */
export async function formatLocations<T extends SourceLocation>(
  locations: readonly T[],
  root: string,
  limit: number,
  getText: (location: T) => string | Promise<string>,
): Promise<string> {
  const lines: string[] = []
  for (const location of locations.slice(0, limit)) {
    const { path, line } = location
    const displayPath = isAbsolute(path) && isInside(path, root) ? relative(root, path) : path
    lines.push(`${displayPath}:${line}:${toSingleLine(await getText(location), 300)}`)
  }
  if (locations.length > limit) lines.push(`(${locations.length - limit} more are not shown.)`)
  return lines.join('\n')
}

/** `redact` runs before truncation, because a partial secret would not be recognised. */
export function formatDiagnostics(
  diagnostics: readonly Diagnostic[],
  root: string,
  limit: number,
  redact: (text: string) => string,
): Promise<string> {
  const errorsFirst = diagnostics.toSorted((a, b) => a.severity.localeCompare(b.severity))
  return formatLocations(errorsFirst, root, limit, ({ severity, message }) => `${severity}: ${redact(message)}`)
}
