import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { browserTest, Machine, openPage, startWeb } from '@dsh/testkit'
import { expect } from 'vitest'

const OTHER_FEATURES = ['sidebar', 'conversation', 'composer', 'trajectory', 'changes', 'settings', 'onboarding']

/** Starts dsh with only the layout and `clientPlugins`, which maps a package name to the body of its factory. */
function startWithPlugins(clientPlugins, { disabled = [] } = {}) {
  const testEnvironment = new Machine()
  for (const [name, body] of Object.entries(clientPlugins)) {
    const manifest = {
      name,
      type: 'module',
      exports: { '.': './index.js', './client': './client.js' },
      dsh: { client: { platform: 'web' } },
    }
    testEnvironment.write({
      [`node_modules/${name}/package.json`]: JSON.stringify(manifest),
      [`node_modules/${name}/index.js`]: 'export function apply() {}',
      [`node_modules/${name}/client.js`]: `window.__ModuleLoader__.load({ id: '${name}', factory(require) {
        const h = require('react').createElement
        ${String(body)}
      } })`,
    })
  }
  const disabledRows = [...OTHER_FEATURES.map((feature) => `ui-${feature}`), ...disabled].map((id) => ({
    id,
    disabled: true,
  }))
  testEnvironment.write({
    'patch.yml': JSON.stringify([
      { insert: Object.keys(clientPlugins).map((name) => ({ id: name, name })) },
      ...disabledRows,
    ]),
  })
  return startWeb(testEnvironment, ['--patch', 'patch.yml']).then((web) => [web, testEnvironment])
}

const createSlotPlugin = (options, component) =>
  `return { inject: ['slots'], apply(ctx) { ctx.slots.register(${options}, ${component}) } }`

const COUNTER = `
  const count = require('@dsh/client-runtime').createSnapshotStore({ n: 0 })
  const { Button } = require('@dsh/ui-kit')
  const Counter = ({ t, useCount, matched }) =>
    h(Button, { onClick: () => count.update((draft) => draft.n++) }, t('count', { n: useCount(({ n }) => n), at: matched }))
  return { inject: ['slots', 'locale', 'theme'], apply(ctx) {
    window.client = ctx
    ctx.locale.register('counter', { en: { count: '{n} at {at}' }, zh: { count: '{at} 有 {n}' } })
    const options = { name: 'main', locale: 'counter', select: ({ path }) => path, inject: () => ({ hooks: { count } }) }
    ctx.slots.inject('main', () => ctx.slots.register(options, Counter))
  } }`

browserTest('a client plugin fills a slot, follows the locale, and survives a restart', async () => {
  const [web] = await startWithPlugins(
    {
      '@acme/counter': COUNTER,
      user: createSlotPlugin(`{ name: 'sidebar', priority: -1 }`, `() => require('words/client').text`),
      words: `return { text: 'From a sibling', apply() {} }`,
      shadowed: createSlotPlugin(`{ name: 'sidebar' }`, `() => 'Shadowed'`),
      off: createSlotPlugin(`{ name: 'shell.overlay', id: 'off' }`, `() => 'Disabled'`),
    },
    { disabled: ['off'] },
  )
  const { page, errors, runAxe } = await openPage(web.link, { theme: 'dark' })
  await page.getByRole('button', { name: '0 at /' }).click()
  await page.getByRole('button', { name: '1 at /' }).waitFor()
  await page.getByText('From a sibling').waitFor()
  expect(await page.getByText(/Shadowed|Disabled/).count()).toBe(0)
  expect(page.url()).toBe(`${web.url}/`)
  expect(await page.getAttribute('html', 'data-theme')).toBe('dark')
  expect(await runAxe()).toEqual([])

  await page.evaluate(() => (client.locale.set('zh'), client.theme.set('light')))
  await page.getByRole('button', { name: '/ 有 1' }).waitFor()
  expect(errors).toEqual([])

  await web.stop()
  await page.getByText('正在重新连接').waitFor()
  await web.restart()
  await page.getByText('正在重新连接').waitFor({ state: 'hidden' })
  await page.goto(`${web.url}/deep/link`)
  await page.getByRole('button', { name: '/deep/link 有 0' }).waitFor()
  expect(await page.locator('html[lang=zh-CN][data-theme=light]').count()).toBe(1)
})

browserTest('a failing client plugin is reported and does not affect the others', async () => {
  const [web] = await startWithPlugins({
    '@acme/counter': COUNTER,
    syntax: 'not JavaScript',
    starts: `return { apply() { throw new Error('cannot start') } }`,
    renders: createSlotPlugin(`{ name: 'sidebar' }`, `() => { throw new Error('cannot draw') }`),
    requires: `require('left-pad')`,
    waits: `return { inject: ['nothing'], apply() {} }`,
  })
  const { page } = await openPage(web.link)
  const notices = [
    /syntax failed/,
    /starts failed: cannot start/,
    /renders failed: cannot draw/,
    /requires failed.*left-pad/,
    /waits failed.*nothing/,
  ]
  for (const notice of notices) await page.getByRole('alert').filter({ hasText: notice }).waitFor()
  await page.getByRole('button', { name: '0 at /' }).click()
  await page.getByRole('button', { name: '1 at /' }).waitFor()
})

browserTest('the sidebar collapses, and is a drawer on a phone', async () => {
  const [web] = await startWithPlugins({
    side: createSlotPlugin(`{ name: 'sidebar' }`, `() => h('button', null, 'Inside')`),
  })
  const { page, errors, runAxe } = await openPage(web.link)
  const inside = page.getByRole('button', { name: 'Inside' })
  await page.getByRole('button', { name: 'Hide the sidebar' }).click()
  await page.reload()
  await page.getByRole('button', { name: 'Show the sidebar' }).click()
  await inside.waitFor()

  await page.setViewportSize({ width: 390, height: 800 })
  await page.getByRole('button', { name: 'Show the sidebar' }).click()
  expect(await runAxe()).toEqual([])
  await inside.press('Escape')
  await inside.waitFor({ state: 'hidden' })
  expect(errors).toEqual([])
})

browserTest('a disabled row removes its feature, and a new secret signs the browser out', async () => {
  const [web, testEnvironment] = await startWithPlugins({}, { disabled: ['ui-layout'] })
  const { page, runAxe } = await openPage(web.link)
  await page.getByRole('heading', { name: 'Nothing to show' }).waitFor()

  rmSync(join(testEnvironment.dshHome, '.web-secret'))
  await web.restart()
  await page.getByRole('heading', { name: 'Sign in to dsh' }).waitFor()
  expect((await page.reload()).status()).toBe(401)
  expect(await runAxe()).toEqual([])
  await page.goto(web.link)
  await page.getByRole('heading', { name: 'Nothing to show' }).waitFor()
})

browserTest('the first load transfers less than 200 KB of compressed assets', async () => {
  const { page } = await openPage((await startWeb(new Machine())).link)
  await page.getByLabel('Message', { exact: true }).waitFor()
  const byteCounts = await page.evaluate(() =>
    performance
      .getEntries()
      .filter(({ entryType, name }) => entryType === 'navigation' || name.includes('/assets/'))
      .map(({ encodedBodySize }) => encodedBodySize),
  )
  expect(byteCounts.length).toBeGreaterThanOrEqual(3)
  expect(byteCounts.reduce((sum, byteCount) => sum + byteCount)).toBeLessThan(200_000)
})
