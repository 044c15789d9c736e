import { listAncestors } from './paths.ts'
import { roundToBlocks } from './quota.ts'
import type { PendingChange } from './scan.ts'

/**
 * Selects the `files` to skip so that the rest occupy at most `maxBytes`. Files in the largest directories are
 * selected first, so that a data directory is skipped and the source files beside it are not.
 */
export function selectOverBudget(files: readonly PendingChange[], maxBytes: number): Set<PendingChange> {
  const getCost = ({ size }: PendingChange): number => roundToBlocks(size || 1)
  const selected = new Set<PendingChange>()
  let totalBytes = files.reduce((total, file) => total + getCost(file), 0)
  if (totalBytes <= maxBytes) return selected

  const directoryBytes = new Map<string, number>()
  for (const file of files)
    for (const directory of listAncestors(file.path))
      directoryBytes.set(directory, (directoryBytes.get(directory) ?? 0) + getCost(file))
  // A group is the outermost directory that fits the budget or, without one, the parent directory.
  const groups = Map.groupBy(files, (file) => {
    const ancestors = listAncestors(file.path)
    const index = ancestors.findLastIndex((directory) => directoryBytes.get(directory)! > maxBytes)
    return ancestors[index + 1] ?? ancestors[index] ?? file.path
  })
  const groupsBySize = Array.from(groups.values(), (group) => ({
    group,
    byteCount: group.reduce((total, file) => total + getCost(file), 0),
  })).sort((a, b) => b.byteCount - a.byteCount)
  for (const { group } of groupsBySize) {
    if (totalBytes <= maxBytes) break
    // A file that is much smaller than its group's largest, such as a script beside its data, is skipped last.
    const sorted = group.toSorted((a, b) => getCost(b) - getCost(a))
    for (const file of sorted) {
      if (totalBytes <= maxBytes && getCost(file) * 16 < getCost(sorted[0]!)) break
      selected.add(file)
      totalBytes -= getCost(file)
    }
  }
  return selected
}
