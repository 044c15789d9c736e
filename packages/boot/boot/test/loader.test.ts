import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createTempDirectory } from '@dsh/testkit'
import { Service } from 'cordis'
import { expect, onTestFinished, test } from 'vitest'
import * as z from 'zod'
import { boot, composeProfile } from '../src/index.ts'

class Store extends Service {
  static Config = z.strictObject({ size: z.number().default(1) }).prefault({})
  constructor(ctx, config) {
    super(ctx, 'store')
    this.size = config.size
  }
}
const PLUGINS = {
  store: { default: Store },
  cache: { inject: ['store'], apply: (ctx) => void ctx.provide('cache', {}) },
  app: { inject: ['cache'], apply() {} },
  broken: { apply: () => Promise.reject(new Error('boom', { cause: new Error('deeper') })) },
  library: { value: 1 },
}
const BASE = [{ insert: ['app', 'cache', 'store'].map((id) => ({ id, name: id })) }]

async function bootTree(patch, plugins = {}, signal) {
  const home = createTempDirectory({ 'a.yml': patch })
  const [logs, receivedConfigs] = [[], []]
  const log = (text) => logs.push(text)
  const bundles = { '@dsh/base': [{ file: 'base.yml', value: BASE }], '@dsh/headless': [] }
  const rows = await composeProfile({ home, profile: 'headless', bundles, patches: [join(home, 'a.yml')], warn: log })
  const allPlugins = { ...PLUGINS, probe: { apply: (_, config) => void receivedConfigs.push(config) }, ...plugins }
  const modules = Object.fromEntries(Object.entries(allPlugins).map(([name, module]) => [name, async () => module]))
  const tree = await boot({ rows, modules, launch: { home, profile: 'headless' }, log, signal })
  onTestFinished(() => tree.dispose())
  return { ...tree, home, logs, receivedConfigs }
}

test("expressions run once the row's services exist, and again when it restarts", async () => {
  const { ctx, receivedConfigs, home } = await bootTree(`
- insert:
  - id: probe
    name: probe
    inject: [store]
    config: [!!js ctx.store.size, !!js dshHomePath('x')]`)
  await ctx.loader.unload('store')
  await ctx.plugin(Store, { size: 7 })
  await ctx.loader.rows.at(-1).fiber.await()
  expect(receivedConfigs).toEqual([
    [1, join(home, 'x')],
    [7, join(home, 'x')],
  ])
})

test('rows inherit isolate labels and disabled from their group', async () => {
  const { ctx, receivedConfigs } = await bootTree(`
- insert:
  - { id: own, group: true, isolate: { store: mine }, config: [{ id: second, name: store, config: { size: 2 } }] }
  - { id: probe, name: probe, isolate: { store: mine }, inject: [store], config: !!js ctx.store.size }
  - { id: unused, group: true, disabled: !!js process.pid > 0, config: [{ id: never, name: missing }] }`)
  expect([ctx.store.size, receivedConfigs]).toEqual([1, [2]])
})

test('a failed optional row is reported once and does not stop other rows', async () => {
  const { ctx, logs } = await bootTree(`
- insert:
  - { id: a, name: broken, optional: true }
  - { id: b, name: no-such-module, optional: true }
  - { id: c, name: probe, inject: [nothing], optional: true }`)
  expect(ctx.get('cache')).toBeDefined()
  expect(logs).toEqual(
    [/a.yml:3: row "a".*boom: deeper/, /row "b"/, /row "c"/].map((text) => expect.stringMatching(text)),
  )
})

test.each([
  ['- id: store\n  config:\n    sise: 2', /a.yml:3: row "store": unknown config key "sise"\n.*"size"/],
  ['- id: store\n  config:\n    size: big', /a.yml:3: row "store": config.size: .*number/],
  ['- id: store\n  config:\n    size: !!js nothing.here', /a.yml:3: .*nothing is not defined/],
  ['- id: store\n  disabled: !!js 1 +', /a.yml:2: .*expression/],
  ['- id: store\n  disabled: true', /a.yml:2: row "store": it is disabled.*"cache" needs/],
  ['- id: store\n  inject: [nope]', /a.yml:2: row "store": it needs the service "nope"/],
  ['- id: store\n  inject: [cache]', /a.yml:2: .*wait for each other/],
  ['- insert: [{ id: x, name: ./missing.mjs }]', /a.yml:1: .*cannot find .*missing.mjs/],
  ['- insert: [{ id: x, name: library }]', /not a plugin/],
  ['- insert: [{ id: x, name: broken }]', /a.yml:1: row "x".*boom/],
])('%j is rejected with only its root cause', async (patch, message) => {
  const error = await bootTree(patch).catch((thrown) => thrown)
  expect(error).toMatchObject({ exitCode: 2, message: expect.stringMatching(message) })
  expect(error.message.split('\n')).toHaveLength(2)
})

test('a failed startup unloads the started rows', async () => {
  let effectCount = 0
  const holder = { apply: (ctx) => void ctx.effect(() => (effectCount++, () => (effectCount += 10))) }
  await expect(bootTree('- insert: [{ id: a, name: holder }, { id: b, name: broken }]', { holder })).rejects.toThrow(
    'boom',
  )
  expect(effectCount).toBe(11)
})

test('a plugin that is aborted during initialization disposes its effects', async () => {
  const controller = new AbortController()
  let closed = false
  const apply = async (ctx) => {
    controller.abort(new Error('stop'))
    await sleep(20)
    ctx.effect(() => () => (closed = true))
  }
  await expect(bootTree('- insert: [{ id: a, name: slow }]', { slow: { apply } }, controller.signal)).rejects.toThrow(
    'stop',
  )
  expect(closed).toBe(true)
})
