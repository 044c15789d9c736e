import { join } from 'node:path'
import JsonlPersistence from '@dsh/session-persistence/jsonl'
import Storage from '@dsh/storage'
import StorageDomain from '@dsh/storage-domain'
import * as sqlite from '@dsh/storage-sqlite'
import { ask, startHarness, createTempDirectory } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import * as z from 'zod'
import * as cache from '../src/cache.ts'
import SessionProjections from '../src/index.ts'

const createTurnProjection = (overrides) => ({
  key: 'turns',
  stateVersion: 1,
  stateSchema: z.number(),
  init: () => 0,
  apply: (count, { type }) => (type === 'turn/end' ? count + 1 : count),
  wire: { viewSchema: z.string(), view: (count) => `${count} turns` },
  ...overrides,
})

async function startProjections() {
  const harness = await startHarness()
  await harness.ctx.plugin(SessionProjections)
  return harness
}

/** Simulates another process on the same `root`, and records the events that its projection folds. */
async function startWithCache(root, overrides) {
  const harness = await startProjections()
  const { ctx } = harness
  await ctx.plugin(JsonlPersistence, { root: join(root, 'sessions') })
  await ctx.plugin(Storage)
  await ctx.plugin(sqlite, { path: join(root, 'cache.sqlite') })
  await ctx.plugin(StorageDomain, { backend: 'sqlite' })
  const fiber = await ctx.plugin(cache)
  const foldedSeqs = []
  ctx.sessionProjections.register(
    createTurnProjection({
      apply: (count, event) => (foldedSeqs.push(event.seq), createTurnProjection().apply(count, event)),
      ...overrides,
    }),
  )
  return { ...harness, fiber, foldedSeqs, readSnapshot: (id) => ctx.sessionProjectionCache.read(id) }
}

test('a projection registered late folds earlier events and emits only changed views', async () => {
  const { ctx, createAgent } = await startProjections()
  const agent = await createAgent()
  await ask(agent)
  ctx.sessionProjections.register(createTurnProjection())
  ctx.sessionProjections.register(createTurnProjection({ key: 'private', wire: undefined }))
  const changes = []
  ctx.on('session/projection', (_, { value }) => changes.push(value))
  await ask(agent)
  expect(changes).toEqual(['1 turns', '2 turns'])
  expect(ctx.sessionProjections.snapshot(agent.session)).toEqual({
    asOfSeq: agent.session.seq - 1,
    values: { turns: '2 turns' },
  })
  expect(ctx.sessionProjections.stateOf(agent.session, 'private')).toBe(2)
})

test('a failing projection is isolated and is removed with its plugin', async () => {
  const { ctx, createAgent } = await startProjections()
  const broken = createTurnProjection({
    key: 'broken',
    apply: () => expect.unreachable(),
    wire: { viewSchema: z.string(), view: () => 1 },
  })
  const fiber = await ctx.inject(['sessionProjections'], (inner) => void inner.sessionProjections.register(broken))
  ctx.sessionProjections.register(createTurnProjection())
  expect(() => ctx.sessionProjections.register(createTurnProjection())).toThrow('already registered')
  const agent = await createAgent()
  await ask(agent)
  expect(ctx.sessionProjections.snapshot(agent.session).values).toEqual({ broken: null, turns: '1 turns' })
  await fiber.dispose()
  expect(ctx.sessionProjections.snapshot(agent.session).values).toEqual({ turns: '1 turns' })
})

test('a cached state is reused until its version changes or its session is deleted', async () => {
  const root = createTempDirectory()
  const writer = await startWithCache(root)
  const { agent, dispose } = await writer.ctx.agents.create()
  await ask(agent)
  await writer.ctx.sessions.flush(agent.session)
  await writer.readSnapshot(agent.id)
  await writer.fiber.dispose()
  const { seq } = agent.session.append('note', {})
  await dispose()

  const reader = await startWithCache(root)
  expect([await reader.readSnapshot(agent.id), reader.foldedSeqs]).toEqual([
    { asOfSeq: seq, values: { turns: '1 turns' } },
    [seq],
  ])
  const newer = await startWithCache(root, { stateVersion: 2 })
  expect([(await newer.readSnapshot(agent.id)).values, newer.foldedSeqs.length]).toEqual([
    { turns: '1 turns' },
    seq + 1,
  ])
  await newer.ctx.sessionPersistence.delete(agent.id)
  expect(await newer.readSnapshot(agent.id)).toBeUndefined()
})

test('the cache equals the active session at every read', async () => {
  const { ctx, createAgent, readSnapshot } = await startWithCache(createTempDirectory())
  const property = fc.property(
    fc.array(fc.constantFrom('turn', 'note', 'read'), { maxLength: 10 }),
    async (actions) => {
      const agent = await createAgent()
      for (const action of ['note', ...actions, 'read']) {
        if (action === 'turn') await ask(agent)
        if (action === 'note') agent.session.append('note', {})
        if (action !== 'read') continue
        await ctx.sessions.flush(agent.session)
        expect(await readSnapshot(agent.id)).toEqual(ctx.sessionProjections.snapshot(agent.session))
      }
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 30 })
})
