import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { openSqlite } from '@dsh/files'
import { createSqliteBackend } from '@dsh/storage-sqlite'
import { kvContract, sharedKvContract } from '@dsh/storage/contract'
import { createTempDirectory } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'

for (const journalMode of ['wal', 'delete']) {
  for (const { name, run } of [...kvContract, ...sharedKvContract]) {
    test(`${journalMode}: ${name}`, async () => {
      const path = join(createTempDirectory(), 'a.sqlite')
      await expect(run(() => createSqliteBackend({ path, journalMode }))).resolves.toBeUndefined()
    })
  }
}

function openUnit(path) {
  const backend = createSqliteBackend({ path })
  onTestFinished(() => backend.close())
  return backend.kv.open({ name: 'notes', version: 1, tables: ['items'], hasGlobal: false })
}

async function openDatabase(path) {
  const database = await openSqlite(path)
  onTestFinished(() => database.close())
  return database
}

async function readChangeSet(unit) {
  let received
  await unit.shared.transact((changeSet) => ((received = changeSet), []))
  return received
}

test('a record is a row of u_<unit>_<table>, in private files', async () => {
  const root = join(createTempDirectory(), 'storages')
  await (await openUnit(join(root, 'a.sqlite'))).putRecord('items', 'a', { n: 1 })
  const database = await openDatabase(join(root, 'a.sqlite'))
  expect(database.prepare('SELECT * FROM u_notes_items').all()).toEqual([{ key: 'a', value: '{"n":1}' }])
  expect(database.pragma('user_version', { simple: true })).toBe(1)
  const modes = ['.', ...readdirSync(root)].map((name) => statSync(join(root, name)).mode & 0o777)
  expect(modes).toEqual([0o700, 0o600, 0o600, 0o600])
})

test(':memory: works without a file', async () => {
  const unit = await openUnit(':memory:')
  await unit.putRecord('items', 'a', 1)
  expect((await unit.loadAll()).tables).toEqual({ items: { a: 1 } })
})

test.each([
  ['PRAGMA user_version = 2', 'version-mismatch', 2],
  ['CREATE TABLE theirs (a)', 'malformed-medium', 0],
])('a database created by "%s" is rejected and keeps its user_version', async (sql, code, version) => {
  const path = join(createTempDirectory(), 'a.sqlite')
  const database = (await openDatabase(path)).exec(sql)
  await expect(openUnit(path)).rejects.toMatchObject({ code })
  expect(database.pragma('user_version', { simple: true })).toBe(version)
})

test('a corrupt file or row is rejected as malformed', async () => {
  const root = createTempDirectory({ 'text.sqlite': 'not a database '.repeat(20) })
  await expect(openUnit(join(root, 'text.sqlite'))).rejects.toMatchObject({ code: 'malformed-medium' })
  const unit = await openUnit(join(root, 'a.sqlite'))
  ;(await openDatabase(join(root, 'a.sqlite'))).exec(`INSERT INTO u_notes_items VALUES ('a', '{')`)
  await expect(unit.loadAll()).rejects.toThrow('items["a"] of "notes" is not JSON')
})

test('a write waits for another connection without blocking the event loop', async () => {
  const path = join(createTempDirectory(), 'a.sqlite')
  const [unit, database] = [await openUnit(path), await openDatabase(path)]
  database.exec('BEGIN IMMEDIATE')
  setTimeout(() => database.exec('COMMIT'), 20)
  await unit.putRecord('items', 'a', 1)
  expect((await unit.loadAll()).tables.items).toEqual({ a: 1 })
})

test('a refresh reads only changed records from a bounded change log', async () => {
  const path = join(createTempDirectory(), 'a.sqlite')
  const [one, two] = [await openUnit(path), await openUnit(path)]
  await one.shared.transact(() =>
    Array.from({ length: 10_001 }, (_, n) => ({ table: 'items', key: `k${n}`, value: n })),
  )
  const fullChangeSet = await readChangeSet(two)
  expect([fullChangeSet.complete, fullChangeSet.changes.length]).toEqual([true, 10_001])
  await one.putRecord('items', 'k5', 'new')
  expect(await readChangeSet(two)).toEqual({ complete: false, changes: [{ table: 'items', key: 'k5', value: 'new' }] })
  expect((await openDatabase(path)).prepare('SELECT count(*) FROM changes').pluck().get()).toBe(10_000)
})
