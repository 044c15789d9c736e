import { createHash } from 'node:crypto'
import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, readdirSync, readFileSync } from 'node:fs'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import { syncDirectory } from '@dsh/files'
import { getErrorCode } from '@dsh/util'
import { MAX_CHUNK_BYTES, splitChunks } from './chunks.ts'
import type { GitObjects } from './git-objects.ts'
import { BLOCK_BYTES, type Quota } from './quota.ts'
import { TimeSlicer } from './time-slicer.ts'

export const ID_PATTERN = /^[\da-f]{40}$/

/** The first byte of an object file. The payload of `chunked` is a space-separated list of object ids. */
const ENCODING = { raw: 0, zstd: 1, chunked: 2 }
const ZSTD_OPTIONS = { params: { [constants.ZSTD_c_compressionLevel]: 1 } }
const IMPORT_BATCH_SIZE = 64

/** Git's blob id, so that content has one id whether it is read from the workspace or from git's index. */
export const hashContent = (content: Buffer): string =>
  createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex')

/** Content-addressed storage, backed by the pinned git objects. Writers must hold the store's lock. */
export class ObjectStore {
  constructor(
    private readonly directory: string,
    private readonly gitObjects: GitObjects,
    private readonly quota: Quota,
  ) {}

  /** Throws if the content exceeds the quota. */
  put(content: Buffer): string {
    if (content.length <= MAX_CHUNK_BYTES) return this.putUnchunked(content)
    const id = hashContent(content)
    const chunkIds = Array.from(splitChunks(content), (chunk) => this.putUnchunked(chunk))
    this.writeObject(id, ENCODING.chunked, Buffer.from(chunkIds.join(' ')))
    return id
  }

  /** For content that shares no chunks with other objects. */
  putUnchunked(content: Buffer): string {
    const id = hashContent(content)
    // A crash may have truncated the object. It is referenced only once complete, so no temporary file is needed.
    if (this.has(id) && this.decodeObject(id)?.equals(content)) return id
    if (content.length < BLOCK_BYTES) this.writeObject(id, ENCODING.raw, content)
    else this.writeObject(id, ENCODING.zstd, zstdCompressSync(content, ZSTD_OPTIONS))
    return id
  }

  /** Returns undefined if the object is missing or corrupt. */
  get(id: string): Buffer | undefined {
    const content = this.has(id) ? this.decodeObject(id) : this.gitObjects.readBlobs([id]).get(id)
    return content && hashContent(content) === id ? content : undefined
  }

  /** Returns a reader for objects that are requested in the order of `ids`, which starts git once per batch. */
  createReader(ids: readonly string[]): (id: string) => Buffer | undefined {
    const pinnedIds = ids.filter((id) => !this.has(id))
    const indexes = new Map(pinnedIds.map((id, index) => [id, index] as const).reverse())
    let batch = new Map<string, Buffer>()
    return (id) => {
      const index = indexes.get(id)
      if (index === undefined) return this.get(id)
      if (!batch.has(id)) batch = this.gitObjects.readBlobs(pinnedIds.slice(index, index + IMPORT_BATCH_SIZE))
      const content = batch.get(id)
      return content && hashContent(content) === id ? content : undefined
    }
  }

  /** Whether `id` has an object file. A pinned git object has none. */
  has(id: string): boolean {
    return ID_PATTERN.test(id) && existsSync(join(this.directory, id))
  }

  async findMissing(ids: readonly string[]): Promise<Set<string>> {
    const unstoredIds = ids.filter((id) => !this.has(id))
    const pinnedSizes = await this.gitObjects.getBlobSizes(unstoredIds)
    return new Set(unstoredIds.filter((_, index) => !Number.isInteger(pinnedSizes[index])))
  }

  /** Flushes the objects to disk, for contents whose only other copy is about to be overwritten. */
  async syncToDisk(ids: readonly string[]): Promise<void> {
    const timeSlicer = new TimeSlicer()
    for (const id of ids.flatMap((objectId) => [objectId, ...this.listChunkIds(objectId)])) {
      const fd = openSync(join(this.directory, id), 'r+')
      try {
        fsyncSync(fd)
      } finally {
        closeSync(fd)
      }
      if (timeSlicer.shouldYield) await timeSlicer.yieldToEventLoop()
    }
    if (ids.length) syncDirectory(this.directory)
  }

  async deleteExcept(ids: ReadonlySet<string>): Promise<void> {
    const timeSlicer = new TimeSlicer()
    const storedIds = new Set(existsSync(this.directory) ? readdirSync(this.directory) : [])
    const retainedIds = storedIds.intersection(ids)
    for (const id of retainedIds) {
      for (const chunkId of this.listChunkIds(id)) retainedIds.add(chunkId)
      if (timeSlicer.shouldYield) await timeSlicer.yieldToEventLoop()
    }
    for (const id of storedIds.difference(retainedIds)) {
      rmSync(join(this.directory, id))
      if (timeSlicer.shouldYield) await timeSlicer.yieldToEventLoop()
    }
    this.gitObjects.unpinExcept(ids)
  }

  private writeObject(id: string, encoding: number, payload: Buffer): void {
    const data = Buffer.concat([Buffer.of(encoding), payload])
    if (this.has(id) && this.readObjectFile(id)?.equals(data)) return
    this.quota.allocate(data.length)
    if (!existsSync(this.directory)) mkdirSync(this.directory, { recursive: true, mode: 0o700 })
    writeFileSync(join(this.directory, id), data, { mode: 0o600 })
  }

  private readObjectFile(id: string): Buffer | undefined {
    try {
      return ID_PATTERN.test(id) ? readFileSync(join(this.directory, id)) : undefined
    } catch (error) {
      if (getErrorCode(error) === 'ENOENT') return undefined
      throw error
    }
  }

  private listChunkIds(id: string, data = this.readObjectFile(id)): string[] {
    return data?.[0] === ENCODING.chunked ? data.toString('latin1', 1).split(' ') : []
  }

  /** The result is unverified. */
  private decodeObject(id: string): Buffer | undefined {
    const data = this.readObjectFile(id)
    if (!data || data[0] === ENCODING.raw) return data?.subarray(1)
    if (data[0] === ENCODING.chunked)
      return Buffer.concat(this.listChunkIds(id, data).flatMap((chunkId) => this.decodeObject(chunkId) ?? []))
    try {
      return zstdDecompressSync(data.subarray(1))
    } catch {
      return undefined
    }
  }
}
