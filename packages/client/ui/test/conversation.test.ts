import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { browserTest, createDelta, Machine, openPage, formatSse, startWeb } from '@dsh/testkit'
import { expect } from 'vitest'

const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
)
const SOURCE = 'export function median(numbers) {\n  const sorted = numbers.sort()\n  return sorted[1]\n}\n'

/** Requests without tools generate the title, and do not consume `steps`. */
async function startApp(testEnvironment, steps) {
  await testEnvironment.play((request) => (request.tools?.length ? steps.shift() : { text: 'Fix the median' }))
  const web = await startWeb(testEnvironment)
  const browserPage = await openPage(web.link)
  const { page } = browserPage
  const chat = page.getByRole('region', { name: 'Conversation' })
  async function sendMessage(text) {
    await page.getByLabel('Message', { exact: true }).fill(text)
    await page.keyboard.press('Enter')
  }
  const getButton = (name) => chat.getByRole('button', { name })
  return { ...browserPage, web, chat, sendMessage, getButton }
}

function createGate() {
  let release
  return Object.assign(new Promise((resolve) => (release = resolve)), { release: () => release() })
}

browserTest('the chat displays the tool calls, approvals and questions of a turn across reloads', async () => {
  const testEnvironment = new Machine({ 'median.js': SOURCE, 'dot.png': PIXEL })
  const outside = join(testEnvironment.root, 'outside')
  mkdirSync(outside)
  const createBashCall = (command) => ({
    name: 'bash',
    args: { command, writable_dir: outside, justification: 'Keep a report' },
  })
  const questions = [
    { id: 'a', question: 'Which runner?', options: [{ label: 'Vitest', description: 'Quick' }, { label: 'Jest' }] },
    { id: 'b', question: 'Which checks?', multiSelect: true, options: [{ label: 'Lint' }, { label: 'Types' }] },
  ]
  const edit = { file_path: 'median.js', old_string: 'sort()', new_string: 'toSorted((a, b) => a - b)' }
  const { page, chat, sendMessage, getButton, errors, runAxe } = await startApp(testEnvironment, [
    {
      reasoning: 'Look before changing anything.',
      text: 'I will read it first.',
      calls: [
        { name: 'grep', args: { pattern: 'sorted' } },
        { name: 'read', args: { file_path: 'median.js' } },
        { name: 'read', args: { file_path: 'dot.png' } },
      ],
    },
    { calls: [{ name: 'edit', args: edit }] },
    { calls: [createBashCall(`touch ${outside}/denied`)] },
    {
      calls: [
        createBashCall(`echo live-$((6*7)); until [ -e go ]; do sleep 0.05; done; touch ${outside}/report; exit 3`),
      ],
    },
    { calls: [{ name: 'ask_user_question', args: { questions } }] },
    { text: 'It sorts **numbers** now.' },
  ])
  await sendMessage('Fix the median.')
  await getButton('Deny').waitFor()
  await page.reload()
  const approval = chat.getByRole('group', { name: 'Allow this bash call?' })
  await approval.getByText('Keep a report').waitFor()
  expect(await approval.textContent()).toContain(`touch ${outside}/denied`)
  await page.getByRole('status').getByText('bash needs your approval').waitFor()
  expect(await runAxe()).toEqual([])
  await getButton('Deny').click()

  await approval.getByText('live-').waitFor()
  await page.getByLabel('Message', { exact: true }).focus()
  await page.keyboard.press('Alt+ArrowUp')
  await page.keyboard.press('y')
  await chat.getByText('live-42').waitFor()
  expect(await page.evaluate('document.activeElement.tagName')).toBe('TEXTAREA')
  testEnvironment.write({ go: '' })
  await getButton(/Exit code 3/).waitFor()
  expect([existsSync(join(outside, 'report')), existsSync(join(outside, 'denied'))]).toEqual([true, false])

  await chat.getByRole('radio', { name: 'Vitest' }).check()
  await chat.getByRole('checkbox', { name: 'Lint' }).check()
  await chat.getByRole('checkbox', { name: 'Types' }).check()
  await chat.getByLabel('Or type your own answer').last().fill('Format')
  expect(await runAxe()).toEqual([])
  await page.keyboard.press('Enter')
  await chat.locator('strong', { hasText: 'numbers' }).waitFor()
  expect(testEnvironment.model.requests.at(-1).raw).toContain('a: Vitest\\nb: Lint; Types; Format')

  await getButton('Poor reply').click()
  await getButton('Add a note').click()
  await page.getByRole('textbox', { name: 'Note' }).fill('Too short.')
  await page.getByRole('button', { name: 'Save', exact: true }).click()
  await page.getByText('Your note is saved').waitFor()
  await page.reload()
  expect(await getButton('Poor reply').getAttribute('aria-pressed')).toBe('true')
  await chat.getByText(/ in · .* out/).waitFor()
  for (const name of ['Reasoning', 'Grep sorted', 'Read median.js']) await getButton(name).click()
  await chat.getByText('Look before changing anything.').waitFor()
  await chat.getByRole('group', { name: 'Matching lines' }).getByText('median.js').waitFor()
  await chat.getByText('Lines 1 to 4').waitFor()
  await expect.poll(() => chat.locator('img').evaluate((image) => image.naturalWidth)).toBe(1)
  expect(await page.title()).toBe('Fix the median · dsh')
  expect(await runAxe()).toEqual([])
  expect(errors).toEqual([])
})

