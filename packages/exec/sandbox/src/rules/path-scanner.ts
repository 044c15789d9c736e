import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { isInside, resolveRealPath } from '../paths.ts'
import { getPathPatterns, matchesPath } from './path-patterns.ts'
import type { Rule } from './syntax.ts'

interface Listing {
  modifiedAt: number
  matches: string[]
  subdirectories: string[]
}

/** Searched only if a pattern names them, because they dominate the scan time. */
const SKIPPED_DIRECTORIES = ['node_modules', '.git']

const listingCaches = new WeakMap<Rule, Map<string, Listing>>()

/** The real paths that `rule` matches. A recursive pattern that starts above `projectRoot` is expanded only in it. */
export function listMatchingPaths(rule: Rule, projectRoot: string): string[] {
  const paths = getPathPatterns(rule).flatMap(({ base, glob }) => {
    if (!glob) return [base]
    if (!glob.text.includes('**')) return scanDirectory(rule, base, glob.text.split('/').length)
    return scanDirectory(rule, isInside(projectRoot, base) ? projectRoot : base, Infinity)
  })
  return [...new Set(paths.map(resolveRealPath))]
}

function scanDirectory(rule: Rule, directory: string, depth: number): string[] {
  const listing = depth > 0 && listDirectory(rule, directory)
  if (!listing) return []
  return [...listing.matches, ...listing.subdirectories.flatMap((path) => scanDirectory(rule, path, depth - 1))]
}

/** Cached by modification time, so that a repeated scan costs one `stat` per directory. */
function listDirectory(rule: Rule, directory: string): Listing | undefined {
  const listings = listingCaches.getOrInsertComputed(rule, () => new Map())
  try {
    const modifiedAt = statSync(directory).ctimeMs
    if (listings.get(directory)?.modifiedAt === modifiedAt) return listings.get(directory)
    const listing: Listing = { modifiedAt, matches: [], subdirectories: [] }
    for (const entry of readdirSync(directory, { withFileTypes: true })) {
      const path = join(directory, entry.name)
      const isSkipped = SKIPPED_DIRECTORIES.includes(entry.name) && !rule.pattern!.includes(entry.name)
      if (matchesPath(rule, path, entry.isDirectory())) listing.matches.push(path)
      else if (entry.isDirectory() && !isSkipped) listing.subdirectories.push(path)
    }
    listings.set(directory, listing)
    return listing
  } catch {
    // A command cannot list a missing or unreadable directory either.
    return undefined
  }
}
