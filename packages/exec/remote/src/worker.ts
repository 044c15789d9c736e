// The bundled script that runs on the remote host. It exposes dsh's local providers over an RPC channel.
import './worker-polyfills.ts'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { trackTemporaryPaths } from '@dsh/files'
import { FsError, type FsTarget } from '@dsh/fs'
import LocalFileSystem from '@dsh/fs/local'
import { getDenial, type Policy, resolveRealPath } from '@dsh/sandbox'
import * as localSandbox from '@dsh/sandbox/local'
import type { Session } from '@dsh/session'
import { type Spill, SpillDirectory } from '@dsh/subprocess'
import LocalSubprocess from '@dsh/subprocess/local'
import { Context } from 'cordis'
import { type HostCalls, openChannel, type WirePolicy, type WorkerCalls } from './protocol.ts'
import { createProcessCalls } from './worker-processes.ts'

const READ_BYTES = 2 ** 20

class WorkerFileSystem extends LocalFileSystem {
  commitBytes(target: FsTarget, bytes: Buffer, version: string | undefined): Promise<string> {
    return this.commit(target, bytes, version)
  }
}

const policies = new Map<number, Policy>()

/** Sandboxes are keyed by policy identity and closed by session, so each `id` has one policy and a stub session. */
function deserializePolicy({ id, ...policy }: WirePolicy): Policy {
  if (!policies.has(id))
    policies.set(id, { ...policy, session: { header: { createdAt: performance.timeOrigin } } as Session })
  return policies.get(id)!
}

function createFileCalls(fs: WorkerFileSystem) {
  const reads = new Map<number, AsyncIterator<Buffer>>()
  return {
    resolve: (path, cwd) => fs.resolve(path, { cwd }),
    stat: (target) => fs.stat(target),
    listDir: (target) => fs.listDir(target),
    async read(id, target) {
      const iterator = reads.get(id) ?? fs.streamBytes(target)[Symbol.asyncIterator]()
      reads.delete(id)
      const chunks: Buffer[] = []
      for (let size = 0; size < READ_BYTES; size += chunks.at(-1)!.length) {
        const next = await iterator.next()
        if (next.done) return { chunks, isDone: true }
        chunks.push(next.value)
      }
      reads.set(id, iterator)
      return { chunks, isDone: false }
    },
    async endRead(id) {
      await reads.get(id)?.return?.()
      reads.delete(id)
    },
    async commit(target, bytes, version, policy) {
      // Only the remote host can resolve its symlinks and repositories.
      if (policy && getDenial(deserializePolicy(policy), 'write', target.targetKey))
        throw new FsError('FS_SANDBOX_DENIED', `the sandbox does not allow changes to ${target.displayPath}.`)
      return fs.commitBytes(target, bytes, version)
    },
  } satisfies Partial<WorkerCalls>
}

function createSpillCalls(directory: SpillDirectory) {
  const openSpills = new Map<string, Spill>()
  return {
    appendSpill(path, bytes) {
      if (!openSpills.has(path)) openSpills.set(path, directory.open(basename(path)))
      openSpills.get(path)!.write(bytes)
    },
    closeSpill(path) {
      openSpills.get(path)?.close()
      openSpills.delete(path)
    },
  } satisfies Partial<WorkerCalls>
}

async function startWorker(): Promise<void> {
  void trackTemporaryPaths(join(homedir(), '.cache', 'dsh'))
  const ctx = new Context()
  await ctx.plugin(WorkerFileSystem)
  await ctx.plugin(LocalSubprocess, LocalSubprocess.Config.parse({}))
  await ctx.plugin(localSandbox, { backend: 'auto' })
  const fs = ctx.fs as WorkerFileSystem
  const spills = new SpillDirectory()
  const tempDirectory = spills.ensurePath()

  const host: HostCalls = openChannel<HostCalls, WorkerCalls>(process.stdin, process.stdout, {
    ...createFileCalls(fs),
    ...createSpillCalls(spills),
    ...createProcessCalls(ctx, () => host, deserializePolicy),
    async getHostInfo(directory) {
      const target = await fs.resolve(directory)
      if ((await fs.stat(target))?.type !== 'directory') throw new Error(`there is no directory ${target.displayPath}`)
      return {
        home: homedir(),
        platform: process.platform,
        cwd: target.targetKey,
        node: process.execPath,
        tempDirectory,
      }
    },
    resolveRealPaths: (paths) => paths.map(resolveRealPath),
    getBackend: (policy) => ctx.sandbox.getBackend(deserializePolicy(policy)),
    closeSandbox(id) {
      const { session } = policies.get(id) ?? {}
      policies.delete(id)
      if (session) ctx.emit('session/disposed', session)
    },
  })

  // Every kind of disconnection terminates the processes that the worker started.
  const shutDownWorker = (): void => void ctx.fiber.dispose().finally(() => process.exit())
  process.stdin.on('close', shutDownWorker).on('error', shutDownWorker)
  process.stdout.on('error', shutDownWorker)
  process.on('SIGHUP', shutDownWorker).on('SIGTERM', shutDownWorker)
  process.on('exit', () => spills.remove())
}

void startWorker()
