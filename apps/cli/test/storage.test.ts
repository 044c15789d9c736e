import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Machine, writeFiles } from '@dsh/testkit'
import { expect, test } from 'vitest'

const NOTES = JSON.stringify({ unit: { name: 'notes', version: 1 }, global: null, tables: { items: { a: 1 } } })

const PLUGIN = `export const inject = ['storageDomain']
export async function apply(ctx) {
  const valueSchema = { safeParse: (data) => ({ success: true, data }) }
  const domain = await ctx.storageDomain.open({ name: 'notes', version: 1, tables: { items: { valueSchema } } })
  console.error('a is', domain.table('items').get('a'))
  ctx.effect(() => () => domain.close())
}`

function createNotesEnvironment() {
  const testEnvironment = new Machine({ 'notes.mjs': PLUGIN, 'p.yml': '- insert: [{ id: notes, name: ./notes.mjs }]' })
  writeFiles(testEnvironment.dshHome, { 'storages/notes.json': NOTES })
  return testEnvironment
}

test('listing an empty home creates nothing', async () => {
  const testEnvironment = new Machine()
  expect(await testEnvironment.dsh(['storage'])).toMatchObject({ code: 0, stdout: 'Nothing is stored.\n' })
  expect(existsSync(join(testEnvironment.dshHome, 'storages'))).toBe(false)
})

test('a moved domain fails to open until the printed patch is applied', async () => {
  const testEnvironment = createNotesEnvironment()
  const { stdout } = await testEnvironment.dsh(['storage', 'move', 'notes', 'sqlite'])
  expect(stdout).toContain('Moved notes from json to sqlite.')
  expect(stdout).toContain('session_projcache: sqlite')
  expect((await testEnvironment.dsh(['storage', 'list'])).stdout).toMatch(/notes +sqlite \(routed to json\) +1 +1 /)
  const rejectedRun = await testEnvironment.dsh(['storage', '--patch', 'p.yml'])
  expect(rejectedRun.code).toBe(2)
  expect(rejectedRun.stderr).toMatch(/dsh storage move notes json[^]*--safe-mode/)

  writeFiles(testEnvironment.dshHome, { 'cordis.patch.yml': stdout.slice(stdout.indexOf('- id')) })
  const listed = await testEnvironment.dsh(['storage', '--patch', 'p.yml', 'list', '--json'])
  expect(listed.stderr).toBe('a is 1\n')
  expect(JSON.parse(listed.stdout)).toMatchObject([{ name: 'notes', backend: 'sqlite', route: 'sqlite', records: 1 }])
})

test('a corrupt file is listed with its error, along with the other domains', async () => {
  const testEnvironment = createNotesEnvironment()
  writeFiles(testEnvironment.dshHome, { 'storages/broken.json': '{' })
  expect((await testEnvironment.dsh(['storage'])).stdout).toMatch(/broken .*is not JSON.*\nnotes +json +1 +1 /)
})

test.each([
  ['move notes', 'takes a domain and a backend'],
  ['move notes redis', 'Known backends: json, sqlite'],
  ['move nots sqlite', 'No domain "nots"'],
  ['move ../notes sqlite', 'must match'],
  ['list --jsn', "Unknown option '--jsn'"],
])('dsh storage %s is rejected', async (line, message) => {
  const run = await createNotesEnvironment().dsh(['storage', ...line.split(' ')])
  expect(run).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) })
})
