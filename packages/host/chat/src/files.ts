import { getIgnoreArgs, locateRipgrep } from '@dsh/fs'
import type {} from '@dsh/subprocess'
import type { Context } from 'cordis'

const ARGS = ['--files', '--no-config', '--hidden', '--glob=!.git', '--path-separator=/', '--null']
/** Limits for very large directories. Completion uses the files that were listed within them. */
const MAX_FILES = 300_000
const MAX_LISTING_MS = 5000
const MAX_MATCHES = 20
/** Long enough to type a name, and short enough to find a file that the agent has just created. */
const LISTING_TTL_MS = 5000

interface ListedFile {
  path: string
  /** The lower-case path, used for matching. */
  key: string
}

/** Completes `@file`. */
export class FileSearch {
  private readonly listings = new Map<string, Promise<ListedFile[]>>()

  /** The files that best match `query`, relative to `directory`. */
  async find(ctx: Context, directory: string, query: string): Promise<string[]> {
    const { listings } = this
    if (!listings.has(directory)) {
      const listing = listFiles(ctx, directory)
      const scheduleEviction = (): unknown => setTimeout(() => listings.delete(directory), LISTING_TTL_MS).unref()
      listings.set(directory, listing)
      listing.then(scheduleEviction, scheduleEviction)
    }
    return rankFiles(await listings.get(directory)!, query)
  }
}

/** The files under `directory`, with the ignore rules of the search tools. */
async function listFiles(ctx: Context, directory: string): Promise<ListedFile[]> {
  const [fs, subprocess] = [ctx.get('fs'), ctx.get('subprocess')]
  if (!subprocess) return []
  const cwd = fs ? fs.processPath(await fs.resolve(directory)) : directory
  const ignoreArgs = fs ? await getIgnoreArgs(fs, cwd, cwd) : []
  const child = subprocess.spawn({
    argv: [await locateRipgrep(subprocess), ...ARGS, ...ignoreArgs],
    cwd,
    signal: AbortSignal.timeout(MAX_LISTING_MS),
    stdio: { stdin: 'ignore', stdout: 'pipe', stderr: { maxBytes: 2000 } },
    graceMs: 200,
  })
  const files: ListedFile[] = []
  let rest = ''
  for await (const chunk of (child.stdout?.setEncoding('utf8') ?? []) as AsyncIterable<string>) {
    const paths = (rest + chunk).split('\0')
    rest = paths.pop()!
    for (const path of paths) files.push({ path, key: path.toLowerCase() })
    if (files.length < MAX_FILES) continue
    child.terminate()
    break
  }
  await child.done
  return files
}

/** Returns the best matches in rank order. Within a tier, the shorter path ranks first. */
export function rankFiles(files: readonly ListedFile[], query: string): string[] {
  const pattern = query.toLowerCase().replace(/^\.\//, '')
  const topMatches: Match[] = []
  for (const { path, key } of files) {
    const tier = getMatchTier(key, pattern)
    if (tier === undefined) continue
    const match = { path, tier }
    if (topMatches.length === MAX_MATCHES && compareMatches(match, topMatches.at(-1)!) > 0) continue
    topMatches.push(match)
    topMatches.sort(compareMatches).splice(MAX_MATCHES)
  }
  return topMatches.map(({ path }) => path)
}

interface Match {
  path: string
  tier: number
}

const compareMatches = (a: Match, b: Match): number =>
  a.tier - b.tier || a.path.length - b.path.length || (a.path < b.path ? -1 : 1)

/** Tiers: 0 for a file name prefix, 1 for a file name substring, 2 for a path substring, 3 for a subsequence. */
function getMatchTier(key: string, pattern: string): number | undefined {
  const nameIndex = key.lastIndexOf('/') + 1
  if (!pattern) return nameIndex ? 1 : 0
  if (key.startsWith(pattern, nameIndex)) return 0
  if (key.includes(pattern, nameIndex)) return 1
  if (key.includes(pattern)) return 2
  let fromIndex = 0
  for (const character of pattern) {
    fromIndex = key.indexOf(character, fromIndex) + 1
    if (!fromIndex) return undefined
  }
  return 3
}
