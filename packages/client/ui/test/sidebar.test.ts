import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { text as readText } from 'node:stream/consumers'
import { browserTest, Machine, openPage, startWeb, waitUntil } from '@dsh/testkit'
import { expect } from 'vitest'

/** Requests without tools generate the title, and do not consume `steps`. */
async function startApp(testEnvironment, { steps = [] as unknown[], titles = [] as string[] }) {
  await testEnvironment.play(({ tools }) =>
    tools?.length ? (steps.shift() ?? { text: 'Noted.' }) : { text: titles.shift() },
  )
  const browserPage = await openPage((await startWeb(testEnvironment)).link)
  const { page } = browserPage
  const sidebar = page.getByRole('complementary')
  async function sendMessage(text) {
    await page.getByLabel('Message', { exact: true }).fill(text)
    await page.keyboard.press('Enter')
    await page.waitForURL('**/s/*')
  }
  async function selectRowAction(title, name) {
    const actions = sidebar.getByRole('button', { name: `Actions for ${title}`, exact: true }).last()
    await actions.focus()
    await actions.press('Enter')
    await page.getByRole('menuitem', { name, exact: true }).click()
  }
  async function renameRow(title, name) {
    await selectRowAction(title, 'Rename')
    await page.getByRole('dialog').getByLabel('Name', { exact: true }).fill(name)
    await page.keyboard.press('Enter')
  }
  return {
    ...browserPage,
    sidebar,
    sendMessage,
    selectRowAction,
    renameRow,
    getLink: (name) => sidebar.getByRole('link', { name }),
  }
}

browserTest('the sidebar searches, renames, pins, forks, exports and deletes a session', async () => {
  const { page, sidebar, sendMessage, selectRowAction, renameRow, getLink, errors, runAxe } = await startApp(
    new Machine(),
    { titles: ['Sorting'] },
  )
  await sendMessage('请修复中位数的排序问题')
  await getLink('Sorting').waitFor()
  const sessionUrl = page.url()
  expect(sessionUrl).toContain(await getLink('Sorting').getAttribute('href'))

  await sidebar.getByRole('button', { name: 'New session', exact: true }).click()
  await page.keyboard.press('Control+k')
  await page.keyboard.insertText('不存在')
  await sidebar.getByText('No matching sessions.').waitFor()
  await sidebar.getByRole('searchbox').fill('中位数')
  expect(await sidebar.locator('mark').textContent()).toBe('中位数')
  expect(await runAxe()).toEqual([])
  await page.keyboard.press('Enter')
  await page.waitForURL(sessionUrl)
  await sidebar.getByRole('searchbox').press('Escape')

  await renameRow('Sorting', 'Median')
  await selectRowAction('Median', 'Pin')
  await sidebar.getByRole('region', { name: 'Pinned' }).getByRole('link', { name: 'Median' }).waitFor()
  await expect.poll(() => getLink('Median').count()).toBe(1)
  for (const [item, name] of [
    ['Export as Markdown', 'Median.md'],
    ['Export as JSONL', 'Median.jsonl'],
  ]) {
    const [download] = await Promise.all([page.waitForEvent('download'), selectRowAction('Median', item)])
    expect(download.suggestedFilename()).toBe(name)
    expect(await readText(await download.createReadStream())).toContain('请修复中位数的排序问题')
  }

  await selectRowAction('Median', 'Fork')
  await getLink('Median').nth(1).waitFor()
  expect(page.url()).not.toBe(sessionUrl)
  await selectRowAction('Median', 'Delete')
  expect(await runAxe()).toEqual([])
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await page.waitForURL(({ pathname }) => pathname === '/')
  await getLink('Median').nth(1).waitFor({ state: 'detached' })
  expect(sessionUrl).toContain(await getLink('Median').getAttribute('href'))
  expect(errors).toEqual([])
})