browserTest(
  'a streamed reply persists across a reload and a restart, and auto-scrolls until the user scrolls up',
  async () => {
    const [second, third] = [createGate(), createGate()]
    const formatParagraphs = (word) =>
      formatSse(...Array.from({ length: 40 }, (_, n) => createDelta({ content: `${word} ${n}.\n\n` })))
    async function* streamChunks() {
      yield formatParagraphs('One')
      await second
      yield formatParagraphs('Two')
      await third
      yield formatParagraphs('Three')
    }
    const steps = [{ raw: streamChunks(), hang: true }, { text: 'Back again.' }]
    const { page, web, chat, sendMessage, getButton, errors, runAxe } = await startApp(new Machine(), steps)
    const getDistanceToEnd = () => chat.evaluate((view) => view.scrollHeight - view.scrollTop - view.clientHeight)
    await sendMessage('Count.')
    await chat.getByText('One 39.').waitFor()
    await page.reload()
    await chat.getByText('One 39.').waitFor()
    second.release()
    await chat.getByText('Two 39.').waitFor()
    expect(await chat.getByText(/^(One|Two) \d+\.$/).count()).toBe(80)
    await expect.poll(getDistanceToEnd).toBeLessThan(2)

    await chat.evaluate((view) => view.scrollTo(0, 100))
    const jump = page.getByRole('button', { name: 'Jump to latest' })
    await jump.waitFor()
    third.release()
    await chat.getByText('Three 39.').waitFor()
    expect(await chat.evaluate((view) => view.scrollTop)).toBe(100)
    await jump.click()
    await expect.poll(getDistanceToEnd).toBeLessThan(2)
    expect(errors).toEqual([])

    await web.restart()
    await chat.getByText('dsh stopped before this turn ended.').waitFor()
    await getButton('Continue').click()
    await chat.getByText('Back again.').waitFor()
    expect(await chat.getByText('Three 39.').count()).toBe(1)
    expect(await runAxe()).toEqual([])
    expect(errors.filter((error) => !/ERR_CONNECTION|ERR_SOCKET_NOT_CONNECTED|WebSocket/.test(error))).toEqual([])
  },
)

browserTest('a failed turn offers a retry or a fork, and untrusted HTML is rendered as text', async () => {
  const testEnvironment = new Machine()
  const untrustedText = [
    '<script>window.hacked = 1</script> <img src=x onerror="window.hacked = 1">',
    '[click](javascript:window.hacked=1) <iframe src="/"></iframe>',
    `![leak](/leak.png) The end.`,
  ].join('\n\n')
  const { page, web, chat, sendMessage, getButton, errors, runAxe } = await startApp(testEnvironment, [
    { status: 401, json: { error: { message: 'Bad key' } } },
    { text: untrustedText },
    { text: 'Well', finish: 'content_filter' },
  ])
  const urls = []
  page.on('request', (request) => urls.push(request.url()))
  await sendMessage(`<b>Hello</b>${'\nmore'.repeat(30)}\nlast line`)
  await chat.getByRole('alert').getByText('The provider rejected the API key').waitFor()
  expect(await chat.textContent()).not.toContain('last line')
  expect(await runAxe()).toEqual([])
  await getButton('Show all').click()
  await chat.getByText(/<b>Hello<\/b>.*last line/s).waitFor()
  await getButton('Try again').click()
  await chat.getByText('The end.').waitFor()
  expect(await getButton('Try again').count()).toBe(0)
  expect(await chat.locator('script, iframe, img, b, [href^="javascript"]').count()).toBe(0)
  expect(await page.evaluate('window.hacked')).toBeUndefined()
  expect(urls.filter((url) => url.includes('leak'))).toEqual([])

  await sendMessage('Something filtered.')
  const original = page.url()
  await getButton('Fork from before this turn').click()
  await page.waitForURL((url) => url.href !== original)
  await chat.getByText('The end.').waitFor()
  expect(await chat.textContent()).not.toContain('Something filtered.')
  await getButton('Open provider settings').click()
  await page.waitForURL('**/settings/providers')

  expect(errors).toEqual([])
  await page.goto(`${web.url}/s/missing`)
  await page.getByText('There is no such session').waitFor()
  expect(await runAxe()).toEqual([])
})

