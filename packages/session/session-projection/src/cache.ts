import type { Session } from '@dsh/session'
import type {} from '@dsh/session-persistence'
import { defineDomain, domainTable } from '@dsh/storage-domain'
import { errorChain } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { createSnapshot, type Projection, type ProjectionSnapshot } from './index.ts'

export const name = 'session-projection-cache'
export const inject = ['sessions', 'sessionPersistence', 'sessionProjections', 'storageDomain']

const Checkpoint = z.object({
  /** The log position at which the states were computed. */
  position: z.string(),
  seq: z.int(),
  units: z.record(z.string(), z.object({ ver: z.number(), val: z.unknown() })),
})
type Checkpoint = z.output<typeof Checkpoint>

const DOMAIN = defineDomain({ name: 'session_projcache', version: 1, tables: { sessions: domainTable(Checkpoint) } })

/**
 * Caches each session's projection states, so that a read folds only the new events.
 * States are always computed from the stored log, so the cache may be stale but is never ahead of the log.
 */
export async function apply(ctx: Context): Promise<void> {
  const { sessions, sessionPersistence, sessionProjections } = ctx
  const domain = await ctx.storageDomain.open(DOMAIN)
  ctx.effect(() => () => domain.close())
  const table = domain.table('sessions')

  async function readSnapshot(id: string): Promise<ProjectionSnapshot | undefined> {
    const units = sessionProjections.list()
    const cached = table.get(id)
    const restored = cached && restoreStates(units, cached)
    const tail = await sessionPersistence.tail(id, restored && cached.position)
    if (!tail) return undefined

    const base = tail.fromStart ? undefined : restored
    const computeState = (unit: Projection): unknown =>
      tail.events.reduce((state, event) => unit.apply(state, event), base ? base.get(unit) : unit.init())
    const states = new Map(units.map((unit) => [unit, computeState(unit)]))
    const seq = tail.events.at(-1)?.seq ?? (base ? cached!.seq : -1)
    if (!base || tail.events.length) {
      const entries = [...states].map(([{ key, stateVersion }, val]) => [key, { ver: stateVersion, val }] as const)
      await table.put(id, { position: tail.position, seq, units: Object.fromEntries(entries) }).catch(logWarning)
    }
    return createSnapshot(units, seq, (unit) => states.get(unit))
  }

  async function saveCheckpoint(session: Session): Promise<void> {
    await sessions.flush(session, { durable: false })
    await readSnapshot(session.id)
  }

  // A cache failure affects only performance.
  function logWarning(error: unknown): void {
    if (ctx.fiber.uid !== null) ctx.logger.warn('The projection cache was not updated: %s', errorChain(error))
  }

  ctx.on('session/event', (session, { type }) => type === 'turn/end' && saveCheckpoint(session).catch(logWarning), {
    global: true,
  })
  ctx.on('session/deleted', async (id) => {
    await table.delete(id)
  })
  ctx.provide('sessionProjectionCache', { read: readSnapshot })
}

/** Returns the cached states, or `undefined` if any is missing, has another version or violates its schema. */
function restoreStates(units: readonly Projection[], checkpoint: Checkpoint): Map<Projection, unknown> | undefined {
  if (units.some(({ key, stateVersion }) => checkpoint.units[key]?.ver !== stateVersion)) return undefined
  try {
    return new Map(units.map((unit) => [unit, unit.stateSchema.parse(checkpoint.units[unit.key]!.val)]))
  } catch {
    return undefined
  }
}
