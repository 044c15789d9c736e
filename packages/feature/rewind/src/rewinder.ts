import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join, relative } from 'node:path'
import { createNotifier } from '@dsh/boot'
import { resolveRealPath } from '@dsh/sandbox'
import { position, successor, type Session } from '@dsh/session'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import {
  getPersistence,
  getRewindPoint,
  listBranchIds,
  listRewindPoints,
  readSession,
  restoreBranch,
  storeFork,
  notifyModel,
} from './conversation.ts'
import { listGaps, buildPathHistories, findLastRewind, markConcurrentChanges } from './history.ts'
import type {
  FileAction,
  FilePlan,
  MaterializeResult,
  Rewind,
  RewindBranch,
  RewindOptions,
  RewindPoint,
  RewindStep,
} from './index.ts'
import type { RewindPreview, RewindResult, SessionChanges } from './index.ts'
import type { Journal, SpanStart, Span, SpanHeader } from './journal.ts'
import type { SnapshotManager } from './snapshot-manager.ts'
import { compareByPath, toText } from './paths.ts'
import { toFileAction, getSkipReason, createRestorePlan } from './plan.ts'
import { restoreFiles } from './restore.ts'
import { createSpan, type Snapshots } from './snapshots.ts'
import { getContentHash, isSameState } from './state.ts'
import { filterSteps, materializeStep, toRewindStep } from './steps.ts'
import { upgradeStore } from './upgrade.ts'

/** A session with its snapshots and journal. */
interface RewindTarget {
  session: Session
  snapshots: Snapshots
  journal: Journal
}

type Outcome = Omit<RewindResult, 'sessionId' | 'point'>

export class Rewinder implements Rewind {
  constructor(
    private readonly ctx: Context,
    private readonly manager: SnapshotManager,
  ) {}

  async points(id: string): Promise<RewindPoint[]> {
    return listRewindPoints(await readSession(this.ctx, id))
  }

  async branches(id: string): Promise<RewindBranch[]> {
    const branches = listBranchIds(await readSession(this.ctx, id)).map(async (sessionId) => {
      // A branch may have been deleted.
      const points = await this.points(sessionId).catch(() => undefined)
      return points ? { sessionId, text: points.at(-1)?.text ?? '' } : []
    })
    return (await Promise.all(branches)).flat()
  }

  async isRewound(id: string): Promise<boolean> {
    const { session, journal } = await this.loadTarget(id)
    return findLastRewind(journal.readSpans())?.rewind.turn === getLastTurn(session) && !session.fold(successor)
  }

  async preview(id: string, turn: number): Promise<RewindPreview> {
    const target = await this.loadTarget(id)
    const point = getRewindPoint(target.session, turn)
    const spans = (await this.readSpans(target)).filter((span) => span.turn >= turn)
    const { preview } = await createRestorePlan(target.snapshots.workspace, spans, { save: false })
    return { ...preview, point, turns: getLastTurn(target.session) - turn + 1 }
  }

  apply(id: string, turn: number, { scope = 'both', ...options }: RewindOptions = {}): Promise<RewindResult> {
    return this.runWhileIdle(id, { isUndo: false }, async (target) => {
      const { session } = target
      const point = getRewindPoint(session, turn)
      // A fork requires persistence, so fail before any file changes.
      if (scope !== 'files') getPersistence(this.ctx)
      const spans = scope === 'conversation' ? [] : (await this.readSpans(target)).filter((span) => span.turn >= turn)
      const { span, outcome } = await this.revertSpans(target, spans, { rewound: id }, options)
      await notifyModel(this.ctx, id, toNoticeFiles(target, outcome), `Files were rewound to before turn ${turn}`)
      if (scope === 'files') return { ...outcome, sessionId: id }

      const sessionId = await storeFork(this.ctx, session, turn)
      await this.manager.inheritSpans(session.header.cwd!, id, sessionId, turn - 1, span.id)
      return { ...outcome, sessionId, point }
    })
  }

