import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { defineDomain, domainTable } from '@dsh/storage-domain'
import { createTempDirectory, waitUntil } from '@dsh/testkit'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import * as z from 'zod'
import { mountStorage, SPEC } from './fixture.ts'

async function startStorage(root, backend) {
  const ctx = await mountStorage(root, backend)
  onTestFinished(() => ctx.fiber.dispose())
  const events = []
  ctx.on('domain/changed', (change) => void events.push(change))
  return { ctx, events, open: (change) => ctx.storageDomain.open({ ...SPEC, ...change }) }
}

const getRecords = (domain, table = 'counts') => Object.fromEntries(domain.table(table).entries())
const expectErrorCode = (call, code) => expect(call).rejects.toMatchObject({ code })

test.each([
  [{ name: 'Notes' }, /must match/],
  [{ name: 'a'.repeat(201) }, /200 characters/],
  [{ tables: { 'a-b': domainTable(z.string()) } }, /must match/],
  [{ tables: { a: z.string() } }, /domainTable/],
  [{ version: 1.5 }, /whole number/],
  [{ global: { schema: z.string().nullable(), initial: '' } }, /must not accept null/],
  [{ global: { schema: z.string(), initial: 1 } }, /initial/],
  [{ migrations: { 1: (data) => data } }, /a version before 1/],
])('defineDomain rejects an invalid spec (%#)', (change, message) => {
  expect(() => defineDomain({ ...SPEC, ...change })).toThrow(message)
})

test('nothing is created until a domain opens, and no database for one on json', async () => {
  const root = createTempDirectory()
  const { ctx, open } = await startStorage(root, 'json')
  expect([await ctx.storage.domain.list(), readdirSync(root)]).toEqual([[], []])
  await open()
  expect(readdirSync(root).sort()).toEqual(['.locks', 'notes.json'])
})

