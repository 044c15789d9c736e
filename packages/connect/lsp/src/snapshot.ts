import type { FileSystem } from '@dsh/fs'

/** Bounds the directory traversal, which runs before each request. It is breadth-first from the root. */
const MAX_ENTRIES = 5000
const IGNORED_DIRECTORY = /^(\..*|node_modules|target|dist|build|venv|vendor|__pycache__)$/

/** The version of each file in a workspace, by its path. */
export type Snapshot = ReadonlyMap<string, string | undefined>

/** LSP `FileChangeType` values. */
const [CREATED, CHANGED, DELETED] = [1, 2, 3]

export async function takeSnapshot(
  fs: FileSystem,
  root: string,
  canRead: (path: string) => boolean,
): Promise<Snapshot> {
  const versions = new Map<string, string | undefined>()
  const rootTarget = await fs.resolve(root)
  // Keyed by `targetKey`, to prevent symlink cycles.
  const directories = new Map([[rootTarget.targetKey, rootTarget]])
  for (const directory of directories.values()) {
    if (versions.size + directories.size > MAX_ENTRIES) break
    if (!canRead(fs.processPath(directory))) continue
    for (const { name, type, target, version } of await fs.listDir(directory).catch(() => [])) {
      if (type === 'file') versions.set(fs.processPath(target), version)
      if (type === 'directory' && !IGNORED_DIRECTORY.test(name) && fs.contains(rootTarget, target))
        directories.set(target.targetKey, target)
    }
  }
  return versions
}

export function diffSnapshots(previous: Snapshot, current: Snapshot): { path: string; type: number }[] {
  const written = [...current].filter(([path, version]) => previous.get(path) !== version)
  return [
    ...written.map(([path]) => ({ path, type: previous.has(path) ? CHANGED : CREATED })),
    ...[...previous.keys()].filter((path) => !current.has(path)).map((path) => ({ path, type: DELETED })),
  ]
}
