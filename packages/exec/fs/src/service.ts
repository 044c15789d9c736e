import { StringDecoder } from 'node:string_decoder'
import { getDenial, type Policy } from '@dsh/sandbox'
import { Service, type Context } from 'cordis'
import {
  assertText,
  FsError,
  createNotFoundError,
  createNotObservedError,
  createNotRegularError,
  createStaleError,
  createSizeError,
} from './error.ts'
import { replaceText, type TextEdit } from './replace.ts'

declare module 'cordis' {
  interface Context {
    fs: FileSystem
  }
}

/** Maximum size of a file that is loaded into memory for a read, an edit or an overwrite. */
const MAX_TEXT_BYTES = 64 * 1024 * 1024

export interface FsTarget {
  /** Identical for all paths that resolve to the same file. */
  readonly targetKey: string
  readonly displayPath: string
}

export interface ResolveOptions {
  cwd?: string
  signal?: AbortSignal
}

export interface FsStat {
  /** Opaque. It changes when the file does. */
  version: string
  type: 'file' | 'directory' | 'other'
  size?: number
}

export interface FsEntry extends Partial<FsStat> {
  name: string
  type: FsStat['type']
  target: FsTarget
}

export type WriteExpectation = { kind: 'createIfAbsent' } | { kind: 'replaceIfVersion'; version: string }

export interface FileChange {
  version: string
  /** `null` for a new file, and for one that exceeds `MAX_TEXT_BYTES`. */
  before: string | null
  after: string
}

/** The file system of the host that runs commands. A provider implements only the abstract methods. */
export abstract class FileSystem extends Service {
  /** The last queued change for each `targetKey`. */
  private readonly queues = new Map<string, Promise<unknown>>()

  constructor(ctx: Context) {
    super(ctx, 'fs')
  }

  /** Follows symlinks. The file need not exist. */
  abstract resolve(path: string, options?: ResolveOptions): Promise<FsTarget>

  abstract stat(target: FsTarget, signal?: AbortSignal): Promise<FsStat | undefined>

  /** Sorted by name. */
  abstract listDir(target: FsTarget, signal?: AbortSignal): Promise<FsEntry[]>

  /** The path of `target` for a process of `ctx.subprocess`. */
  abstract processPath(target: FsTarget): string

  /** Whether `child` is `parent` or a descendant of it. */
  abstract contains(parent: FsTarget, child: FsTarget): boolean

  /** Streams a regular file in non-empty chunks. Other file types are rejected without blocking. */
  abstract streamBytes(target: FsTarget, signal?: AbortSignal): AsyncIterable<Buffer>

  /**
   * Writes `bytes` atomically, creating parent directories, and resolves to the new version.
   * Throws `FS_STALE_VERSION` unless the file is at `version`, where `undefined` means absent.
   * `policy` has been checked locally. A remote provider must check it again on its host.
   */
  protected abstract commit(
    target: FsTarget,
    bytes: Buffer,
    version: string | undefined,
    policy?: Policy,
  ): Promise<string>

  /** Like `listDir`, but a provider may skip the `stat` of each entry and report a symlink as `other`. */
  listNames(target: FsTarget): Promise<Pick<FsEntry, 'name' | 'type'>[]> {
    return this.listDir(target)
  }

  async readBytes(target: FsTarget, signal?: AbortSignal, maxBytes = MAX_TEXT_BYTES): Promise<Buffer> {
    const chunks: Buffer[] = []
    let size = 0
    for await (const chunk of this.streamBytes(target, signal)) {
      size += chunk.length
      if (size > maxBytes) throw createSizeError(target.displayPath, maxBytes)
      chunks.push(chunk)
    }
    return Buffer.concat(chunks)
  }

  /** Decodes UTF-8 and retains a byte order mark, so that writing the text back preserves it. */
  async readText(target: FsTarget, signal?: AbortSignal): Promise<string> {
    const bytes = await this.readBytes(target, signal)
    assertText(bytes, target.displayPath)
    return bytes.toString()
  }

