import { mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { DirectoryHandle } from './directory-handle.ts'
import type { Mount } from './scripts.ts'

/** Private to the sandbox, and writable in every mode. */
export const SCRATCH_DIRECTORY = '/dev/shm'
const SOURCES_DIRECTORY = `${SCRATCH_DIRECTORY}/.sources`
const SHADOWS_DIRECTORY = `${SCRATCH_DIRECTORY}/.shadows`
/** Package managers write these on every run. */
const ROUTINE_CACHE_ENTRIES = /^(_logs|_update-notifier-last-checked|\.package-cache.*|\.global-cache.*)$/

/** The host's access to the files in a sandbox's scratch directory. Construct it before any command runs. */
export class PrivateFiles implements Disposable {
  /** Read-only for commands. */
  readonly sources: DirectoryHandle
  /** The writable copies that commands see instead of host files. */
  readonly shadows: DirectoryHandle
  readonly initialMounts: Mount[] = [
    ['lock', SOURCES_DIRECTORY],
    ['pin', SHADOWS_DIRECTORY],
  ]
  private readonly cacheLayers: [cache: string, upperDirectory: DirectoryHandle][]
  private readonly reportedPaths = new Set<string>()
  private fileCount = 0

  /** `caches` is in the order of the `layer` mounts. */
  constructor(initPid: number, caches: string[]) {
    const createDirectory = (path: string): DirectoryHandle => {
      mkdirSync(`/proc/${initPid}/root${path}`, { recursive: true })
      return new DirectoryHandle(`/proc/${initPid}/root${path}`)
    }
    this.sources = createDirectory(SOURCES_DIRECTORY)
    this.shadows = createDirectory(SHADOWS_DIRECTORY)
    this.cacheLayers = caches.map((cache, index) => [
      cache,
      createDirectory(`${SCRATCH_DIRECTORY}/.layers/${index + 1}/upper`),
    ])
  }

  /** Stores `text`, and returns its read-only path in the sandbox. */
  createSource(text: string): string {
    const name = String(++this.fileCount)
    this.sources.writeText(name, text)
    return join(SOURCES_DIRECTORY, name)
  }

  /** Stores `text` in `shadows`, and returns its name and the sandbox path of a read-only symlink to it. */
  createShadow(text: string): { name: string; symlinkPath: string } {
    const name = String(++this.fileCount)
    this.shadows.writeText(name, text)
    symlinkSync(join(SHADOWS_DIRECTORY, name), this.sources.resolvePath(name))
    return { name, symlinkPath: join(SOURCES_DIRECTORY, name) }
  }

  /** Reports each top-level entry of a cache once, after the first write to it. */
  readCacheNotices(): string[] {
    const paths = this.cacheLayers
      .flatMap(([cache, upperDirectory]) =>
        readdirSync(upperDirectory.path).flatMap((name) => (ROUTINE_CACHE_ENTRIES.test(name) ? [] : join(cache, name))),
      )
      .filter((path) => !this.reportedPaths.has(path))
    for (const path of paths) this.reportedPaths.add(path)
    if (!paths.length) return []
    return [
      `Sandbox: writes to ${paths.slice(0, 5).join(', ')} went to a temporary layer that only this session's commands see. If they must persist, repeat with writable_dir.`,
    ]
  }

  [Symbol.dispose](): void {
    for (const handle of [this.sources, this.shadows, ...this.cacheLayers.map(([, upperDirectory]) => upperDirectory)])
      handle[Symbol.dispose]()
  }
}
