import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { connect, createServer, type Server } from 'node:net'
import { basename, dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { CodedError, getErrorCode } from '@dsh/util'
import { computeShortHash } from './hash.ts'
import { reserveTemporaryPath } from './temporary.ts'

/** The longest socket path on macOS. Linux allows four bytes more. */
const MAX_SOCKET_PATH = 103

const LOCK_TIMEOUT_MS = 30_000

/** Runs `task` while holding the lock of `file`, which excludes other processes and other tasks in this process. */
export async function withLock<T>(file: string, task: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + LOCK_TIMEOUT_MS
  for (let backoff = 2; Date.now() < deadline; backoff = Math.min(backoff * 2, 50)) {
    const release = await tryLock(join(dirname(file), '.locks'), basename(file))
    if (!release) {
      // Add jitter to `backoff`, because concurrent callers both release the lock.
      await sleep(Math.random() * backoff)
      continue
    }
    try {
      return await task()
    } finally {
      release()
    }
  }
  throw new CodedError('LOCKED', `${file} is in use: another dsh has held it for ${LOCK_TIMEOUT_MS / 1000} s.`)
}

/**
 * Acquires the lock `key` in `directory`. Resolves to its release function, or to `undefined` if it is held.
 *
 * The lock is a listening socket, because the kernel closes it however its owner exits. Each contender listens on a
 * unique path before it probes the others, which guarantees mutual exclusion.
 */
export async function tryLock(directory: string, key: string): Promise<(() => void) | undefined> {
  if (process.platform === 'win32') return tryPipeLock(computeShortHash(join(directory, key)))
  const prefix = `${computeShortHash(key)}.`
  const socketName = prefix + randomUUID().slice(-12)
  mkdirSync(directory, { recursive: true, mode: 0o700 })

  return withShortPath(directory, socketName, async (shortDirectory) => {
    const server = await listenOnSocket(join(shortDirectory, socketName))
    const release = (): void => {
      server.close()
      rmSync(join(directory, socketName), { force: true })
    }
    const names = readdirSync(directory).filter((name) => name.startsWith(prefix))
    const heldStates = await Promise.all(
      names.filter((name) => name !== socketName).map((name) => isLockHeld(join(shortDirectory, name))),
    )
    // A contender that probed between `bind` and `listen` treated this socket file as stale and removed it.
    if (names.includes(socketName) && !heldStates.includes(true)) return release
    release()
    return undefined
  })
}

/** Also removes a stale socket file. */
async function isLockHeld(path: string): Promise<boolean> {
  const socket = connect(path)
  try {
    await once(socket, 'connect')
    return true
  } catch (error) {
    if (getErrorCode(error) !== 'ECONNREFUSED' && getErrorCode(error) !== 'ENOENT') return true
    rmSync(path, { force: true })
    return false
  } finally {
    socket.destroy()
  }
}

async function withShortPath<T>(directory: string, name: string, task: (directory: string) => Promise<T>): Promise<T> {
  if (Buffer.byteLength(join(directory, name)) <= MAX_SOCKET_PATH) return task(directory)
  const link = reserveTemporaryPath('/tmp', 'lock')
  try {
    symlinkSync(directory, link.path)
    return await task(link.path)
  } finally {
    rmSync(link.path, { force: true })
    link.release()
  }
}

// On Windows, a pipe name is exclusive and is released when its owner exits.
async function tryPipeLock(name: string): Promise<(() => void) | undefined> {
  try {
    const server = await listenOnSocket(`\\\\.\\pipe\\dsh-lock-${name}`)
    return () => void server.close()
  } catch (error) {
    if (getErrorCode(error) === 'EADDRINUSE') return undefined
    throw error
  }
}

async function listenOnSocket(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).unref()
  // `exclusive` keeps Node from sharing the socket in a cluster.
  await once(server.listen({ path, exclusive: true }), 'listening')
  return server
}