  async previewUndo(id: string): Promise<FilePlan | undefined> {
    const target = await this.loadTarget(id)
    const last = findLastRewind(await this.readSpans(target))
    return last && (await createRestorePlan(target.snapshots.workspace, last.spans, { save: false })).preview
  }

  undo(id: string, options: RewindOptions = {}): Promise<RewindResult> {
    return this.runWhileIdle(id, { isUndo: true }, async (target) => {
      const last = findLastRewind(await this.readSpans(target))
      if (!last) throw new CodedError('NOTHING_TO_UNDO', 'This session has no rewind to undo.')
      const { rewind, spans } = last
      const { span, outcome } = await this.revertSpans(target, spans, { undoes: rewind.id }, options)
      const summary = 'A rewind of files was undone'
      await notifyModel(this.ctx, id, toNoticeFiles(target, outcome), summary)

      const originalId = rewind.rewound!
      const original = target.snapshots.store.getJournal(originalId)
      if (originalId === id || !existsSync(original.file)) return { ...outcome, sessionId: id }
      await target.snapshots.store.runExclusive(() => original.append({ ...span, turn: original.read().at(-1)!.turn }))
      // Another process may have locked the original session. Its file tools still reject stale files.
      await notifyModel(this.ctx, originalId, toNoticeFiles(target, outcome), summary).catch(() => {})
      await restoreBranch(this.ctx, target.session, originalId).catch((error: unknown) => this.ctx.logger.warn(error))
      return { ...outcome, sessionId: originalId }
    })
  }

  async changes(id: string): Promise<SessionChanges> {
    const target = await this.loadTarget(id)
    const spans = await this.readSpans(target)
    const { objects } = target.snapshots.store
    const changes: SessionChanges = { files: [], skipped: [], gaps: listGaps(spans), read: (hash) => objects.get(hash) }
    const histories = buildPathHistories(spans).filter(({ first, last }) => !isSameState(first, last))
    const stored = histories.filter(({ last }) => !getSkipReason(last)).map(({ path }) => path)
    const currentStates = await target.snapshots.workspace.inspect(stored, { save: false })
    for (const { path, first, last, steps, conflictReason } of histories.sort(compareByPath)) {
      const reason = getSkipReason(first) ?? getSkipReason(last)
      if (reason) changes.skipped.push({ path: toText(path), reason })
      else if (getContentHash(first) ?? getContentHash(last))
        changes.files.push({
          path: toText(path),
          steps: steps.map(({ turn, before, after }) => ({
            turn,
            before: getContentHash(before),
            after: getContentHash(after),
          })),
          doubt: isSameState(currentStates.get(path), last) ? conflictReason : 'edited',
        })
    }
    return changes
  }

  async steps(id: string): Promise<{ root: string; steps: RewindStep[] }> {
    const target = await this.loadTarget(id)
    return { root: target.snapshots.directory, steps: filterSteps(await this.readSpans(target)).map(toRewindStep) }
  }

  revertStep(id: string, step: number): Promise<RewindResult> {
    return this.runWhileIdle(id, { isUndo: false }, async (target) => {
      const steps = filterSteps(await this.readSpans(target))
      const span = steps[step - 1]
      if (!span) throw new CodedError('NO_SUCH_STEP', `step must be an integer from 1 to ${steps.length}, not ${step}.`)
      const { outcome } = await this.revertSpans(target, [span], { rewound: id }, {})
      await notifyModel(this.ctx, id, toNoticeFiles(target, outcome), `One step of turn ${span.turn} was reverted`)
      return { ...outcome, sessionId: id }
    })
  }

  async materialize(id: string, step: number, outputDirectory: string): Promise<MaterializeResult> {
    const target = await this.loadTarget(id)
    const steps = filterSteps(await this.readSpans(target))
    return target.snapshots.store.runExclusive(() => materializeStep(target.snapshots, steps, step, outputDirectory))
  }

