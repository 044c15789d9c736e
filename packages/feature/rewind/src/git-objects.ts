import { execFile, spawnSync } from 'node:child_process'
import { constants, copyFileSync, existsSync, linkSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { TimeSlicer } from './time-slicer.ts'

const GIT_TIMEOUT_MS = 20_000
/** The offset of the object ids in a version 2 pack index. The object count precedes them. */
const PACK_INDEX_IDS_OFFSET = 1032

/**
 * A private git directory with hard links to a repository's objects, which therefore survive `git gc` and deletion.
 * Git runs only with this directory as `GIT_DIR`, so it never reads the repository's configuration or hooks.
 */
export class GitObjects {
  private readonly objectDirectory: string

  constructor(readonly directory: string) {
    this.objectDirectory = join(directory, 'objects')
  }

  /** Throws if the files can be neither hard-linked nor cloned, for example across file systems. */
  pinPacks(sourceDirectory: string): void {
    for (const name of ['objects/pack', 'refs', 'info'])
      mkdirSync(join(this.directory, name), { recursive: true, mode: 0o700 })
    writeFileSync(join(this.directory, 'HEAD'), 'ref: refs/heads/main\n', { mode: 0o600 })
    for (const name of listFileNames(join(sourceDirectory, 'pack')))
      if (/^pack-\w+\.(idx|pack)$/.test(name)) this.pinFile(sourceDirectory, join('pack', name))
  }

  async pinLooseObjects(sourceDirectory: string, ids: readonly string[]): Promise<void> {
    const timeSlicer = new TimeSlicer()
    let idSet: Set<string> | undefined
    for (const prefix of listFanoutNames(sourceDirectory)) {
      for (const name of listFileNames(join(sourceDirectory, prefix)))
        if ((idSet ??= new Set(ids)).has(prefix + name)) this.pinFile(sourceDirectory, join(prefix, name))
      if (timeSlicer.shouldYield) await timeSlicer.yieldToEventLoop()
    }
  }

  /** Deletes the loose objects that are not in `ids`, and the packs that newer packs make redundant. */
  unpinExcept(ids: ReadonlySet<string>): void {
    if (!existsSync(this.objectDirectory)) return
    const remainingIds = new Set(ids)
    for (const prefix of listFanoutNames(this.objectDirectory))
      for (const name of listFileNames(join(this.objectDirectory, prefix)))
        if (!ids.has(prefix + name)) rmSync(join(this.objectDirectory, prefix, name))
    const packDirectory = join(this.objectDirectory, 'pack')
    const packs = listFileNames(packDirectory)
      .filter((name) => name.endsWith('.pack'))
      .map((name) => join(packDirectory, name))
      .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)
    for (const pack of packs) {
      const indexFile = pack.replace(/pack$/, 'idx')
      const previousSize = remainingIds.size
      for (const id of readPackIds(indexFile)) remainingIds.delete(id)
      if (remainingIds.size === previousSize) for (const file of [indexFile, pack]) rmSync(file, { force: true })
    }
  }

  /** In the order of `ids`. An id that is not pinned has no integer. */
  async getBlobSizes(ids: readonly string[]): Promise<number[]> {
    if (!ids.length || !existsSync(this.objectDirectory)) return []
    const output = await this.runGit(['cat-file', '--buffer', '--batch-check=%(objectsize)'], { input: ids.join('\n') })
    return output ? output.trimEnd().split('\n').map(Number) : []
  }

  /** Omits the `ids` that are not pinned. The contents are unverified. */
  readBlobs(ids: readonly string[]): Map<string, Buffer> {
    const blobs = new Map<string, Buffer>()
    if (!existsSync(this.objectDirectory)) return blobs
    const { stdout, error } = spawnSync('git', ['cat-file', '--batch'], { ...this.getOptions(), input: ids.join('\n') })
    for (let offset = 0; !error && stdout.includes('\n', offset);) {
      const start = stdout.indexOf('\n', offset) + 1
      const [id, , size] = stdout.toString('latin1', offset, start - 1).split(' ')
      if (size) blobs.set(id!, stdout.subarray(start, start + Number(size)))
      offset = size ? start + Number(size) + 1 : start
    }
    return blobs
  }

  /** Resolves to stdout as a byte string, or to undefined if git is not installed or fails. */
  runGit(args: string[], { input, env }: { input?: string; env?: NodeJS.ProcessEnv }): Promise<string | undefined> {
    const { promise, resolve } = Promise.withResolvers<string | undefined>()
    const options = { ...this.getOptions(env), encoding: 'latin1' } as const
    const child = execFile('git', ['-c', 'core.fsmonitor=', ...args], options, (error, stdout) =>
      resolve(error ? undefined : stdout),
    )
    child.stdin?.on('error', () => resolve(undefined)).end(input || undefined)
    return promise
  }

  private getOptions(extraEnv?: NodeJS.ProcessEnv) {
    // `HOME` and `XDG_CONFIG_HOME` locate the user's global attributes.
    const { PATH, HOME, XDG_CONFIG_HOME } = process.env
    const env = { PATH, HOME, XDG_CONFIG_HOME, GIT_DIR: this.directory, GIT_OPTIONAL_LOCKS: '0', ...extraEnv }
    return { cwd: this.directory, env, maxBuffer: Infinity, timeout: GIT_TIMEOUT_MS, windowsHide: true }
  }

  private pinFile(sourceDirectory: string, path: string): void {
    const [source, target] = [join(sourceDirectory, path), join(this.objectDirectory, path)]
    if (existsSync(target)) return
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 })
    try {
      linkSync(source, target)
    } catch {
      copyFileSync(source, target, constants.COPYFILE_FICLONE_FORCE)
    }
  }
}

const listFanoutNames = (directory: string): string[] =>
  readdirSync(directory).filter((name) => /^[\da-f]{2}$/.test(name))

function listFileNames(directory: string): string[] {
  const entries = existsSync(directory) ? readdirSync(directory, { withFileTypes: true }) : []
  return entries.filter((entry) => entry.isFile()).map(({ name }) => name)
}

function* readPackIds(indexFile: string): Generator<string> {
  const data = existsSync(indexFile) ? readFileSync(indexFile) : undefined
  if (!data || data.length < PACK_INDEX_IDS_OFFSET) return
  const end = Math.min(data.length, PACK_INDEX_IDS_OFFSET + data.readUInt32BE(PACK_INDEX_IDS_OFFSET - 4) * 20)
  for (let offset = PACK_INDEX_IDS_OFFSET; offset < end; offset += 20) yield data.toString('hex', offset, offset + 20)
}
