import * as z from 'zod'
import type { GrepRecord } from './grep-output.ts'

/** Below the default limit of `spill`, so that a result is not truncated twice. */
const MAX_RESULT_BYTES = 55_000

const Line = z.object({ path: z.string(), line: z.number(), text: z.string(), isContext: z.boolean().optional() })
export const GrepResult = z.object({
  matches: z.array(Line),
  files: z.array(z.object({ path: z.string(), count: z.number() })),
  truncated: z.boolean(),
  notes: z.array(z.string()),
})
export type GrepResult = z.output<typeof GrepResult>

/** Collects records up to a limit on the number of matches and on their size. */
export class GrepCollector {
  private readonly result: GrepResult = { matches: [], files: [], truncated: false, notes: [] }
  private readonly maxMatches: number
  private matchCount = 0
  private byteCount = 0

  constructor(maxMatches: number) {
    this.maxMatches = maxMatches
  }

  /** Returns `false`, and omits `record`, if a limit has been reached. */
  add({ kind, path, number, text }: GrepRecord): boolean {
    const { result } = this
    this.byteCount += Buffer.byteLength(`${path}:${number}:${text}\n`)
    if (kind !== 'context') this.matchCount++
    result.truncated = this.matchCount > this.maxMatches || this.byteCount > MAX_RESULT_BYTES
    if (result.truncated) return false
    if (kind === 'note') result.notes.push(`[${path}: ${text}]`)
    else if (kind === 'count') result.files.push({ path, count: number })
    else result.matches.push({ path, line: number, text, isContext: kind === 'context' || undefined })
    return true
  }

  /** `afterCount` is the number of context lines that follow each match. */
  finish(afterCount: number): GrepResult {
    const { matches, files } = this.result
    // The context that precedes an omitted match is omitted too.
    const lastMatch = matches.findLast(({ isContext }) => !isContext)
    const lastIndex = matches.findLastIndex(
      ({ path, line }) => path === lastMatch?.path && line <= lastMatch.line + afterCount,
    )
    // Files are searched in parallel and arrive in any order. The sort is stable, so their lines stay in order.
    return {
      ...this.result,
      matches: matches.slice(0, lastIndex + 1).sort(comparePaths),
      files: files.sort(comparePaths),
    }
  }
}

function comparePaths(left: { path: string }, right: { path: string }): number {
  return Number(left.path > right.path) - Number(left.path < right.path)
}

export function renderGrepResult({ matches, files, truncated, notes }: GrepResult, showsCounts: boolean): string {
  const hasContext = matches.some(({ isContext }) => isContext)
  const rows = matches.flatMap(({ path, line, text, isContext }, index) => {
    const previous = matches[index - 1]
    const row = [path, line, text].join(isContext ? '-' : ':')
    return hasContext && previous && (previous.path !== path || previous.line !== line - 1) ? ['--', row] : row
  })
  rows.push(...files.map(({ path, count }) => (showsCounts ? `${path}:${count}` : path)))
  if (!rows.length && !truncated) rows.push('No matching lines.')
  if (truncated) {
    const count = files.length
      ? `${files.length} files`
      : `${matches.filter(({ isContext }) => !isContext).length} matches`
    rows.push(`[Cut at ${count}. Narrow the pattern, the path or the context.]`)
  }
  return [...rows, ...notes].join('\n')
}
