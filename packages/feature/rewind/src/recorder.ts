import { randomUUID } from 'node:crypto'
import { abandonOnAbort } from '@dsh/util'
import { attributeChanges } from './attribution.ts'
import type { Gap, StepCall } from './index.ts'
import type { Journal, SpanStart } from './journal.ts'
import { toBytes } from './paths.ts'
import { toGap, createSpan, type Snapshots } from './snapshots.ts'
import type { Change } from './state.ts'

export interface Call {
  /** The recorder's own session, or a subagent's. */
  sessionId: string
  turn: number
  label: StepCall
  /** The real paths that the call will change, if it declares them. */
  paths: string[] | undefined
  signal: AbortSignal
}

/** Records the changes of one session's calls. A span ends whenever a call starts, ends or awaits the user. */
export class Recorder {
  private readonly pendingCalls = new Set<Call>()
  /** The pending calls that do not await the user, in start order. */
  private readonly runningCalls = new Set<Call>()
  /** The paths that file tools have changed. Commands' changes to them are recorded even if they are ignored. */
  private readonly editedPaths = new Set<string>()
  private openSpan: { start: SpanStart; declaredPaths: Set<string> } | undefined
  private lastRotation: Promise<void> | undefined
  private isRecovered = false
  private lastGapTurn: number | undefined

  constructor(
    readonly snapshots: Snapshots,
    private readonly journal: Journal,
    private readonly reportGap: (gap: Gap) => void,
  ) {}

  /** The id of the span that is being recorded. */
  get openId(): string | undefined {
    return this.openSpan?.start.id
  }

  get runningCount(): number {
    return this.runningCalls.size
  }

  /** Runs `call` between snapshots. If a snapshot fails, a gap is recorded and the call still runs. */
  async recordCall<T>(call: Call, run: () => Promise<T>): Promise<T> {
    this.pendingCalls.add(call)
    try {
      this.recordUncoveredPaths(call)
      await this.enterCall(call)
      return await run()
    } finally {
      this.pendingCalls.delete(call)
      this.runningCalls.delete(call)
      await this.rotateSpan(call.turn)
    }
  }

  /** Suspends a session's calls while `wait` awaits the user, so that the user's edits are not attributed to them. */
  async runUnattributed<T>(sessionId: string, wait: () => Promise<T>): Promise<T> {
    const paused = [...this.runningCalls].filter((call) => call.sessionId === sessionId)
    for (const call of paused) this.runningCalls.delete(call)
    if (paused[0]) await this.rotateSpan(paused[0].turn)
    try {
      return await wait()
    } finally {
      for (const call of paused) if (this.pendingCalls.has(call)) await this.enterCall(call)
    }
  }

  /** Resolves once the spans of the finished calls are in the journal. Never rejects. */
  async flush(): Promise<void> {
    await this.lastRotation
  }

  private async enterCall(call: Call): Promise<void> {
    this.runningCalls.add(call)
    // A cancelled call does not wait for a slow first snapshot.
    await abandonOnAbort(call.signal, this.rotateSpan(call.turn, call.signal)).catch(() => {})
  }

  /** Closes the open span and, if calls are running, opens the next. Never rejects. */
  private rotateSpan(turn: number, signal?: AbortSignal): Promise<void> {
    const [calls, time] = [[...this.runningCalls], Date.now() + 1]
    const rotate = async (): Promise<void> => {
      const closed = this.openSpan?.start
      // A command that is still running continues from the same snapshot, so that none of its changes is missed.
      const isContinued = calls.some(({ paths, label }) => !paths && closed?.calls?.includes(label))
      const endTree = await this.closeSpan(isContinued ? Infinity : time)
      if (calls.length) await this.startSpan(calls, isContinued && endTree ? { tree: endTree, from: time } : {}, signal)
    }
    this.lastRotation = this.snapshots.store.runQueued(rotate).catch((error: unknown) => {
      if (!signal?.aborted) this.recordGap(turn, toGap(error))
    })
    return this.lastRotation
  }

  private async startSpan(
    calls: Call[],
    previous: { tree?: string; from?: number },
    signal?: AbortSignal,
  ): Promise<void> {
    const { snapshots } = this
    const hasCommand = !snapshots.disabledReason && calls.some(({ paths }) => !paths)
    const declaredPaths = calls
      .flatMap(({ paths = [] }) => paths)
      .flatMap((path) => snapshots.toRelativePath(path) || [])
    if (!hasCommand && !declaredPaths.length) return
    if (!this.isRecovered) await snapshots.store.runLocked(() => this.recoverJournal())
    const tree = hasCommand ? (previous.tree ?? (await snapshots.takeBeforeCall(signal))) : undefined
    const unscannedPaths = tree ? [...this.editedPaths].filter((path) => snapshots.isSkipped(path)) : []
    const states = await snapshots.saveFiles([...declaredPaths, ...unscannedPaths])
    const start: SpanStart = {
      type: 'open',
      id: randomUUID(),
      turn: calls.at(-1)!.turn,
      from: previous.from ?? Date.now(),
      pid: process.pid,
      calls: calls.map(({ label }) => label),
      tree,
      paths: Array.from(states, ([path, before]) => ({ path, before })),
    }
    this.journal.append(start)
    this.openSpan = { start, declaredPaths: new Set(declaredPaths) }
    for (const path of declaredPaths) this.editedPaths.add(path)
  }

  /** Resolves to the span's final snapshot. A change after `endTime` was not made by its calls. */
  private async closeSpan(endTime: number): Promise<string | undefined> {
    if (!this.openSpan) return undefined
    const { start, declaredPaths } = this.openSpan
    this.openSpan = undefined
    try {
      const { changes, endTree, gap } = await this.snapshots.listChangesSince(start)
      const attributed = attributeChanges(this.snapshots.workspace, { start, endTime, declaredPaths }, changes)
      this.journal.append({ ...createSpan(start, attributed, gap), endTree })
      return endTree
    } catch (error) {
      this.journal.append(createSpan(start, [], toGap(error)))
      this.reportGap(toGap(error))
      return undefined
    }
  }

  private async recoverJournal(): Promise<void> {
    await this.snapshots.recoverJournal(this.journal)
    for (const { changes, rewound, undoes } of this.journal.readSpans())
      for (const { path, isNamed } of (rewound ?? undoes) ? [] : changes) if (isNamed) this.editedPaths.add(path)
    this.isRecovered = true
  }

  private recordUncoveredPaths({ turn, paths }: Call): void {
    const { disabledReason } = this.snapshots
    if (!paths && disabledReason) this.recordGap(turn, disabledReason)
    const after = { kind: 'skipped', reason: 'outside', stamp: 0 } as const
    const outsidePaths = paths?.filter((path) => !this.snapshots.toRelativePath(path)) ?? []
    if (outsidePaths.length)
      this.appendInstantSpan(
        turn,
        outsidePaths.map((path) => ({ path: toBytes(path), after })),
      )
  }

  private recordGap(turn: number, gap: Gap): void {
    if (this.lastGapTurn === turn) return
    if (this.lastGapTurn === undefined) this.reportGap(gap)
    this.lastGapTurn = turn
    this.appendInstantSpan(turn, [], gap)
  }

  private appendInstantSpan(turn: number, changes: Change[], gap?: Gap): void {
    try {
      this.journal.append(createSpan({ type: 'open', id: randomUUID(), turn, from: Date.now() }, changes, gap))
    } catch {
      // The store itself has failed, which the warning of a failed snapshot reports.
    }
  }
}