browserTest('loading earlier rows preserves the scroll position, and distant rows are unmounted', async () => {
  const steps = Array.from({ length: 150 }, (_, n) => ({
    text: `Step ${n}.\n\nMore.\n\nAnd more.`,
    calls: [{ name: 'read', args: { file_path: 'a.txt', limit: n + 1 } }],
  }))
  const { page, chat, sendMessage, errors } = await startApp(new Machine({ 'a.txt': 'a' }), [
    ...steps,
    { text: 'All read.' },
  ])
  await sendMessage('Read on.')
  await chat.getByText('All read.').waitFor({ timeout: 40_000 })
  await page.reload()
  await chat.getByText('All read.').waitFor()

  const row = await chat.locator('.chat-row').first().elementHandle()
  const height = await chat.evaluate((view) => view.scrollHeight)
  const top = await chat.evaluate((view, first) => (view.scrollTo(0, 0), first.getBoundingClientRect().top), row)
  await page.waitForFunction(
    ([view, previousHeight]) => view.scrollHeight > previousHeight,
    [await chat.elementHandle(), height],
  )
  expect(Math.abs((await row.boundingBox()).y - top)).toBeLessThan(2)

  const scrollUp = () => chat.evaluate((view) => (view.scrollTo(0, 0), view.textContent))
  await expect.poll(scrollUp).toContain('Read on.')
  await expect.poll(() => chat.locator('.chat-row').count()).toBeLessThan(120)
  await page.getByRole('button', { name: 'Jump to latest' }).click()
  await chat.getByText('All read.').waitFor()
  expect(errors).toEqual([])
})

browserTest('an edit approval displays its diff, and a session approval covers later edits', async () => {
  const testEnvironment = new Machine({ 'median.js': SOURCE })
  const createEditStep = (from, to) => ({
    calls: [{ name: 'edit', args: { file_path: 'median.js', old_string: from, new_string: to } }],
  })
  const read = { calls: [{ name: 'read', args: { file_path: 'median.js' } }] }
  const steps = [
    read,
    createEditStep('sort()', `toSorted()${'\n// Why'.repeat(100)}`),
    createEditStep('[1]', '[2]'),
    { text: 'Both are done.' },
  ]
  const { page, chat, sendMessage, getButton, errors, runAxe } = await startApp(testEnvironment, steps)
  await page.getByRole('button', { name: 'Permissions:' }).click()
  await page.getByRole('menuitemradio', { name: 'Read only' }).click()
  await sendMessage('Fix it.')
  const approval = chat.getByRole('group', { name: 'Allow this edit call?' })
  await approval.getByText('toSorted()').waitFor()
  // Line numbers are unknown before the edit is applied.
  const lines = await approval.locator('.dsh-diff-line').allInnerTexts()
  expect(lines.slice(0, 2)).toEqual(['−\nsort()', '+\ntoSorted()'])
  expect((await approval.boundingBox())!.height).toBeLessThan((await chat.boundingBox())!.height)
  expect(testEnvironment.read('median.js')).toBe(SOURCE)
  expect(await runAxe()).toEqual([])
  await getButton('Allow for this session').click()
  await chat.getByText('Both are done.').waitFor()
  expect(testEnvironment.read('median.js')).toMatch(/toSorted\(\).*\[2\]/s)
  await page.getByRole('button', { name: 'Permissions: Workspace write' }).waitFor()
  expect(errors).toEqual([])
})

