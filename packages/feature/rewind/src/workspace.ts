import { constants, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs'
import { hashContent } from './objects.ts'
import { TimeSlicer } from './time-slicer.ts'
import { toNativePath, getBaseName, getParentPath } from './paths.ts'
import { IgnoreRules } from './ignore-rules.ts'
import type { Skipped, State } from './state.ts'
import type { Store } from './store.ts'

export interface Limits {
  maxFiles: number
  maxBytes: number
  maxFileBytes: number
}

const VERSION_CONTROL = /(^|\/)\.(git|hg|svn|jj)$/i
const STAT_OPTIONS = { throwIfNoEntry: false, bigint: false } as const
// A file may have become a symlink or a pipe since `stat`. Node accepts a numeric `flag`, although its types do not.
const READ_OPTIONS = { flag: (constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK) as unknown as string }

/** A number that changes whenever the file does. No program can set `ctimeMs`. */
export const getFingerprint = ({ ctimeMs, mtimeMs, ino }: Pick<Stats, 'ctimeMs' | 'mtimeMs' | 'ino'>): number =>
  ctimeMs + mtimeMs + (ino % 2 ** 20)

export const getMode = (stats: Stats): number => (stats.isSymbolicLink() ? 0 : stats.mode & 0o7777)

export const UNREADABLE: Skipped = { kind: 'skipped', reason: 'unreadable', stamp: 0 }

/** Reads a workspace without ever following a link in it. */
export class Workspace {
  /** The directories that exceeded `maxFiles` or the scan timeout. They are skipped until dsh restarts. */
  readonly largeDirectories = new Set<string>()

  constructor(
    /** A real path. */
    readonly root: string,
    readonly store: Store,
    readonly limits: Limits,
    private readonly hidden: readonly string[],
  ) {}

  resolvePath(path: string): string | Buffer {
    return toNativePath(`${this.root}/${path}`)
  }

  loadIgnoreRules(): IgnoreRules {
    return IgnoreRules.loadRoot(this.root)
  }

  /** Returns `undefined` if `path` does not exist, and `null` if `lstat` fails for another reason. */
  stat(path: string): Stats | undefined | null {
    try {
      return lstatSync(this.resolvePath(path), STAT_OPTIONS)
    } catch {
      return null
    }
  }

  list(directory: string): string[] | undefined {
    try {
      return readdirSync(this.resolvePath(directory), 'latin1').sort()
    } catch {
      return undefined
    }
  }

  /** Whether `path` is version control data or hidden by the sandbox. No ignore pattern overrides this. */
  isProtected(path: string): boolean {
    return VERSION_CONTROL.test(path) || this.hidden.includes(path)
  }

  getIgnoredState(stats: Stats): Skipped {
    return { kind: 'skipped', reason: 'ignored', stamp: stats.isDirectory() ? 0 : getFingerprint(stats) }
  }

  /** Returns the `Skipped` state if snapshots exclude this entry because of its type or size. */
  getSkippedState(stats: Stats): Skipped | undefined {
    if (!stats.isFile()) return stats.isDirectory() || stats.isSymbolicLink() ? undefined : UNREADABLE
    if (stats.size > this.limits.maxFileBytes) return { kind: 'skipped', reason: 'large', stamp: getFingerprint(stats) }
    return undefined
  }

  read(path: string, kind: 'file' | 'link'): Buffer | undefined {
    try {
      return kind === 'link'
        ? readlinkSync(this.resolvePath(path), 'buffer')
        : readFileSync(this.resolvePath(path), READ_OPTIONS)
    } catch {
      return undefined
    }
  }

  /** Reads the current state of `paths` and their ancestors, even if ignored. With `save`, their contents are stored. */
  async inspect(paths: Iterable<string>, { save }: { save: boolean }): Promise<Map<string, State | undefined>> {
    const states = new Map<string, State | undefined>()
    // Names come from directory listings, because a case-insensitive file system also resolves a file's former name.
    const directories = new Map([['', new Set(this.list(''))]])

    const readState = (path: string): State | undefined => {
      const parent = getParentPath(path)
      const parentState = parent ? visitPath(parent) : undefined
      if (parentState?.kind === 'skipped') return { ...parentState, stamp: this.stat(path)?.ctimeMs ?? 0 }
      const directory = directories.get(parent)
      const stats = directory?.has(getBaseName(path)) ? this.stat(path) : undefined
      if (!stats || !directory) return stats === null ? UNREADABLE : undefined
      const skipped = this.isProtected(path) ? this.getIgnoredState(stats) : this.getSkippedState(stats)
      if (skipped) return skipped
      if (stats.isDirectory()) {
        const names = this.list(path)
        if (names) directories.set(path, new Set(names))
        return names ? { kind: 'folder', mode: getMode(stats) } : UNREADABLE
      }
      const kind = stats.isFile() ? 'file' : 'link'
      const content = this.read(path, kind)
      if (!content) return UNREADABLE
      return {
        kind,
        mode: getMode(stats),
        ino: stats.ino,
        hash: save ? this.store.objects.put(content) : hashContent(content),
      }
    }
    const visitPath = (path: string): State | undefined => {
      if (!states.has(path)) states.set(path, readState(path))
      return states.get(path)
    }

    const timeSlicer = new TimeSlicer()
    for (const path of paths) {
      visitPath(path)
      if (timeSlicer.shouldYield) await timeSlicer.yieldToEventLoop()
    }
    return states
  }
}
