import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { computeShortHash, withLock } from '@dsh/files'
import { Queue } from '@dsh/util'
import { GitObjects } from './git-objects.ts'
import { Journal } from './journal.ts'
import { ObjectStore } from './objects.ts'
import { Quota, type QuotaLimits } from './quota.ts'
import { SnapshotLog } from './snapshot-log.ts'

/** The snapshots of one workspace, which all its sessions share. */
export class Store {
  readonly quota: Quota
  readonly gitObjects: GitObjects
  readonly objects: ObjectStore
  readonly snapshotLog: SnapshotLog
  private readonly queue = new Queue()
  private isLocked = false

  constructor(
    readonly directory: string,
    limits: QuotaLimits,
  ) {
    this.quota = new Quota(directory, limits)
    this.gitObjects = new GitObjects(join(directory, 'git'))
    this.objects = new ObjectStore(join(directory, 'blobs'), this.gitObjects, this.quota)
    this.snapshotLog = new SnapshotLog(this.objects)
  }

  /** The id of the latest snapshot. It is only a cache, so losing it just causes files to be read again. */
  get head(): string {
    const file = join(this.directory, 'latest')
    return existsSync(file) ? readFileSync(file, 'utf8') : ''
  }

  set head(id: string) {
    writeFileSync(join(this.directory, 'latest'), id, { mode: 0o600 })
  }

  /** Changes before objects are deleted, which invalidates every process's in-memory snapshot. */
  get generation(): number {
    return statSync(join(this.directory, 'generation'), { throwIfNoEntry: false })?.mtimeMs ?? 0
  }

  /** The file is empty, so that this succeeds on a full disk. */
  advanceGeneration(): void {
    writeFileSync(join(this.directory, 'generation'), '', { mode: 0o600 })
  }

  getJournal(sessionId: string): Journal {
    return new Journal(join(this.directory, `${computeShortHash(sessionId)}.jsonl`))
  }

  listJournals(): Journal[] {
    const names = existsSync(this.directory) ? readdirSync(this.directory) : []
    return names.filter((name) => name.endsWith('.jsonl')).map((name) => new Journal(join(this.directory, name)))
  }

  /** Runs tasks in FIFO order, each under the store's cross-process lock. */
  runExclusive<T>(task: () => T | Promise<T>): Promise<T> {
    return this.runQueued(() => this.runLocked(task))
  }

  /** Runs tasks in FIFO order. A task that writes objects must call `runLocked`. */
  runQueued<T>(task: () => T | Promise<T>): Promise<T> {
    return this.queue.run(async () => task())
  }

  /** Acquires the cross-process lock, unless the current queued task already holds it. */
  async runLocked<T>(task: () => T | Promise<T>): Promise<T> {
    if (this.isLocked) return task()
    return withLock(this.directory, async () => {
      this.isLocked = true
      try {
        return await task()
      } finally {
        this.isLocked = false
        this.quota.commit()
      }
    })
  }
}
