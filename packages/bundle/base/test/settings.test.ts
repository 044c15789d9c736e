import { writeFileSync } from 'node:fs'
import Schema from 'schemastery'
import { waitUntil } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { recordEvents, startHost } from './host.ts'

const Mine = Schema.object({
  size: Schema.natural().default(1),
  tone: Schema.union(['plain', 'warm']).default('plain'),
  token: Schema.string().role('secret'),
  hosts: Schema.array(Schema.object({ url: Schema.string(), key: Schema.string().role('secret') })),
  names: Schema.dict(Schema.string()),
})

test('a schemastery schema applies defaults, and rejects invalid values', async () => {
  const { root, mountPlugin } = await startHost({
    home: { 'settings.yaml': 'mine: { names: { b: B } }\nbad: { size: x }' },
  })
  const { ctx, unloadPlugin } = await mountPlugin(['settings'])
  const scope = ctx.settings.register('mine', Mine, { base: { size: 2, names: { a: 'A' } }, applies: 'restart' })
  await scope.update({ names: {} })
  expect(scope.get()).toEqual({ size: 2, tone: 'plain', hosts: [], names: { a: 'A', b: 'B' } })
  await expect(scope.update({ tone: 'cold' })).rejects.toThrow('mine.tone')
  expect(() => ctx.settings.register('bad', Mine)).toThrow(/settings.yaml:\d+: bad.size/)
  await unloadPlugin()
  expect(root.settings.get('mine')).toBeUndefined()
})

test('writes are emitted to every listener, and a stale revision is rejected', async () => {
  const { ctx } = await (await startHost()).mountPlugin(['settings'])
  const scope = ctx.settings.register('mine', Schema.object({ size: Schema.natural().default(1) }))
  scope.watch(() => JSON.parse('a fault'))
  const receivedEvents = recordEvents(ctx, 'settings/updated', 'settings/document-updated')
  await ctx.settings.replace('mine', { size: 1 }, 0)
  await ctx.settings.mutate('mine', [{ op: 'set', path: ['size'], value: 3 }], 1)
  await expect(ctx.settings.update('mine', { size: 4 }, 1)).rejects.toMatchObject({
    code: 'SETTINGS_CONFLICT',
    expected: 1,
    actual: 2,
  })
  expect(receivedEvents).toEqual([
    ['settings/document-updated', 'mine', 1],
    ['settings/document-updated', 'mine', 2],
    ['settings/updated', 'mine', { size: 3 }, { size: 1 }, 'update'],
  ])
})

test('describe can redact secrets in every layer', async () => {
  const { ctx } = await (await startHost()).mountPlugin(['settings'])
  const scope = ctx.settings.register('mine', Mine, { base: { hosts: [{ key: 'hush-1' }] } })
  await scope.update({ hosts: [{ url: 'a', key: 'hush-2' }] })
  const described = ctx.settings.describe({ redactSecrets: true }).find(({ ns }) => ns === 'mine')
  expect(JSON.stringify(described)).not.toContain('hush')
  expect(described).toMatchObject({ user: { hosts: [{ url: 'a' }] }, revision: 1, applies: 'live' })
  expect(described.secrets).toEqual([
    { path: ['token'], set: false },
    { path: ['hosts', '0', 'key'], set: true },
  ])
  expect(scope.get().hosts[0].key).toBe('hush-2')
})

test('an external edit takes effect, and an invalid edit keeps the last valid value', async () => {
  const { root, settingsFile, warnings } = await startHost()
  const scope = root.settings.register('mine', Mine)
  const receivedEvents = recordEvents(root, 'settings/updated')
  writeFileSync(settingsFile, 'mine: { size: 5 }')
  await waitUntil(() =>
    expect(receivedEvents).toMatchObject([['settings/updated', 'mine', { size: 5 }, { size: 1 }, 'provider']]),
  )
  writeFileSync(settingsFile, 'mine: { size: ')
  await waitUntil(() => expect(warnings[0]).toMatch(/settings.yaml:1: invalid YAML/))
  expect(scope.get().size).toBe(5)
})

test('sections that were invalid at startup apply once they are corrected', async () => {
  const home = { 'settings.yaml': 'permissions: { mode: odd }\nagent-default-model: { model: 1 }' }
  const { root, settingsFile } = await startHost({ home })
  expect(root.sandboxPolicy.of().mode).toBe('read-only')
  writeFileSync(settingsFile, 'agent-default-model: { model: mended }')
  await waitUntil(() => expect(root.agentDefaultModel.currentSelection().model).toBe('mended'))
  expect(root.sandboxPolicy.of().mode).toBe('workspace-write')
})