  async *streamText(target: FsTarget, signal?: AbortSignal): AsyncIterable<string> {
    let decoder: StringDecoder | undefined
    for await (const chunk of this.streamBytes(target, signal)) {
      if (!decoder) assertText(chunk, target.displayPath)
      decoder ??= new StringDecoder()
      yield decoder.write(chunk)
    }
    const rest = decoder?.end()
    if (rest) yield rest
  }

  writeText(
    target: FsTarget,
    text: string,
    expected?: WriteExpectation,
    signal?: AbortSignal,
    policy?: Policy,
  ): Promise<FileChange & { operation: 'create' | 'update' }> {
    return this.enqueueChange(target, signal, policy, async (stat) => {
      if (expected?.kind === 'createIfAbsent' && stat) throw createNotObservedError(target.displayPath)
      if (expected?.kind === 'replaceIfVersion' && stat?.version !== expected.version)
        throw createStaleError(target.displayPath)
      const isWithinLimit = stat && (stat.size ?? 0) <= MAX_TEXT_BYTES
      const before = isWithinLimit ? (await this.readBytes(target, signal)).toString() : null
      const version = await this.commit(target, Buffer.from(text), stat?.version, policy)
      return { operation: stat ? 'update' : 'create', version, before, after: text }
    })
  }

  /** Applies `edit`, and preserves every other byte. */
  editText(
    target: FsTarget,
    edit: TextEdit,
    expected?: { version: string },
    signal?: AbortSignal,
    policy?: Policy,
  ): Promise<FileChange> {
    const path = target.displayPath
    return this.enqueueChange(target, signal, policy, async (stat) => {
      if (!stat) throw createNotFoundError(path)
      if (expected && stat.version !== expected.version) throw createStaleError(path)
      if ((stat.size ?? 0) > MAX_TEXT_BYTES) throw createSizeError(path, MAX_TEXT_BYTES)
      const before = await this.readBytes(target, signal)
      assertText(before, path)
      const after = replaceText(before, edit, path)
      const version = await this.commit(target, after, stat.version, policy)
      return { version, before: before.toString(), after: after.toString() }
    })
  }

  /** Without a policy the calling session is unknown, so `target` must be writable for at least one session. */
  private assertWritable(target: FsTarget, explicitPolicy: Policy | undefined): void {
    const source = this.ctx.get('sandboxPolicy')
    if (!source) return
    const sessions = [undefined, ...(this.ctx.get('sessions')?.list() ?? [])]
    // A policy that a plugin constructed may specify only `mode`.
    const policies = explicitPolicy
      ? [explicitPolicy.hidden ? explicitPolicy : { ...source.of(undefined), ...explicitPolicy }]
      : sessions.map((session) => source.of(session))
    if (policies.some((policy) => !getDenial(policy, 'write', this.processPath(target)))) return
    throw new FsError('FS_SANDBOX_DENIED', `the sandbox does not allow changes to ${target.displayPath}.`)
  }

  /** Serializes the changes to `target`. Each receives the stat that results from the previous one. */
  private async enqueueChange<T>(
    target: FsTarget,
    signal: AbortSignal | undefined,
    policy: Policy | undefined,
    applyChange: (stat: FsStat | undefined) => Promise<T>,
  ): Promise<T> {
    const runChange = async (): Promise<T> => {
      signal?.throwIfAborted()
      this.assertWritable(target, policy)
      const stat = await this.stat(target, signal)
      if (stat && stat.type !== 'file') throw createNotRegularError(target.displayPath, stat.type)
      return applyChange(stat)
    }
    const { queues } = this
    const queuedChange = (queues.get(target.targetKey) ?? Promise.resolve()).then(runChange, runChange)
    queues.set(target.targetKey, queuedChange)
    try {
      return await queuedChange
    } finally {
      if (queues.get(target.targetKey) === queuedChange) queues.delete(target.targetKey)
    }
  }
}