describe.each(['json', 'sqlite'])('on %s', (backend) => {
  test('a write reaches the backend, then memory, then listeners', async () => {
    const root = createTempDirectory()
    const { ctx, events, open } = await startStorage(root, backend)
    const domain = await open()
    const counts = domain.table('counts')
    const seen = []
    ctx.on('domain/changed', () => expect.unreachable('a faulty listener'))
    ctx.on('domain/changed', () => void seen.push(counts.get('a')))
    const put = counts.put('a', 1)
    expect([counts.get('a'), domain.global.get()]).toEqual([undefined, { total: 0 }])
    const results = await Promise.all([put, counts.update('a', (n) => n + 1), counts.delete('a'), counts.delete('a')])
    await domain.global.set({ total: 5 })
    expect([results, seen]).toEqual([
      [undefined, 2, true, false],
      [1, 2, undefined, undefined],
    ])
    expect(events.slice(2)).toEqual([
      { domain: 'notes', table: 'counts', key: 'a', operation: 'deleted', external: false },
      { domain: 'notes', table: '', key: '', operation: 'put', value: { total: 5 }, external: false },
    ])
    expect((await (await startStorage(root, backend)).open()).global.get()).toEqual({ total: 5 })
  })

  test('an invalid write changes nothing and does not block later writes', async () => {
    const { events, open } = await startStorage(createTempDirectory(), backend)
    const tables = { any: domainTable(z.unknown()), grows: domainTable(z.string().transform((text) => `${text}!`)) }
    const domain = await open({ tables: { ...SPEC.tables, ...tables } })
    const detail = { table: 'items', key: 'a' }
    await expect(domain.table('items').put('a', { n: '1' })).rejects.toMatchObject({ code: 'invalid-record', detail })
    await expectErrorCode(domain.table('any').put('a', new Date()), 'invalid-record')
    await expectErrorCode(domain.table('any').put('a', undefined), 'invalid-record')
    await expectErrorCode(domain.table('any').put(1, 1), 'invalid-record')
    await expectErrorCode(domain.table('grows').put('a', 'a'), 'invalid-record')
    await expectErrorCode(domain.global.set(null), 'invalid-record')
    await expectErrorCode(
      domain.table('counts').update('a', (n) => n),
      'missing-key',
    )
    expect(() => domain.table('other')).toThrow('has no table "other"')
    await domain.table('counts').put('a', 1)
    expect(events).toHaveLength(1)
  })

  test('callers cannot mutate stored records', async () => {
    const items = (await (await startStorage(createTempDirectory(), backend)).open()).table('items')
    const value = { n: 1 }
    const put = items.put('a', value)
    value.n = 2
    await put
    expect(() => (items.get('a').n = 3)).toThrow(TypeError)
    expect(await items.update('a', (item) => Object.assign(item, { n: item.n + 10 }))).toEqual({ n: 11 })
  })

  test('a domain name is exclusive until its handle closes or fails to open', async () => {
    const { open } = await startStorage(createTempDirectory(), backend)
    const [domain] = await Promise.all([open(), expectErrorCode(open(), 'already-open')])
    const counts = domain.table('counts')
    await Promise.all([
      counts.put('a', 1),
      domain.close(),
      domain.close(),
      expectErrorCode(counts.put('b', 1), 'closed'),
    ])
    expect(() => counts.get('a')).toThrow('closed')
    await expectErrorCode(open({ version: 2 }), 'version-mismatch')
    const strict = open({ tables: { counts: domainTable(z.string()) } })
    await expect(strict).rejects.toMatchObject({ code: 'invalid-record', detail: { table: 'counts', key: 'a' } })
    expect(getRecords(await open())).toEqual({ a: 1 })
  })

  test('a batch is atomic and reads its own writes', async () => {
    const { events, open } = await startStorage(createTempDirectory(), backend)
    const domain = await open()
    const incrementCount = (batch) => {
      batch.table('counts').put('a', (batch.table('counts').get('a') ?? 0) + 1)
      batch.global.set({ total: batch.table('counts').get('a') })
      return batch
    }
    await expectErrorCode(
      domain.batch((batch) => incrementCount(batch).table('items').put('x', {})),
      'invalid-record',
    )
    await expect(domain.batch(async (batch) => incrementCount(batch))).rejects.toThrow('must be synchronous')
    expect([getRecords(domain), events]).toEqual([{}, []])
    const finishedBatch = await domain.batch((batch) => incrementCount(incrementCount(batch)))
    expect([getRecords(domain), domain.global.get(), events.length]).toEqual([{ a: 2 }, { total: 2 }, 2])
    expect(() => incrementCount(finishedBatch)).toThrow('batch has ended')
  })

  test('migrations run in order, once, and a failed one changes nothing', async () => {
    const root = createTempDirectory()
    const [one, two] = [await startStorage(root, backend), await startStorage(root, backend)]
    const old = await one.open()
    await old.table('counts').put('a', 1)
    await old.close()
    const createMigration = (edit) => (data) => ({ ...data, tables: { counts: { a: edit(data.tables.counts.a) } } })
    const openUpgraded = (last, tree = one) =>
      tree.open({ version: 3, migrations: { 1: createMigration((n) => n + 1), ...last } })
    await expectErrorCode(openUpgraded({}), 'version-mismatch')
    await expectErrorCode(openUpgraded({ 2: createMigration(String) }), 'invalid-record')
    await expect(openUpgraded({ 2: () => expect.unreachable('no step') })).rejects.toThrow('no step')
    await expect(openUpgraded({ 2: () => {} })).rejects.toThrow('must return')
    await expect(openUpgraded({ 2: (data) => ({ ...data, tables: { count: data.tables.counts } }) })).rejects.toThrow(
      '"count"',
    )
    expect(await one.ctx.storageDomain.list()).toMatchObject([{ version: 1, records: 1 }])

    const both = await Promise.all([one, two].map((tree) => openUpgraded({ 2: createMigration((n) => n * 10) }, tree)))
    expect(both.map((domain) => getRecords(domain))).toEqual([{ a: 20 }, { a: 20 }])
    await both[0].close()
    await expectErrorCode(one.open({ migrations: { 0: (data) => data } }), 'version-mismatch')
  })

  test('what a plugin writes as the tree unloads is stored', async () => {
    const root = createTempDirectory()
    const { ctx } = await startStorage(root, backend)
    await ctx.inject(['storageDomain'], async (inner) => {
      const domain = await inner.storageDomain.open(SPEC)
      inner.effect(() => () => Promise.all(['a', 'b'].map((key) => domain.table('counts').put(key, 1))))
    })
    await ctx.fiber.dispose()
    expect(getRecords(await (await startStorage(root, backend)).open())).toEqual({ a: 1, b: 1 })
  })

  test('writes through two handles leave both, and their events, equal to a reference Map', async () => {
    const write = fc.tuple(fc.nat(1), fc.constantFrom('a', '', '__proto__', '\udc00'), fc.option(fc.integer()))
    const property = fc.property(fc.array(write), async (writes) => {
      const root = createTempDirectory()
      const trees = [await startStorage(root, backend), await startStorage(root, backend)]
      const domains = await Promise.all(trees.map(({ open }) => open()))
      const model = new Map()
      for (const [writer, key, value] of writes) {
        const counts = domains[writer].table('counts')
        if (value === null) expect(await counts.delete(key)).toBe(model.delete(key))
        else await counts.put(key, value).then(() => model.set(key, value))
      }
      for (const [index, domain] of domains.entries()) {
        await domain.refresh()
        const emittedValues = new Map(trees[index].events.map(({ key, value }) => [key, value]))
        expect(new Map(domain.table('counts').entries())).toEqual(model)
        expect(new Map([...emittedValues].filter(([, value]) => value !== undefined))).toEqual(model)
      }
    })
    await fc.assert(property, { seed: 7, numRuns: 12 })
  })

  test('a changed route is rejected with a hint until the data is moved', async () => {
    const [root, other] = [createTempDirectory(), backend === 'json' ? 'sqlite' : 'json']
    const running = await (await startStorage(root, backend)).open()
    await running.table('counts').put('__proto__', 1)
    await running.global.set({ total: 1 })
    const { ctx, open } = await startStorage(root, other)
    await expect(open()).rejects.toThrow(`dsh storage move notes ${other}`)
    expect(await ctx.storageDomain.move('notes', other)).toBe(backend)
    expect(await ctx.storageDomain.move('notes', other)).toBeUndefined()
    await expectErrorCode(running.table('counts').put('late', 1), 'closed')
    const moved = await open()
    expect([[...moved.table('counts').entries()], moved.global.get()]).toEqual([[['__proto__', 1]], { total: 1 }])
    expect(await ctx.storageDomain.list()).toMatchObject([{ name: 'notes', backend: other, route: other, records: 2 }])
  })
})

