import type {} from '@dsh/agent'
import type {} from '@dsh/interaction'
import { position, type Session } from '@dsh/session'
import type {} from '@dsh/session-persistence'
import type { ToolExecution } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { Rewind } from './index.ts'
import type { SnapshotManager } from './snapshot-manager.ts'

export const name = 'rewind'
export const inject = ['agents', 'sessions', 'tools']

export const Config = z.strictObject({
  root: z.string().min(1),
  /** Larger files are excluded from snapshots. */
  maxFileBytes: z
    .int()
    .positive()
    .default(10 * 2 ** 20),
  /** A directory with more non-ignored entries than this is skipped. */
  maxFiles: z.int().positive().default(500_000),
  /** One snapshot copies at most this many bytes, and skips the largest directories' files. Clean git files are free. */
  maxBytes: z
    .int()
    .positive()
    .default(256 * 2 ** 20),
  /** The limit for the snapshots of all workspaces. The oldest sessions' snapshots are deleted first. */
  maxStoreBytes: z
    .int()
    .positive()
    .default(4 * 2 ** 30),
  /** Snapshots leave this much disk space free, or a tenth of the disk if that is less. */
  minFreeBytes: z
    .int()
    .nonnegative()
    .default(2 ** 30),
  /** A session's snapshots are deleted after it has changed no file for this many days. */
  keepDays: z.number().positive().default(30),
})

/** Exclusive tools that change no file. Some await the user, whose edits must not be attributed to the session. */
const READ_ONLY_TOOLS = new Set([
  'ask_user_question',
  'exit_plan_mode',
  'get_goal',
  'job_kill',
  'todo_write',
  'update_goal',
])

/** After this delay a turn is waiting for the model, so the workspace can be scanned at no cost. */
const PRELOAD_AFTER_MS = 300

/** Stores snapshots on the local disk. Writes nothing until a call may change a file. */
export function apply(ctx: Context, config: z.output<typeof Config>): void {
  const { tools } = ctx
  const global = { global: true }
  const unloadController = new AbortController()
  let manager: SnapshotManager | undefined
  const loadManager = async (): Promise<SnapshotManager> => {
    const { SnapshotManager } = await import('./snapshot-manager.ts')
    return (manager ??= new SnapshotManager(ctx, config))
  }
  const createRewinder = async (): Promise<Rewind> =>
    new (await import('./rewinder.ts')).Rewinder(ctx, await loadManager())

  ctx.provide('rewind', {
    points: async (...args) => (await createRewinder()).points(...args),
    branches: async (...args) => (await createRewinder()).branches(...args),
    isRewound: async (...args) => (await createRewinder()).isRewound(...args),
    preview: async (...args) => (await createRewinder()).preview(...args),
    apply: async (...args) => (await createRewinder()).apply(...args),
    previewUndo: async (...args) => (await createRewinder()).previewUndo(...args),
    undo: async (...args) => (await createRewinder()).undo(...args),
    changes: async (...args) => (await createRewinder()).changes(...args),
    steps: async (...args) => (await createRewinder()).steps(...args),
    revertStep: async (...args) => (await createRewinder()).revertStep(...args),
    materialize: async (...args) => (await createRewinder()).materialize(...args),
  } satisfies Rewind)

  ctx.on('tools/execute', async (exec, next) => {
    if (!exec.agent?.session.header.cwd || READ_ONLY_TOOLS.has(exec.name) || tools.isConcurrencySafe(exec))
      return next()
    return (manager ?? (await loadManager())).recordCall(exec, getDeclaredPaths(exec), next)
  })
  // Prepended, since the listener that answers does not call `next`.
  const prependOptions = { prepend: true }
  ctx.on(
    'approval/request',
    ({ agent }, next) => manager?.runUnattributed(agent.session, next) ?? next(),
    prependOptions,
  )
  ctx.on(
    'question/request',
    ({ agent }, next) => manager?.runUnattributed(agent.session, next) ?? next(),
    prependOptions,
  )
  ctx.on(
    'session/event',
    (session, { type }) => {
      if (type === 'turn/start') setTimeout(() => void preloadSnapshot(session), PRELOAD_AFTER_MS).unref()
      if (type === 'turn/end') manager?.endTurn(session)
    },
    global,
  )
  ctx.on('session/disposed', ({ id }) => manager?.releaseRecorder(id), global)
  ctx.on('session/deleted', async (id) => (await loadManager()).deleteSession(id))
  ctx.on(
    'session/created',
    async (session) => {
      const { id, cwd, origin, parentSession, seedLength } = session.header
      if (!cwd || origin || !parentSession || seedLength !== session.seq) return
      const { turn } = session.fold(position).stepRef
      const loadedManager = await loadManager()
      loadedManager.runInBackground(() => loadedManager.inheritSpans(cwd, parentSession, id, turn))
    },
    global,
  )
  ctx.effect(() => () => {
    unloadController.abort()
    return manager?.close()
  })

  async function preloadSnapshot(session: Session): Promise<void> {
    if (!session.header.cwd || !session.fold(position).inTurn || unloadController.signal.aborted) return
    try {
      await (await loadManager()).prepareSnapshot(session, unloadController.signal)
    } catch {
      // The scan hits the same error and reports it.
    }
  }

  /** A call presented as a diff declares the files that it changes, which avoids a full scan. */
  function getDeclaredPaths({ name: tool, agent, arguments: args }: ToolExecution): string[] | undefined {
    try {
      const card = tools.get(tool, agent)?.presentCall?.(args)
      return card?.card === 'diff' && card.diffs.length ? card.diffs.map(({ path }) => path) : undefined
    } catch {
      return undefined
    }
  }
}
