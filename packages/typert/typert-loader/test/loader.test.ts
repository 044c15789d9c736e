import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { boot, composeProfile } from '@dsh/boot'
import { createTempDirectory, waitUntil } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'

const createContribution = (namespace) => ({
  package: namespace,
  face: 'host',
  invocations: [
    { id: namespace, service: namespace, namespace, method: 'get', invocation: { kind: 'direct' }, parameters: [] },
  ],
})
const TYPERT = createContribution('shipped')
const loadEmptyPlugin = async () => ({ apply() {} })
const MODULES = {
  typert: () => import('@dsh/typert-registry'),
  'typert-gateway': () => import('@dsh/typert-registry/gateway'),
  'typert-loader': () => import('@dsh/typert-loader'),
  '@dsh/a': loadEmptyPlugin,
  '@dsh/a/second': loadEmptyPlugin,
  '@dsh/a/typert': async () => ({ TYPERT }),
  '@dsh/plain': loadEmptyPlugin,
}

function createPackageFiles(dir, name, typert = `export const TYPERT = ${JSON.stringify(createContribution(name))}`) {
  const exports = { '.': './lib/index.js', './typert': { import: './typert.js' } }
  return {
    [`${dir}/package.json`]: JSON.stringify({ name, type: 'module', exports }),
    [`${dir}/lib/index.js`]: 'export function apply() {}',
    ...(typert && { [`${dir}/typert.js`]: typert }),
  }
}

async function startLoader(rows, files = {}, modules = {}) {
  const insert = [...['typert', 'typert-gateway', 'typert-loader'].map((id) => ({ id, name: id })), ...rows]
  const home = createTempDirectory({ 'a.yml': JSON.stringify([{ insert }]), ...files })
  const logs = []
  const recordLog = (text) => logs.push(text)
  const bundles = { '@dsh/base': [], '@dsh/headless': [] }
  const tree = await boot({
    rows: await composeProfile({ home, profile: 'headless', bundles, patches: [join(home, 'a.yml')], warn: recordLog }),
    modules: { ...MODULES, ...modules },
    launch: { home, profile: 'headless' },
    log: recordLog,
  })
  onTestFinished(() => tree.dispose())
  const getNamespaces = () => new Set(tree.ctx.typert.list().map(({ namespace }) => namespace))
  return { ctx: tree.ctx, logs, namespaces: getNamespaces }
}

test('a package is registered while any of its rows is mounted', async () => {
  const {
    ctx,
    logs,
    namespaces: getNamespaces,
  } = await startLoader(
    [
      ...['@dsh/a', '@dsh/a/second', '@dsh/plain', 'installed', './local/lib/index.js', './loose.mjs'].map(
        (name, index) => ({ id: `r${index}`, name }),
      ),
      { id: 'off', name: 'off', disabled: true },
    ],
    {
      ...createPackageFiles('profiles/headless/node_modules/installed', 'installed'),
      ...createPackageFiles('profiles/headless/node_modules/off', 'off'),
      ...createPackageFiles('local', 'local'),
      'loose.mjs': 'export function apply() {}',
    },
  )
  expect([getNamespaces(), logs]).toEqual([new Set(['shipped', 'installed', 'local']), []])
  await Promise.all(['r0', 'r3'].map((id) => ctx.loader.unload(id)))
  await waitUntil(() => expect(getNamespaces()).toEqual(new Set(['shipped', 'local'])))
  await ctx.loader.unload('r1')
  await waitUntil(() => expect(getNamespaces()).toEqual(new Set(['local'])))
  await ctx.loader.unload('typert-loader')
  expect(getNamespaces()).toEqual(new Set())
})

test.each([
  ['', /exports .\/typert, which does not exist/],
  ['export const TYPERT = 1', /needs a list of invocations/],
  ['throw new Error("broken")', /broken/],
])('a row whose descriptors do not load does not run: %j', async (typert, cause) => {
  const files = createPackageFiles('bad', 'bad', typert)
  const row = { id: 'bad', name: './bad/lib/index.js' }
  await expect(startLoader([row], files)).rejects.toThrow(cause)
  const { ctx, logs } = await startLoader([{ ...row, optional: true }], files)
  expect([ctx.loader.rows.at(-1).fiber, logs.join()]).toEqual([undefined, expect.stringMatching(cause)])
})

test('a call during start-up waits for the descriptors', async () => {
  let call
  const early = { inject: ['typertGateway'], apply: (ctx) => void (call = ctx.typertGateway.invoke('shipped/get', {})) }
  const modules = { '@dsh/a': async () => early, '@dsh/a/typert': () => sleep(20, { TYPERT }) }
  await startLoader([{ id: 'a', name: '@dsh/a' }], {}, modules)
  await expect(call).resolves.toMatchObject({ error: { code: 'service-unavailable' } })
})

test('a call waiting for descriptors that fail to load is rejected without blocking start-up', async () => {
  const results = []
  const modules = {
    '@dsh/a': async () => ({ apply: (ctx) => void ctx.provide('a', {}) }),
    '@dsh/a/typert': () => sleep(20).then(() => Promise.reject(new Error('broken'))),
    caller: async () => ({
      inject: ['typertGateway', 'a'],
      apply: async (ctx) => void results.push(await ctx.typertGateway.invoke('shipped/get', {})),
    }),
  }
  const rows = ['@dsh/a', 'caller'].map((name) => ({ id: name, name, optional: true }))
  await startLoader(rows, {}, modules)
  expect(results).toMatchObject([{ error: { code: 'unknown-endpoint' } }])
})

test('a package may register the manifest that it also exports', async () => {
  const { namespaces: getNamespaces } = await startLoader([{ id: 'own', name: './own/lib/index.js' }], {
    ...createPackageFiles('own', 'own'),
    'own/lib/index.js': `import { TYPERT } from '../typert.js'
      export const inject = ['typert']
      export const apply = (ctx) => ctx.typert.register(TYPERT)`,
  })
  expect(getNamespaces()).toEqual(new Set(['own']))
})