test('a move with replace overwrites the target and includes a concurrent write', async () => {
  const { ctx, open } = await startStorage(createTempDirectory(), 'json')
  const counts = (await open()).table('counts')
  await counts.put('a', 1)
  const { catalog } = ctx.storage.backend.get('sqlite').kv
  const { rewrite } = catalog
  await rewrite('notes', () => ({ version: 1, tables: { counts: { other: 1 } }, global: null }))
  await expect(ctx.storageDomain.move('notes', 'sqlite')).rejects.toThrow('different data on json and sqlite')
  vi.spyOn(catalog, 'rewrite').mockImplementationOnce((...args) => counts.put('b', 2).then(() => rewrite(...args)))
  await ctx.storageDomain.move('notes', 'sqlite', { replace: true })
  let stored
  await rewrite('notes', (unit) => (stored = unit))
  expect(stored.tables.counts).toEqual({ a: 1, b: 2 })
})

test('concurrent moves in opposite directions preserve the data', async () => {
  const root = createTempDirectory()
  const trees = [await startStorage(root, 'json'), await startStorage(root, 'sqlite')]
  const { backend } = trees[0].ctx.storage
  const unit = { version: 1, tables: { counts: { a: 1 } }, global: null }
  for (const name of backend.names()) await backend.get(name).kv.catalog.rewrite('notes', () => unit)
  await Promise.all(trees.map(({ ctx }) => ctx.storageDomain.move('notes', ctx.storageDomain.getRoute('notes'))))
  expect(await trees[0].ctx.storageDomain.list()).toContainEqual(expect.objectContaining({ records: 1 }))
})

test('an invalid manual edit blocks writes until a valid edit is loaded', async () => {
  const root = createTempDirectory()
  const { events, open } = await startStorage(root, 'json')
  const counts = (await open()).table('counts')
  await counts.put('a', 1)
  const file = join(root, 'notes.json')
  const text = readFileSync(file, 'utf8')
  writeFileSync(file, text.replace('"a": 1', '"a": "one"'))
  await expectErrorCode(counts.put('b', 1), 'invalid-record')
  expect(counts.get('a')).toBe(1)
  writeFileSync(file, text.replace('"a": 1', '"a": 2'))
  await waitUntil(() => expect(events.at(-1)).toMatchObject({ key: 'a', value: 2, external: true }))
})

test('a minimal backend supports single writes and rejects the rest with facet-unsupported', async () => {
  const { ctx, open } = await startStorage(createTempDirectory(), 'plain')
  await expectErrorCode(open(), 'backend-not-found')
  const remove = ctx.storage.backend.register('plain', { close: async () => {} })
  await expectErrorCode(open(), 'facet-unsupported')
  await remove()

  const calls = []
  const createRecorder =
    (method) =>
    async (...args) =>
      void calls.push([method, ...args])
  const unit = {
    putRecord: createRecorder('put'),
    deleteRecord: createRecorder('delete'),
    setGlobal: createRecorder('global'),
    close: createRecorder('close'),
  }
  unit.loadAll = async () => ({ tables: { counts: { a: 1 }, items: {} }, global: null })
  ctx.storage.backend.register('plain', { kv: { open: async () => unit }, close: async () => {} })
  const domain = await open()
  await domain.table('counts').update('a', (n) => n + 1)
  await expectErrorCode(
    domain.batch((batch) => ['a', 'b'].map((key) => batch.table('counts').put(key, 0))),
    'facet-unsupported',
  )
  unit.putRecord = () => Promise.reject(new Error('disk full'))
  await expect(domain.table('counts').put('a', 9)).rejects.toThrow('disk full')
  expect(getRecords(domain)).toEqual({ a: 2 })
  await Promise.all([domain.table('counts').delete('a'), domain.global.set({ total: 1 }), domain.close()])
  expect(calls).toEqual([['put', 'counts', 'a', 2], ['delete', 'counts', 'a'], ['global', { total: 1 }], ['close']])
})
