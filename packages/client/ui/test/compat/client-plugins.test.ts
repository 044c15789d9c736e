import { cpSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { browserTest, Machine, openPage, startWeb } from '@dsh/testkit'
import { expect, test } from 'vitest'

/** Starts dsh with the fixture and one package per entry of `factoryBodies`, which maps a name to factory source. */
async function startServer({ steps = [], factoryBodies = {}, args = [] } = {}) {
  const testEnvironment = new Machine()
  cpSync(join(import.meta.dirname, 'fixture'), join(testEnvironment.cwd, 'node_modules/@acme/everything'), {
    recursive: true,
  })
  for (const [name, body] of Object.entries(factoryBodies)) {
    const exports = { '.': './index.mjs', './client': './client.js' }
    testEnvironment.write({
      [`node_modules/${name}/package.json`]: JSON.stringify({ name, exports, dsh: { client: { platform: 'web' } } }),
      [`node_modules/${name}/index.mjs`]: 'export function apply() {}',
      [`node_modules/${name}/client.js`]: `__ModuleLoader__.load({ id: '${name}', factory(require) { ${String(body)} } })`,
    })
  }
  const insert = ['@acme/everything', ...Object.keys(factoryBodies)].map((name, index) => ({
    id: `plugin-${index}`,
    name,
  }))
  testEnvironment.write({ 'patch.yml': JSON.stringify([{ insert }]) })
  await testEnvironment.play(({ tools }) => (tools?.length ? steps.shift() : { text: 'The weather' }))
  return { testEnvironment, web: await startWeb(testEnvironment, ['--patch', 'patch.yml', ...args]) }
}

async function openPluginPage(web) {
  const browserPage = await openPage(web.link)
  const { page } = browserPage
  const waitForText = (text) => page.getByText(text).first().waitFor()
  const clickByRole = (name, role = 'button') => page.getByRole(role, { name, exact: true }).click()
  await waitForText('Resets 1')
  return { ...browserPage, waitForText, clickByRole }
}

browserTest('a client plugin renders in the conversation slots and controls the message input', async () => {
  const steps = [
    { calls: [{ name: 'weather', args: { city: 'Oslo' } }] },
    { text: 'Mild.' },
    { text: 'Hi.' },
    { text: 'Yes.' },
  ]
  const { page, waitForText, clickByRole, errors, runAxe } = await openPluginPage((await startServer({ steps })).web)
  const messageInput = page.getByLabel('Message', { exact: true })
  await messageInput.fill('weather?')
  await waitForText('Draft "weather?", blank true')
  await waitForText('An overlay')
  // One entry requires `sessionId`, which is undefined in a new session. It must not cause an alert.
  expect(await page.getByRole('alert').count()).toBe(0)
  errors.length = 0

  await clickByRole('Shout')
  for (const text of ['You said WEATHER?', 'Oslo: 21 degrees, clear', 'The first turn', 'About a string', /Id of \d+/])
    await waitForText(text)
  await clickByRole('Prefill')
  await waitForText('Draft "prefilled", blank false')
  expect(await messageInput.inputValue()).toBe('prefilled')
  expect(await runAxe()).toEqual([])

  await messageInput.fill('Greet @a')
  await page.getByRole('option', { name: 'Ada' }).click()
  await messageInput.press('Enter')
  await waitForText('You said Greet <person 7>')
  await waitForText('Hi.')

  await messageInput.fill('/jot')
  await page.getByRole('option', { name: 'jot' }).waitFor()
  await messageInput.press('Enter')
  await messageInput.press('Enter')
  await waitForText('Note what?')
  await messageInput.fill('/jot milk')
  await messageInput.press('Enter')
  await waitForText('Noted milk')

  await messageInput.fill('/moo')
  await page.getByRole('option', { name: 'mood' }).click()
  await clickByRole('Bold')
  await waitForText('Draft "bold"')

  await page.evaluate(() =>
    pluginContext.sessions.scope(pluginContext.sessions.list.getSnapshot().current).conversation.send('More?'),
  )
  await waitForText('Yes.')
  await clickByRole('Facts', 'tab')
  await waitForText(/Nodes user.* tool-result assistant.*; listed true; turns 3/)
  await page.getByRole('tab', { name: 'Changes' }).waitFor()
  expect(errors).toEqual([])
})

browserTest('a client plugin renders in the settings slots with primitives, stores and a settings scope', async () => {
  const { web, testEnvironment } = await startServer()
  const { page, waitForText, clickByRole, errors, runAxe } = await openPluginPage(web)
  await clickByRole('Clicks 0 true')
  await page.goto(`${web.url}/settings/general`)
  await waitForText('Clicks 2 true')
  await waitForText('A general item')
  errors.length = 0

  await clickByRole('Gallery', 'link')
  for (const text of ['Hello, Ada', 'A child slot', 'let a = 1', 'a.txt']) await waitForText(text)
  const icons = page.getByTestId('icons').locator('svg')
  expect(
    await icons.evaluateAll((elements) => elements.map((icon) => `${icon.classList[1]} ${icon.clientWidth}`)),
  ).toEqual(['lucide-plus 16', expect.stringMatching(/^lucide-trash.* 16$/), 'lucide-search 16', 'lucide-circle 14'])
  await clickByRole('Fruit: pear')
  await clickByRole('Plum', 'menuitemradio')
  await waitForText('Fruit: plum')
  await clickByRole('Open')
  await page.getByRole('dialog', { name: 'A dialog' }).press('Escape')
  expect(await runAxe()).toEqual([])

  await page.locator('a[href="/settings/plugins"]').click()
  await waitForText('An old card')
  await clickByRole('Volume ready 3')
  await waitForText('changed everything')
  expect(testEnvironment.read(join(testEnvironment.dshHome, 'settings.yaml'))).toContain('volume: 8')
  expect(await page.getByText('Never shown').count()).toBe(0)
  expect(errors).toEqual([])
  await clickByRole('Volume ready 8')
  await waitForText(/@acme\/everything failed: volume/)

  await page.evaluate(() => (pluginContext.locale.setLocale('zh'), pluginContext.theme.setTheme('dark')))
  await clickByRole('Gallery', 'link')
  await waitForText('你好，Ada')
  expect(await page.locator('body[data-ds-dark-theme]').count()).toBe(1)

  await page.evaluate(
    () => void pluginContext.theme.overrideTokens('a', { '--dsw-alias-bg-base': { light: 'red', dark: 'navy' } }),
  )
  await expect.poll(() => page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(0, 0, 128)')

  await page.evaluate(() => pluginContext.fiber.dispose())
  await page
    .getByText(/Gallery|Clicks|Resets/)
    .first()
    .waitFor({ state: 'detached' })
})

browserTest('a client plugin communicates with the host before and after a server restart', async () => {
  const { web } = await startServer()
  const { page, waitForText } = await openPluginPage(web)
  const postEcho = (path) =>
    page.evaluate(async (url) => (await fetch(url, { method: 'POST', body: 'ping' })).text(), path)
  expect([await postEcho('/everything/echo'), await postEcho('/api/everything/echo')]).toEqual(['ping', 'ping'])
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ')
  expect((await fetch(`${web.url}/api/everything/echo`, { headers: { cookie } })).status).toBe(401)
  expect((await fetch(`${web.url}/everything/echo`)).status).toBe(401)

  expect(await page.evaluate(() => pluginContext.connection.rpc.call('/everything', 'a/b', [1]))).toEqual({
    ok: true,
    value: { endpoint: 'a/b', payload: [1] },
  })
  const doubled = await page.evaluate(async () => {
    return [
      await doubler.double(3),
      await pluginContext.remote.doubler.double(4),
      await pluginContext.connection.rpc.call('/api', 'doubler/double', { args: { n: 5 } }),
    ]
  })
  expect(doubled.map(({ value }) => value)).toEqual([6, 8, 10])

  await web.restart()
  await waitForText('Resets 2')

  const titles = await page.evaluate(async () => {
    const { workspaces, sessions } = pluginContext
    const { workspaceId } = await workspaces.create({ path: 'node_modules' })
    await workspaces.rename(workspaceId, 'Modules')
    const id = await workspaces.connectWorkspace(workspaceId)
    await sessions.binding(id).session.prompt([{ type: 'text', text: 'From a plugin' }], 'queue')
    sessions.open(id)
    return workspaces.list.getSnapshot().items.map(({ title }) => title)
  })
  expect(titles).toEqual(['work', 'Modules'])
  await waitForText('You said From a plugin')
})

test('an RPC channel rejects unauthenticated, non-loopback and malformed requests', async () => {
  const { web } = await startServer({ args: ['--trusted-host', 'dsh.test'] })
  const postRpc = (body, headers) =>
    new Promise((resolve, reject) => {
      const options = { method: 'POST', headers: { authorization: `Bearer ${web.token}`, ...headers } }
      request(`${web.url}/api/rpc`, options, async (response) =>
        resolve(JSON.parse((await response.toArray()).join(''))),
      )
        .on('error', reject)
        .end(body)
    })
  const getErrorCode = async (body, headers) => (await postRpc(body, headers)).error?.code
  const requestBody = JSON.stringify({ channel: '/everything', endpoint: 'a' })
  expect(await getErrorCode(requestBody)).toBeUndefined()
  expect(await getErrorCode(requestBody, { authorization: '' })).toBe('unauthorized')
  expect(await getErrorCode(requestBody, { host: 'dsh.test' })).toBe('forbidden')
  expect(await getErrorCode(requestBody, { origin: 'https://dsh.test' })).toBe('forbidden')
  expect(await getErrorCode(requestBody.replace('everything', 'nothing'))).toBe('unknown-channel')
  expect(await getErrorCode('{')).toBe('invalid-request')
  expect(await getErrorCode(requestBody, { 'content-length': 2 ** 30 })).toBe('too-large')
})

browserTest('a missing dependency is reported by name and fails only its client plugin', async () => {
  const createPluginSource = (options, component) =>
    `return { inject: ['slots'], apply(ctx) { ctx.slots.register(${options}, ${component}) } }`
  const factoryBodies = {
    requires: `require('@deepseek-ai/dsh-client-ui-gone')`,
    service: `return { inject: ['conversationEvents'], apply() {} }`,
    helper: `require('@deepseek-ai/dsh-client-runtime/client').gone()`,
    primitive: createPluginSource(
      `{ name: 'shell.overlay', id: 'a' }`,
      `() => require('react').createElement(require('@deepseek-ai/dsh-client-ui-primitives').Gone)`,
    ),
    label: createPluginSource(`{ name: 'settings.section', id: 'a', label: () => nothing }`, `() => 'Still here'`),
  }
  const { web } = await startServer({ factoryBodies })
  const { page, waitForText, clickByRole } = await openPluginPage(web)
  await waitForText(/requires failed.*dsh-client-ui-gone/)
  await waitForText(/service failed.*conversationEvents/)
  await waitForText(/helper failed.*no gone in @deepseek-ai\/dsh-client-runtime/)
  await waitForText(/primitive failed.*no Gone in @deepseek-ai\/dsh-client-ui-primitives/)
  expect((await page.getByLabel('Message', { exact: true }).boundingBox()).width).toBeGreaterThan(600)
  await page.goto(`${web.url}/settings/general`)
  await clickByRole('label', 'link')
  await waitForText('Still here')
})

browserTest('a page without external client plugins does not load the compatibility layer', async () => {
  const { page } = await openPage((await startWeb(new Machine())).link)
  await page.getByLabel('Message', { exact: true }).waitFor()
  const scripts = await page.evaluate(() => {
    const urls = performance.getEntriesByType('resource').map(({ name }) => name)
    return Promise.all(urls.filter((url) => url.endsWith('.js')).map(async (url) => (await fetch(url)).text()))
  })
  expect(scripts.join()).toContain('__DSH_BOOT__')
  expect(scripts.join()).not.toMatch(/@deepseek-ai|settingsScope|React 19 removed/)
})
