import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createJsonBackend } from '@dsh/storage-json'
import { kvContract, sharedKvContract } from '@dsh/storage/contract'
import { createTempDirectory } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'

for (const { name, run } of [...kvContract, ...sharedKvContract]) {
  test(name, async () => {
    const root = createTempDirectory()
    await expect(run(() => createJsonBackend({ root }))).resolves.toBeUndefined()
  })
}

const DOCUMENT = { unit: { name: 'notes', version: 1 }, global: null, tables: { items: { a: 'é' } } }
const TEXT = `${JSON.stringify(DOCUMENT, null, 2)}\n`

function openUnit(root) {
  const backend = createJsonBackend({ root })
  onTestFinished(() => backend.close())
  return backend.kv.open({ name: 'notes', version: 1, tables: ['items'], hasGlobal: false })
}

test('a unit is one readable, private file', async () => {
  const root = join(createTempDirectory(), 'storages')
  await (await openUnit(root)).putRecord('items', 'a', 'é')
  const file = join(root, 'notes.json')
  expect(readFileSync(file, 'utf8')).toBe(TEXT)
  expect([root, file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600])
})

test('a rejected write is not included in the next write', async () => {
  const root = createTempDirectory({ 'notes.json': TEXT })
  const [unit, file] = [await openUnit(root), join(root, 'notes.json')]
  renameSync(file, `${file}.away`)
  mkdirSync(file)
  await expect(unit.putRecord('items', 'refused', 1)).rejects.toThrow('EISDIR')
  rmSync(file, { recursive: true })
  renameSync(`${file}.away`, file)
  await unit.putRecord('items', 'b', 2)
  expect((await unit.loadAll()).tables.items).toEqual({ a: 'é', b: 2 })
})

test('a manual edit with a BOM, CRLF and an undeclared table is preserved', async () => {
  const root = createTempDirectory({ 'notes.json': TEXT })
  const [unit, file] = [await openUnit(root), join(root, 'notes.json')]
  writeFileSync(file, `\ufeff${TEXT.replace('"items"', '"old": { "x": 1 }, "items"').replaceAll('\n', '\r\n')}`)
  await unit.putRecord('items', 'b', 2)
  expect(JSON.parse(readFileSync(file, 'utf8')).tables).toEqual({ old: { x: 1 }, items: { a: 'é', b: 2 } })
})

test.each([
  [TEXT.replace('"é"', '"é",'), /line 10 is not JSON/],
  ['', /not JSON/],
  [Buffer.from(TEXT, 'latin1'), /UTF-8/],
  ['[]', /must contain an object/],
  [TEXT.replace('"tables"', '"table"'), /unknown field "table"/],
  [TEXT.replace('notes', 'other'), /unit.name must be "notes"/],
  [TEXT.replace(': 1', ': "1"'), /whole number/],
  [JSON.stringify({ ...DOCUMENT, tables: { items: [] } }), /must be an object/],
])('a corrupt file is rejected with its cause and not modified (%#)', async (content, message) => {
  const root = createTempDirectory({ 'notes.json': content })
  await expect(openUnit(root)).rejects.toMatchObject({
    code: 'malformed-medium',
    message: expect.stringMatching(message),
  })
  expect(readFileSync(join(root, 'notes.json'))).toEqual(Buffer.from(content))
})
