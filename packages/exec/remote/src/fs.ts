import { posix } from 'node:path'
import { FileSystem, type FsEntry, type FsStat, type FsTarget, type ResolveOptions } from '@dsh/fs'
import type { Policy } from '@dsh/sandbox'
import type { Context } from 'cordis'
import type { Link } from './link.ts'

/** The remote file system. `targetKey` is the real path on the remote host. */
export class RemoteFileSystem extends FileSystem {
  constructor(
    ctx: Context,
    private readonly link: Link,
  ) {
    super(ctx)
  }

  async resolve(path: string, { cwd = this.link.hostInfo.cwd }: ResolveOptions = {}): Promise<FsTarget> {
    return (await this.link.getWorker()).resolve(path, cwd)
  }

  async stat(target: FsTarget): Promise<FsStat | undefined> {
    return (await this.link.getWorker()).stat(target)
  }

  async listDir(target: FsTarget): Promise<FsEntry[]> {
    return (await this.link.getWorker()).listDir(target)
  }

  processPath(target: FsTarget): string {
    return target.targetKey
  }

  contains(parent: FsTarget, child: FsTarget): boolean {
    return posix.relative(parent.targetKey, child.targetKey).split('/')[0] !== '..'
  }

  async *streamBytes(target: FsTarget, signal?: AbortSignal): AsyncIterable<Buffer> {
    const worker = await this.link.getWorker()
    const id = this.link.allocateId()
    let isDone = false
    try {
      while (!isDone) {
        signal?.throwIfAborted()
        const part = await worker.read(id, target)
        isDone = part.isDone
        yield* part.chunks
      }
    } finally {
      if (!isDone) this.link.notifyWorker((current) => current.endRead(id))
    }
  }

  protected async commit(
    target: FsTarget,
    bytes: Buffer,
    version: string | undefined,
    policy?: Policy,
  ): Promise<string> {
    return (await this.link.getWorker()).commit(target, bytes, version, policy && this.link.serializePolicy(policy))
  }
}
