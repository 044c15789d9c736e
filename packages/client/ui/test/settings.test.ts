import { writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { browserTest, Machine, openPage, startWeb } from '@dsh/testkit'
import { expect, test } from 'vitest'

/** A substring of every secret in these tests. */
const SECRET = 'never-shown-0123'
const ZOD = createRequire(new URL('../../../host/api/package.json', import.meta.url)).resolve('zod')

const PLUGIN = `
const z = require(${JSON.stringify(ZOD)})
exports.inject = ['settings']
exports.apply = (ctx) => void ctx.settings.register('notes', z.strictObject({
  title: z.string().default('Notes').describe('What the list is called.'),
  limit: z.int().min(1).default(10),
  shared: z.boolean().default(false),
  order: z.enum(['newest', 'oldest']).default('newest'),
  sync: z.strictObject({ url: z.string().optional(), token: z.string().default('default-${SECRET}') }).prefault({}),
  tags: z.array(z.string()).default([]),
  hooks: z.array(z.object({ apiKey: z.string() })).default([{ apiKey: 'hook-${SECRET}' }]),
}))`

const PATCH = `
- id: llm-deepseek
  config:
    apiKey: row-${SECRET}
    reasoningEffort: !!js process.env.EFFORT || 'low'
- insert:
    - id: notes
      name: ./notes.cjs
      config:
        headers: { X-Team: header-${SECRET} }
        url: https://me:${SECRET}@notes.invalid/?api_key=${SECRET}
        args: [--token, ${SECRET}]
    - { id: dependent, name: ./notes.cjs, inject: [calendar], optional: true }
`

async function openSettings(path, testEnvironment = new Machine()) {
  testEnvironment.write({ 'notes.cjs': PLUGIN, 'patch.yml': PATCH })
  const web = await startWeb(testEnvironment, ['--patch', 'patch.yml'])
  const { page, errors, runAxe } = await openPage(web.link)
  const bodies = []
  page.on('response', (response) => response.url().includes('/api/') && bodies.push(response.text().catch(() => '')))
  await page.goto(web.url + path)
  const file = join(testEnvironment.dshHome, 'settings.yaml')
  async function expectNoErrorsOrLeaks() {
    expect(await runAxe()).toEqual([])
    expect(bodies.length).toBeGreaterThan(0)
    expect((await Promise.all(bodies)).join()).not.toContain(SECRET)
    expect(errors).toEqual([])
  }
  return { testEnvironment, page, file, readSettings: () => testEnvironment.read(file), expectNoErrorsOrLeaks }
}

browserTest('general settings persist across a reload', async () => {
  const { page, readSettings, expectNoErrorsOrLeaks } = await openSettings('/settings')
  await page.getByLabel('Reasoning effort').selectOption('max')
  await page.getByRole('button', { name: 'Save', exact: true }).click()
  await page.getByRole('button', { name: 'Save', exact: true }).waitFor({ state: 'detached' })
  await page.getByLabel('Permissions').selectOption('danger-full-access')
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click()
  expect(readSettings()).not.toContain('permissions')
  await page.getByLabel('Permissions').selectOption('read-only')
  await page.getByText('The agent asks before it changes any file.').waitFor()
  expect(readSettings()).toMatch(/reasoningEffort: max\n.*mode: read-only/s)

  await page.getByRole('radio', { name: 'Dark' }).click()
  await page.getByRole('radio', { name: '中文' }).click()
  await page.reload()
  await page.getByText('智能体修改任何文件前都会询问。').waitFor()
  expect(await page.locator('html').getAttribute('data-theme')).toBe('dark')
  await expectNoErrorsOrLeaks()
})

browserTest('a generated form validates values, writes only edited fields, and detects a conflict', async () => {
  const { page, file, readSettings, expectNoErrorsOrLeaks } = await openSettings('/settings/plugins')
  const form = page.getByRole('form', { name: 'notes' })
  const getField = (name) => form.getByLabel(name, { exact: true })
  const submitForm = () => form.getByRole('button', { name: 'Save' }).click()

  await getField('tags').fill('[oops')
  await submitForm()
  await form.getByText('This is not valid JSON.').waitFor()
  await getField('tags').fill('["a"]')
  await getField('hooks').fill((await getField('hooks').inputValue()) + ' ')
  await submitForm()
  await form.getByText('This would overwrite a hidden secret.').waitFor()
  await getField('hooks').fill('')
  await getField('limit').fill('0')
  await submitForm()
  await form.getByText('expected number to be >=1').waitFor()
  expect(await getField('limit').getAttribute('aria-invalid')).toBe('true')

  await getField('limit').fill('25')
  await getField('shared').click()
  await getField('order').selectOption('oldest')
  await getField('token').fill(`typed-${SECRET}`)
  await submitForm()
  await form.getByRole('button', { name: 'Reset limit' }).waitFor()
  expect(readSettings()).toBe(
    `notes:\n  limit: 25\n  shared: true\n  order: oldest\n  sync:\n    token: typed-${SECRET}\n  tags:\n    - a\n`,
  )
  await expect.poll(() => getField('token').inputValue()).toBe('')

  await getField('title').fill('Mine')
  writeFileSync(file, 'notes:\n  limit: 3\n')
  await submitForm()
  await form.getByText('modified concurrently').waitFor()
  await expect.poll(() => getField('limit').inputValue()).toBe('3')
  await submitForm()
  await expect.poll(readSettings).toBe('notes:\n  limit: 3\n  title: Mine\n')
  await expectNoErrorsOrLeaks()
})

browserTest(
  'a custom server is added, tested and removed, and a new base URL requires consent for its key',
  async () => {
    const testEnvironment = new Machine()
    const server = await testEnvironment.play([{ text: 'OK' }], { apiKey: `sk-${SECRET}` })
    testEnvironment.env.BILLING_API_KEY = `billing-${SECRET}`
    const { page, readSettings, expectNoErrorsOrLeaks } = await openSettings('/settings/providers', testEnvironment)
    const dialog = page.getByRole('dialog')
    const providerGroup = page.getByRole('main').getByRole('group', { name: 'work' })

    await page.getByRole('button', { name: 'Add a server' }).click()
    await dialog.getByLabel('Id', { exact: true }).fill('work')
    await dialog.getByLabel('Base URL').fill('localhost')
    await dialog.getByLabel('Models').fill('coder')
    await dialog.getByRole('button', { name: 'Save' }).click()
    await dialog.getByText('must start with https://').waitFor()
    await dialog.getByLabel('Base URL').fill(server.url)
    // This id resolves to BILLING_API_KEY, which belongs to another service.
    await dialog.getByLabel('Id', { exact: true }).fill('billing')
    await dialog.getByRole('button', { name: 'Save' }).click()
    await dialog.getByText('This provider has a key').waitFor()
    await dialog.getByLabel('Id', { exact: true }).fill('work')
    await dialog.getByRole('button', { name: 'Save' }).click()

    await page.getByRole('button', { name: /^work No key needed/ }).click()
    await providerGroup.getByLabel('API key').fill(`sk-${SECRET}`)
    await providerGroup.getByRole('button', { name: 'Save key' }).click()
    await providerGroup.getByText('Stored as WORK_API_KEY').waitFor()
    await providerGroup.getByRole('button', { name: 'Test' }).click()
    await providerGroup.getByText('Test passed: coder responded.').waitFor()

    await providerGroup.getByRole('button', { name: 'Edit' }).click()
    await dialog.getByLabel('Base URL', { exact: true }).fill(`${server.url}/v1`)
    await expect.poll(() => dialog.getByRole('button', { name: 'Save' }).isDisabled()).toBe(true)
    await dialog.getByLabel('Send the key to this URL').click()
    await dialog.getByRole('button', { name: 'Save' }).click()
    await providerGroup.getByText(`${server.url}/v1`).waitFor()
    await expectNoErrorsOrLeaks()

    await providerGroup.getByRole('button', { name: 'Remove', exact: true }).click()
    await dialog.getByRole('button', { name: 'Remove' }).click()
    await providerGroup.waitFor({ state: 'detached' })
    expect(readSettings()).not.toContain('work')
    await expect
      .poll(() => testEnvironment.read(join(testEnvironment.dshHome, '.credentials.yaml')))
      .not.toContain(SECRET)
  },
)

browserTest('the plugin tree displays patch sources, expressions and missing dependencies', async () => {
  const { testEnvironment, page, expectNoErrorsOrLeaks } = await openSettings('/settings/tree')
  await page.getByRole('button', { name: /^dependent.*Waiting/ }).click()
  await page.getByRole('group', { name: 'dependent' }).getByText('calendar').waitFor()

  await page.getByRole('searchbox', { name: 'Search rows' }).fill('llm-deepseek')
  await page.getByRole('button', { name: /^llm-deepseek.*Patched.*Active/ }).click()
  const row = await page.getByRole('group', { name: 'llm-deepseek' }).innerText()
  expect(row).toMatch(/Inserted by\s+\S*base/)
  expect(row).toContain(`Config set in\n${join(testEnvironment.cwd, 'patch.yml')}:3`)
  expect(row).toContain(`apiKey: "••••••••"\nreasoningEffort: !!js process.env.EFFORT || 'low'`)
  expect(await page.getByRole('button', { name: /^dependent/ }).count()).toBe(0)
  await expectNoErrorsOrLeaks()
})

test.each([
  ['read-only', undefined, 'read-only'],
  ['read-only', 'workspace-write', 'workspace-write'],
  ['readonly', undefined, 'read-only'],
])('with the stored mode %s and DSH_PERMISSION_MODE %s, a task runs in %s', async (stored, variable, mode) => {
  const testEnvironment = new Machine()
  testEnvironment.write({ '../home/.dsh/settings.yaml': `permissions:\n  mode: ${stored}\n` })
  testEnvironment.env.DSH_PERMISSION_MODE = variable
  const model = await testEnvironment.play([{ text: 'Done.' }])
  const { stderr } = await testEnvironment.headless('Look around.')
  expect(model.requests[0].raw).toContain(`Sandbox: ${mode}.`)
  expect(stderr.includes('settings.yaml:2')).toBe(stored === 'readonly')
})

browserTest('on a narrow viewport, a toast does not cover the section navigation', async () => {
  const { page } = await openSettings('/settings')
  await page.setViewportSize({ width: 390, height: 800 })
  await page.getByLabel('Permissions').selectOption('read-only')
  const toast = await page.locator('.dsh-toaster .dsh-notice').boundingBox()
  const sections = await page.locator('.settings-nav').boundingBox()
  expect(toast.y).toBeGreaterThan(sections.y + sections.height)
})