browserTest('sessions run concurrently in two workspaces, and a background question displays a toast', async () => {
  const testEnvironment = new Machine({ 'lib/a.txt': '' })
  const steps = [
    { calls: [{ name: 'bash', args: { command: 'until [ -e go ]; do sleep 0.05; done' } }] },
    { text: 'Noted.' },
    { calls: [{ name: 'ask_user_question', args: { questions: [{ id: 'a', question: 'Which runner?' }] } }] },
  ]
  const { page, sidebar, sendMessage, selectRowAction, renameRow, getLink, errors, runAxe } = await startApp(
    testEnvironment,
    {
      steps,
      titles: ['Slow', 'Quick'],
    },
  )
  await sendMessage('Take your time')
  await getLink(/Running.*Slow/).waitFor()
  await waitUntil(() => steps.length === 2)

  await sidebar.getByRole('button', { name: 'Add a workspace' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByRole('button', { name: 'lib' }).waitFor()
  await dialog.getByLabel('Path').fill('missing')
  await page.keyboard.press('Enter')
  await dialog.getByText(`${join(testEnvironment.cwd, 'missing')} is not an accessible directory`).waitFor()
  expect(await runAxe()).toEqual([])
  await dialog.getByRole('button', { name: 'lib' }).click()
  await dialog.getByText('No subdirectories').waitFor()
  await dialog.getByRole('button', { name: 'Add this directory' }).click()
  await page.getByRole('button', { name: 'Directory: lib' }).waitFor()
  await sendMessage('Be quick')
  await sidebar.getByRole('group', { name: 'lib' }).getByRole('link', { name: 'Quick' }).waitFor()
  await page.getByRole('region', { name: 'Conversation' }).getByText('Noted.').waitFor()

  testEnvironment.write({ go: '' })
  const notice = page.getByText('“Slow” needs an answer.')
  await notice.waitFor()
  await getLink(/Needs an answer.*Slow/).waitFor()
  await page.getByRole('button', { name: 'Open', exact: true }).click()
  await page.getByText('Which runner?').first().waitFor()
  expect(await notice.count()).toBe(0)

  await renameRow('lib', 'Library')
  rmSync(join(testEnvironment.cwd, 'lib'), { recursive: true })
  await selectRowAction('Library', 'Remove from the workspaces')
  await sidebar.getByRole('region', { name: 'Other directories' }).getByRole('link', { name: 'Quick' }).waitFor()
  expect(errors).toEqual([])
})

browserTest('a waiting session triggers a toast and a browser notification after a reload', async () => {
  const questionStep = {
    calls: [{ name: 'ask_user_question', args: { questions: [{ id: 'a', question: 'Which runner?' }] } }],
  }
  const { page, sendMessage, selectRowAction, getLink, errors } = await startApp(new Machine(), {
    steps: [questionStep],
    titles: ['Slow'],
  })
  await sendMessage('Ask me')
  const sessionUrl = page.url()
  await expect.poll(() => page.title()).toBe('● Slow · dsh')
  await getLink('Settings').click()
  const turnOn = page.getByRole('button', { name: 'Turn on' })
  await turnOn.waitFor()
  await page.context().grantPermissions(['notifications'])
  await turnOn.click()
  await page.getByText('On. You are notified').waitFor()

  await page.addInitScript(UNFOCUSED_PAGE_SCRIPT)
  await page.reload()
  const notice = page.getByText('“Slow” needs an answer.')
  await notice.waitFor()
  expect(await page.evaluate('notifications.map(({ body }) => body)')).toEqual(['“Slow” needs an answer.'])
  await page.evaluate('notifications[0].dispatchEvent(new Event("click"))')
  await page.waitForURL(sessionUrl)
  await notice.waitFor({ state: 'detached' })

  await getLink('Settings').click()
  await page.reload()
  await notice.waitFor()
  await selectRowAction('Slow', 'Delete')
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await notice.waitFor({ state: 'detached' })
  expect(errors).toEqual([])
})

/** Simulates an unfocused page and records its notifications, because Playwright supports neither. */
const UNFOCUSED_PAGE_SCRIPT = `
  document.hasFocus = () => false
  window.notifications = []
  window.Notification = class extends Notification {
    constructor(...args) { notifications.push(super(...args)) }
  }`

browserTest('the list of other directories updates when a terminal session is created or deleted', async () => {
  const testEnvironment = new Machine({ 'lib/a.txt': '' })
  const { page, sidebar, selectRowAction, errors } = await startApp(testEnvironment, { titles: ['Elsewhere'] })
  await sidebar.getByText('No sessions yet').waitFor()
  const run = testEnvironment.start(['--profile', 'headless', 'Elsewhere'], ['sh', '-c', 'cd lib && exec "$@"', 'sh'])
  run.child.stdin.end()
  await run.ended
  await page.evaluate('dispatchEvent(new Event("focus"))')
  const others = sidebar.getByRole('region', { name: 'Other directories' })
  await others.getByRole('link', { name: 'Elsewhere' }).waitFor()
  await selectRowAction('Elsewhere', 'Delete')
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await others.waitFor({ state: 'detached' })
  expect(errors).toEqual([])
})

browserTest('on a narrow viewport, the sidebar is a drawer with a paginated session list', async () => {
  const testEnvironment = new Machine()
  await testEnvironment.play()
  const web = await startWeb(testEnvironment)
  const callRemote = (endpoint, args) =>
    fetch(`${web.url}/api/${endpoint}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${web.token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ args }),
    }).then(async (response) => JSON.parse(await response.text()).value)
  for (let count = 0; count < 10; count++)
    await callRemote('chat/send', { id: await callRemote('sessions/create', { cwd: '' }), prompt: { text: 'Hello' } })

  const { page, errors, runAxe } = await openPage(web.link, { width: 390 })
  const links = page.getByRole('navigation', { name: 'Sessions' }).getByRole('link')
  await page.getByRole('button', { name: 'Show the sidebar' }).click()
  await page.getByRole('button', { name: 'Show more' }).click()
  await links.nth(9).waitFor()
  expect(await links.count()).toBe(10)
  expect(await runAxe()).toEqual([])
  await links.last().click()
  await page.getByRole('group', { name: 'Usage' }).waitFor()
  expect(await links.count()).toBe(0)
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390)
  expect(errors).toEqual([])
})

browserTest('a second tab displays an error when its session is deleted', async () => {
  const { page, sendMessage, selectRowAction, getLink } = await startApp(new Machine(), { titles: ['Sorting'] })
  await sendMessage('Sort it')
  await getLink('Sorting').waitFor()
  const other = await page.context().newPage()
  await other.goto(page.url())
  await other.getByText('Sort it').waitFor()
  await selectRowAction('Sorting', 'Delete')
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
  await expect.poll(() => other.getByRole('alert').textContent()).toMatch(/no .*session/i)
})
