import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { computeShortHash } from '@dsh/files'
import type {} from '@dsh/fs'
import { findWorkspaceRoot, resolveRealPath } from '@dsh/sandbox'
import { position, type Session } from '@dsh/session'
import type { ToolExecution } from '@dsh/tools'
import { getErrorMessage, isRecord, toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import type { Span } from './journal.ts'
import { claimPruning, deleteSessionSnapshots, evictSnapshots, pruneStore } from './prune.ts'
import { listStoreNames, type QuotaLimits } from './quota.ts'
import { Recorder } from './recorder.ts'
import { Snapshots } from './snapshots.ts'
import { Store } from './store.ts'
import { describeGap } from './text.ts'
import type { Limits } from './workspace.ts'

const MAX_COMMAND_LENGTH = 200

export interface Settings extends Limits, QuotaLimits {
  root: string
  keepDays: number
}

/** The snapshots of every workspace, and the recorders of the live sessions. */
export class SnapshotManager {
  private readonly stores = new Map<string, Store>()
  private readonly workspaces = new Map<string, Snapshots>()
  private readonly recorders = new Map<string, Recorder>()
  private backgroundTasks: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly ctx: Context,
    private readonly settings: Settings,
  ) {}

  /**
   * The snapshots of the work tree that contains `cwd`. A session that already has a journal keeps that journal's
   * root, even if a repository has since been created or deleted.
   */
  getSnapshots(cwd: string, sessionId: string): Snapshots {
    const directory = this.findJournalRoot(resolveRealPath(cwd), sessionId) ?? findWorkspaceRoot(resolveRealPath(cwd))
    if (!this.workspaces.has(directory)) {
      const { root } = this.settings
      const hidden = [root, ...(this.ctx.get('sandboxPolicy')?.of(undefined).hidden ?? [])].map(resolveRealPath)
      this.workspaces.set(
        directory,
        new Snapshots(directory, this.getStore(computeShortHash(directory)), this.settings, hidden),
      )
    }
    return this.workspaces.get(directory)!
  }

  getRecorder(sessionId: string): Recorder | undefined {
    return this.recorders.get(sessionId)
  }

  /** Runs a call that may change `declaredPaths` or, if that is undefined, any file. */
  async recordCall<T>(
    { agent, signal, callId, name, arguments: args }: ToolExecution,
    declaredPaths: string[] | undefined,
    run: () => Promise<T>,
  ): Promise<T> {
    const { cwd } = agent!.session.header
    const owner = this.getOwnerSession(agent!.session)
    const paths = declaredPaths && (await Promise.all(declaredPaths.map((path) => this.resolveTarget(path, cwd!))))
    const { turn } = owner.fold(position).stepRef
    const command = isRecord(args) && typeof args.command === 'string' ? args.command : name
    const label = { callId, name, command: paths ? undefined : toSingleLine(command, MAX_COMMAND_LENGTH) }
    return this.getOrCreateRecorder(owner).recordCall({ sessionId: agent!.id, turn, label, paths, signal }, run)
  }

  /** Scans the workspace while `session` waits for the model, so that its first command does not wait for the scan. */
  async prepareSnapshot(session: Session, signal: AbortSignal): Promise<void> {
    const { store, tracker, disabledReason } = this.getSnapshots(session.header.cwd!, session.id)
    if (!disabledReason) await store.runQueued(() => tracker.prepare(signal))
  }

  /** Suspends recording for `session` while `wait` awaits the user. */
  runUnattributed<T>(session: Session, wait: () => Promise<T>): Promise<T> {
    return this.recorders.get(this.getOwnerSession(session).id)?.runUnattributed(session.id, wait) ?? wait()
  }

  endTurn(session: Session): void {
    const owner = this.getOwnerSession(session)
    const recorder = this.recorders.get(owner.id)
    if (!recorder || owner.fold(position).inTurn) return
    this.runInBackground(async () => {
      await recorder.flush()
      // A full scan per turn bounds the effect of a change that the watcher cannot detect.
      recorder.snapshots.tracker.invalidate()
      await this.pruneIfDue()
    })
  }

  releaseRecorder(sessionId: string): void {
    const recorder = this.recorders.get(sessionId)
    this.runInBackground(async () => {
      await recorder?.flush()
      if (!this.ctx.sessions.get(sessionId)) this.recorders.delete(sessionId)
    })
  }

  /**
   * Copies the parent's spans to a fork. The files still contain the parent's changes after `lastTurn`,
   * so those spans are assigned to that turn.
   */
  async inheritSpans(
    cwd: string,
    parentId: string,
    childId: string,
    lastTurn: number,
    rewindId?: string,
  ): Promise<void> {
    const { store } = this.getSnapshots(cwd, parentId)
    const [parent, child] = [store.getJournal(parentId), store.getJournal(childId)]
    if (!existsSync(parent.file) || existsSync(child.file)) return
    await this.recorders.get(parentId)?.flush()
    const copySpan = (span: Span): Span => ({
      ...span,
      turn: Math.min(span.turn, lastTurn),
      rewound: span.id === rewindId ? span.rewound : undefined,
    })
    await store.runExclusive(() => child.replace(parent.readSpans().map(copySpan)))
  }

  async deleteSession(sessionId: string): Promise<void> {
    await this.backgroundTasks
    for (const store of this.listStores())
      if (existsSync(store.getJournal(sessionId).file))
        await store.runExclusive(() => deleteSessionSnapshots(store, sessionId))
  }

  /** Starts a background task, which is awaited only by `close` and session deletion. */
  runInBackground(task: () => Promise<void>): void {
    const done = task().catch((error: unknown) => this.ctx.logger.warn('Rewind: %s', getErrorMessage(error)))
    this.backgroundTasks = Promise.all([this.backgroundTasks, done]).then(() => {})
  }

  async close(): Promise<void> {
    for (const sessionId of this.recorders.keys()) this.releaseRecorder(sessionId)
    await this.backgroundTasks
    for (const { tracker } of this.workspaces.values()) tracker.close()
  }

  private findJournalRoot(directory: string, sessionId: string): string | undefined {
    if (existsSync(this.getStore(computeShortHash(directory)).getJournal(sessionId).file)) return directory
    return dirname(directory) === directory ? undefined : this.findJournalRoot(dirname(directory), sessionId)
  }

  /** Resolves `path` as the file tools do: it may start with `~`, or be a dangling symlink. */
  private async resolveTarget(path: string, cwd: string): Promise<string> {
    const fs = this.ctx.get('fs')
    const target = await fs?.resolve(path, { cwd }).catch(() => undefined)
    return resolveRealPath(fs && target ? fs.processPath(target) : resolve(cwd, path))
  }

  /** A subagent's changes are attributed to the turn of the session that started it. */
  private getOwnerSession(session: Session): Session {
    const { origin, parentSession = '', cwd } = session.header
    const parent = origin === 'subagent' ? this.ctx.sessions.get(parentSession) : undefined
    return parent && parent.header.cwd === cwd ? this.getOwnerSession(parent) : session
  }

  private getOrCreateRecorder({ id, header }: Session): Recorder {
    if (!this.recorders.has(id)) {
      const snapshots = this.getSnapshots(header.cwd!, id)
      const recorder = new Recorder(snapshots, snapshots.store.getJournal(id), (gap) =>
        this.ctx.logger.warn('%s', describeGap(gap)),
      )
      this.recorders.set(id, recorder)
    }
    return this.recorders.get(id)!
  }

  private async pruneIfDue(): Promise<void> {
    const { root, keepDays } = this.settings
    if (!existsSync(root)) return
    const stores = this.listStores()
    if (claimPruning(root)) for (const store of stores) await store.runExclusive(() => pruneStore(store, keepDays))
    const activeFiles = Array.from(this.recorders, ([id, { snapshots }]) => snapshots.store.getJournal(id).file)
    await evictSnapshots(this.settings, stores, new Set(activeFiles))
  }

  private listStores(): Store[] {
    return listStoreNames(this.settings.root).map((name) => this.getStore(name))
  }

  private getStore(name: string): Store {
    if (!this.stores.has(name)) this.stores.set(name, new Store(join(this.settings.root, name), this.settings))
    return this.stores.get(name)!
  }
}