browserTest('"always" stores an edited rule, which Settings revokes', async () => {
  const createGitStep = (command) => ({
    calls: [{ name: 'bash', args: { command, sandbox_permissions: 'danger-full-access' } }],
  })
  const steps = [createGitStep('git init first'), createGitStep('git version'), { text: 'Both ran.' }]
  const { page, chat, sendMessage, getButton, errors, runAxe } = await startApp(new Machine(), steps)
  await sendMessage('Go.')
  const ruleInput = chat.getByLabel('Rule for')
  expect(await ruleInput.inputValue()).toBe('Bash(git init:*)')
  await ruleInput.fill('')
  await ruleInput.pressSequentially('Bash(any')
  await getButton('Always allow').click()
  await chat.getByText('expected Tool or Tool(pattern)').waitFor()
  expect(await runAxe()).toEqual([])
  await ruleInput.fill('Bash(git:*)')
  await getButton('Always allow').click()
  await chat.getByText('Both ran.').waitFor()
  await page.getByRole('button', { name: 'Permissions: Workspace write' }).waitFor()
  await page
    .getByRole('button', { name: 'Settings' })
    .or(page.getByRole('link', { name: 'Settings' }))
    .click()
  const revokeButton = page.getByRole('button', { name: 'Revoke Bash(git:*)' })
  await revokeButton.click()
  await revokeButton.waitFor({ state: 'detached' })
  expect(errors).toEqual([])
})

browserTest('retries, compactions and commands display their outcomes', async () => {
  const createErrorResponse = (status, message) => ({ status, json: { error: { message } } })
  const steps = [
    createErrorResponse(503, 'Overloaded'),
    { text: `At last. ${'Many words. '.repeat(400)}` },
    { text: 'Again.' },
  ]
  const { chat, sendMessage, getButton, errors, runAxe } = await startApp(new Machine(), steps)
  await sendMessage('Go.')
  await chat.getByText('At last.').waitFor()
  await getButton(/Retrying \(1\//).click()
  await chat.getByText('Overloaded').waitFor()
  await sendMessage('More.')
  await chat.getByText('Again.', { exact: true }).waitFor()

  steps.push(createErrorResponse(400, 'No summary today'), { text: 'A summary.' })
  await sendMessage('/compact')
  await chat.getByText('/compact failed').waitFor()
  await chat.getByText('No summary today').waitFor()
  await chat.getByText('could not be compacted').waitFor()
  await sendMessage('/compact')
  await chat.getByText(/were summarised \(\S+ → \S+ tokens\)/).waitFor()
  await sendMessage('/help')
  await chat.getByText('/help: List the commands').waitFor()
  expect(await runAxe()).toEqual([])
  expect(errors).toEqual([])
})

browserTest('a long reply mounts only its first blocks and those near the viewport', async () => {
  const text = Array.from({ length: 600 }, (_, index) => `Part ${index}.\n\n~~~\ncode\n~~~\n\n`).join('')
  const { page, chat, sendMessage, errors } = await startApp(new Machine(), [{ text }])
  const getPart = (index) => chat.getByText(`Part ${index}.`, { exact: true })
  await sendMessage('Go.')
  await getPart(599).waitFor()
  await page.reload()
  await Promise.all([getPart(599).waitFor(), getPart(39).waitFor()])
  expect(await getPart(300).count()).toBe(0)
  await chat.locator('.dsh-markdown-group').nth(52).scrollIntoViewIfNeeded()
  await Promise.all([getPart(300).waitFor(), getPart(599).waitFor({ state: 'detached' })])
  expect(errors).toEqual([])
})

browserTest('a retry shows its cause and a countdown until it is cancelled', async () => {
  const rateLimit = { status: 429, headers: { 'retry-after': '200' }, json: { error: { message: 'Slow down' } } }
  const { page, chat, sendMessage } = await startApp(new Machine(), [rateLimit])
  await sendMessage('Go.')
  await chat.getByText('Slow down').waitFor()
  const timer = chat.getByText(/Retrying in \d+ s \(1\/11\)/)
  const initialText = await timer.textContent()
  await expect.poll(() => timer.textContent(), { timeout: 10_000 }).not.toBe(initialText)
  await page.getByRole('button', { name: 'Stop' }).click()
  await timer.waitFor({ state: 'detached' })
})