  /** Restores files. The replaced contents and the intended changes are flushed to disk before any file changes. */
  private revertSpans(
    { session, snapshots, journal }: RewindTarget,
    spans: Span[],
    label: Pick<SpanHeader, 'rewound' | 'undoes'>,
    options: RewindOptions,
  ): Promise<{ span: Span; outcome: Outcome }> {
    const { store, workspace } = snapshots
    return store.runExclusive(async () => {
      await snapshots.recoverJournal(journal)
      const { moves, preview } = await createRestorePlan(workspace, spans, { ...options, save: true })
      await store.objects.syncToDisk(moves.flatMap(({ before }) => getContentHash(before) ?? []))
      const header = { id: randomUUID(), turn: getLastTurn(session), from: Date.now(), ...label }
      const start: SpanStart = { type: 'open', ...header, paths: moves }
      journal.append(start, { durable: true })

      const failures = await restoreFiles(workspace, start)
      const appliedMoves = moves.filter(({ path }) => !failures.has(path)).map((move) => ({ ...move, isNamed: true }))
      const span = createSpan(start, appliedMoves)
      // The contents that the rewind replaced may have no other copy, so undo stays available until all are restored.
      const isBlocked = preview.skipped.some(({ reason }) => reason === 'blocked')
      if (label.undoes && (failures.size || preview.kept.length || isBlocked || options.exclude?.length))
        span.isPartial = true
      journal.append(span)
      const failed = moves.flatMap((move) => {
        const message = failures.get(move.path)
        return message ? { path: toFileAction(move).path, message } : []
      })
      const unchanged = new Set(failed.map(({ path }) => path))
      return { span, outcome: { ...preview, files: preview.files.filter(({ path }) => !unchanged.has(path)), failed } }
    })
  }

  private async readSpans({ session, snapshots, journal }: RewindTarget): Promise<Span[]> {
    const recorder = this.manager.getRecorder(session.id)
    await recorder?.flush()
    if (!existsSync(journal.file)) return []
    return snapshots.store.runExclusive(async () => {
      await upgradeStore(snapshots.store)
      const spans: Span[] = []
      for (const line of journal.read()) {
        if (line.type === 'span') spans.push(line)
        else if (line.id !== recorder?.openId) spans.push(await snapshots.recoverSpan(line))
      }
      return markConcurrentChanges(snapshots.store, journal, spans)
    })
  }

  private async runWhileIdle(
    id: string,
    options: { isUndo: boolean },
    task: (target: RewindTarget) => Promise<RewindResult>,
  ): Promise<RewindResult> {
    const { ctx } = this
    const agent = ctx.agents.get(id)
    if (agent?.status === 'running' || this.manager.getRecorder(id)?.runningCount)
      throw new CodedError('SESSION_BUSY', 'The session is still running. Stop it or wait for it, then rewind.')
    // An empty append stores nothing, but rejects if another process has locked the session.
    if (!agent) await getPersistence(ctx).append(id, [])
    const runTask = async (): Promise<RewindResult> => task(await this.loadTarget(id))
    const result = await (agent ? agent.runMaintenance(runTask) : runTask())
    createNotifier(ctx)(undefined, 'rewind/applied', id, result, options)
    return result
  }

  private async loadTarget(id: string): Promise<RewindTarget> {
    const session = await readSession(this.ctx, id)
    const { cwd } = session.header
    if (!cwd) throw new CodedError('NO_WORKSPACE', 'This session has no workspace. Fork it instead.')
    const snapshots = this.manager.getSnapshots(cwd, id)
    return { session, snapshots, journal: snapshots.store.getJournal(id) }
  }
}

/** The model resolves paths against its working directory, which may be below the workspace root. */
function toNoticeFiles({ session, snapshots }: RewindTarget, { files }: Outcome): FileAction[] {
  const prefix = relative(resolveRealPath(session.header.cwd!), snapshots.directory)
  return prefix ? files.map((file) => ({ ...file, path: join(prefix, file.path) })) : files
}

const getLastTurn = (session: Session): number => session.fold(position).stepRef.turn
