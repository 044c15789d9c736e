import assert from 'node:assert/strict'
import type { KvCatalog, KvDescriptor, KvFacet, KvChangeSet, KvShared, KvUnit, StorageBackend } from './backend.ts'

/** Returns a new backend for the same, initially empty store on each call. The test case closes them. */
export type Connect = () => StorageBackend | Promise<StorageBackend>

export interface ContractCase {
  name: string
  run: (connect: Connect) => Promise<void>
}

const UNIT: KvDescriptor = { name: 'contract_unit', version: 3, tables: ['alpha', 'beta'], hasGlobal: true }
const EMPTY = { tables: { alpha: {}, beta: {} }, global: null }
const KEYS = [
  '',
  '__proto__',
  'constructor',
  '../../x',
  `'; DROP TABLE units; --`,
  'a\0b',
  '\ud800',
  '\ud801',
  '键',
  '1',
  '01',
]

/** What every backend must pass. The cases throw on failure, so any test runner can run them. */
export const kvContract: readonly ContractCase[] = [
  defineCase('a new unit is empty', async ({ openUnit }) => {
    await assertSnapshot(await openUnit(), EMPTY)
  }),

  defineCase('records and the global value persist after the backend closes', async ({ openUnit, closeBackends }) => {
    const unit = await openUnit()
    const value = { text: '文\0\ud800', list: [1.5, null, true], nested: {} }
    await Promise.all([unit.putRecord('alpha', 'a', value), unit.putRecord('beta', 'a', null), unit.setGlobal(0)])
    await closeBackends()
    await assertSnapshot(await openUnit(), { tables: { alpha: { a: value }, beta: { a: null } }, global: 0 })
  }),

  defineCase('a put overwrites, and a delete is idempotent', async ({ openUnit }) => {
    const unit = await openUnit()
    for (const key of ['a', 'b']) for (const value of [1, 2]) await unit.putRecord('alpha', key, value)
    await unit.deleteRecord('alpha', 'b')
    await unit.deleteRecord('alpha', 'b')
    await assertSnapshot(unit, { ...EMPTY, tables: { alpha: { a: 2 }, beta: {} } })
  }),

  defineCase('a key is any string', async ({ openUnit, closeBackends }) => {
    const unit = await openUnit()
    for (const key of KEYS) await unit.putRecord('alpha', key, { key })
    await closeBackends()
    const reopened = await openUnit()
    await assertSnapshot(reopened, {
      ...EMPTY,
      tables: { alpha: Object.fromEntries(KEYS.map((key) => [key, { key }])), beta: {} },
    })
    for (const key of KEYS) await reopened.deleteRecord('alpha', key)
    await assertSnapshot(reopened, EMPTY)
  }),

  defineCase('units and tables with similar names do not collide', async ({ openUnit }) => {
    const one = await openUnit({ name: 'a_b', tables: ['c', 'constructor'] })
    const two = await openUnit({ name: 'a', tables: ['b_c'] })
    await one.putRecord('constructor', 'key', 0)
    await one.putRecord('c', 'key', 1)
    await two.putRecord('b_c', 'key', 2)
    await assertSnapshot(one, { tables: { c: { key: 1 }, constructor: { key: 0 } }, global: null })
    await assertSnapshot(two, { tables: { b_c: { key: 2 } }, global: null })
  }),

  defineCase('another version is rejected, and the data is unchanged', async ({ openUnit, closeBackends }) => {
    await (await openUnit()).setGlobal('kept')
    await closeBackends()
    for (const version of [2, 4]) await assertErrorCode(openUnit({ version }), 'version-mismatch')
    await assertSnapshot(await openUnit(), { ...EMPTY, global: 'kept' })
  }),

  defineCase('invalid input is rejected and stores nothing', async ({ openUnit }) => {
    for (const change of [{ name: '../up' }, { name: 'Upper' }, { tables: ['a"b'] }, { version: -1 }, { version: 0.5 }])
      await assertErrorCode(openUnit(change), 'malformed-medium')
    const unit = await openUnit({ hasGlobal: false })
    await assertErrorCode(unit.putRecord('gamma', 'a', 1), 'malformed-medium')
    await assertErrorCode(unit.deleteRecord('gamma', 'a'), 'malformed-medium')
    await assertErrorCode(unit.setGlobal(1), 'malformed-medium')
    for (const value of [undefined, NaN, 1n, new Map()])
      await assertErrorCode(unit.putRecord('alpha', 'a', value), 'malformed-medium')
    await assertSnapshot(unit, EMPTY)
  }),

  defineCase(
    'close waits for pending writes, rejects later calls and is idempotent',
    async ({ openUnit, connectFacet, closeBackends }) => {
      const kv = await connectFacet()
      const unit = await kv.open(UNIT)
      await Promise.all([unit.setGlobal('last'), unit.close(), unit.close()])
      await assertErrorCode(unit.loadAll(), 'closed')
      await assertErrorCode(unit.putRecord('alpha', 'a', 1), 'closed')
      await assertErrorCode(unit.deleteRecord('alpha', 'a'), 'closed')
      await assertErrorCode(unit.setGlobal(1), 'closed')
      const unclosedUnit = await kv.open(UNIT)
      await closeBackends()
      await assertErrorCode(unclosedUnit.loadAll(), 'closed')
      await assertErrorCode(kv.open(UNIT), 'closed')
      await assertSnapshot(await openUnit(), { ...EMPTY, global: 'last' })
    },
  ),
]

/** What a backend with `unit.shared` and `kv.catalog` must pass as well. */
export const sharedKvContract: readonly ContractCase[] = [
  defineCase('a transaction stores all of its changes or none', async ({ openUnit }) => {
    const unit = await openUnit()
    const createChange = (table: string) => ({ table, key: 'a', value: 1 })
    await assertErrorCode(
      requireShared(unit).transact(() => [createChange('alpha'), createChange('gamma')]),
      'malformed-medium',
    )
    await assert.rejects(
      requireShared(unit).transact(() => assert.fail('no plan')),
      /no plan/,
    )
    await assertSnapshot(unit, EMPTY)
    await requireShared(unit).transact(() => [createChange('alpha'), createChange('beta')])
    await assertSnapshot(unit, { ...EMPTY, tables: { alpha: { a: 1 }, beta: { a: 1 } } })
  }),

  defineCase('a transaction receives external changes until one succeeds', async ({ openUnit }) => {
    const [one, two] = [await openUnit(), await openUnit()]
    await one.putRecord('alpha', 'old', 1)
    await two.loadAll()
    await one.deleteRecord('alpha', 'old')
    await one.putRecord('beta', 'new', 2)
    await assert.rejects(requireShared(two).transact(() => assert.fail('no plan')))
    const { changes, complete } = await readChangeSet(two)
    assert.equal(changes.find(({ key }) => key === 'new')?.value, 2)
    const old = changes.find(({ key }) => key === 'old')
    assert.ok(old ? old.value === undefined : complete)
    assert.deepEqual(await readChangeSet(two), { changes: [], complete: false })
  }),

  defineCase('writers through two backends lose nothing', async ({ openUnit }) => {
    const units = [await openUnit(), await openUnit()]
    const keys = Array.from({ length: 10 }, (_, index) => `k${index}`)
    await Promise.all(keys.map((key, index) => units[index % 2]!.putRecord('alpha', key, 0)))
    await assertSnapshot(units[0]!, {
      ...EMPTY,
      tables: { alpha: Object.fromEntries(keys.map((key) => [key, 0])), beta: {} },
    })
  }),

  defineCase('a watcher is notified of an external write', async ({ openUnit }) => {
    const [one, two] = [await openUnit(), await openUnit()]
    let timer: NodeJS.Timeout | undefined
    const notified = new Promise<void>((resolve, reject) => {
      requireShared(two).watch(resolve)
      timer = setTimeout(reject, 20_000, new Error('the watcher was not called'))
    })
    await Promise.all([notified, one.setGlobal(1)]).finally(() => clearTimeout(timer))
  }),

  defineCase('the catalog lists, replaces and removes entire units', async ({ openUnit, connectCatalog }) => {
    const units = await connectCatalog()
    assert.deepEqual([await units.names(), await units.describe(UNIT.name)], [[], undefined])
    const unit = await openUnit()
    await unit.putRecord('alpha', '__proto__', 1)
    await assert.rejects(
      units.rewrite(UNIT.name, () => assert.fail('no edit')),
      /no edit/,
    )
    await units.rewrite(UNIT.name, (stored) => ({ version: 4, tables: { beta: stored!.tables.alpha! }, global: 2 }))
    const { version, records } = (await units.describe(UNIT.name))!
    assert.deepEqual([await units.names(), version, records], [[UNIT.name], 4, 2])
    await assertErrorCode(unit.setGlobal(1), 'version-mismatch')

    const next = await openUnit({ version: 4 })
    await assertSnapshot(next, { tables: { alpha: {}, beta: { ['__proto__']: 1 } }, global: 2 })
    await units.rewrite(UNIT.name, () => undefined)
    await assertErrorCode(next.setGlobal(1), 'closed')
    assert.deepEqual(await units.names(), [])
  }),
]

interface CaseContext {
  /** `connectFacet`, `connectCatalog` and `openUnit` each create a new backend. */
  connectFacet: () => Promise<KvFacet>
  connectCatalog: () => Promise<KvCatalog>
  openUnit: (change?: Partial<KvDescriptor>) => Promise<KvUnit>
  closeBackends: () => Promise<unknown>
}

function defineCase(name: string, body: (context: CaseContext) => Promise<void>): ContractCase {
  async function runCase(connect: Connect): Promise<void> {
    const backends: StorageBackend[] = []
    const closeBackends = () => Promise.all(backends.map((backend) => backend.close()))
    async function connectFacet(): Promise<KvFacet> {
      const backend = await connect()
      backends.push(backend)
      return backend.kv ?? assert.fail('the backend has no kv facet')
    }
    const connectCatalog = async () => (await connectFacet()).catalog ?? assert.fail('the kv facet has no catalog')
    const openUnit: CaseContext['openUnit'] = async (change) => (await connectFacet()).open({ ...UNIT, ...change })
    await body({ connectFacet, connectCatalog, openUnit, closeBackends }).finally(closeBackends)
  }
  return { name, run: runCase }
}

const assertErrorCode = (call: Promise<unknown>, code: string): Promise<void> => assert.rejects(call, { code })
const requireShared = (unit: KvUnit): KvShared => unit.shared ?? assert.fail('the unit is not shared')

/** Compares after a JSON round trip, to ignore prototypes. */
async function assertSnapshot(unit: KvUnit, expected: unknown): Promise<void> {
  const { tables, global } = await unit.loadAll()
  assert.deepEqual(JSON.parse(JSON.stringify({ tables, global })), expected)
}

async function readChangeSet(unit: KvUnit): Promise<KvChangeSet> {
  let received!: KvChangeSet
  await requireShared(unit).transact((changeSet) => {
    received = changeSet
    return []
  })
  return received
}
