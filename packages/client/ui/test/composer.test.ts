import { browserTest, Machine, openPage, startWeb } from '@dsh/testkit'
import { expect } from 'vitest'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const BLOCKING_STEP = { calls: [{ name: 'bash', args: { command: 'until [ -e go ]; do sleep 0.05; done' } }] }

/** Requests without tools generate the title, and do not consume `steps`. */
async function startApp(testEnvironment, steps: unknown[] = []) {
  const getAgentRequests = () => testEnvironment.model.requests.filter(({ tools }) => tools?.length)
  await testEnvironment.play(({ tools }) =>
    tools?.length ? (steps.shift() ?? { text: `Reply ${getAgentRequests().length}` }) : { text: 'Title' },
  )
  const browserPage = await openPage((await startWeb(testEnvironment)).link)
  const { page } = browserPage
  const messageInput = page.getByRole('textbox', { name: 'Message', exact: true })
  async function sendMessage(text, key = 'Enter') {
    await messageInput.fill(text)
    await messageInput.press(key)
  }
  async function selectOption(picker, name) {
    await page.getByRole('button', { name: `${picker}:` }).click()
    await page.getByRole('menuitemradio', { name }).click()
  }
  const waitForReply = (step) => page.getByRole('region', { name: 'Conversation' }).getByText(`Reply ${step}`).waitFor()
  const getButton = (name) => page.getByRole('button', { name, exact: true })
  const getUserMessagesJson = () =>
    JSON.stringify(
      getAgentRequests()
        .at(-1)
        .messages.filter(({ role }) => role === 'user'),
    )
  return {
    ...browserPage,
    messageInput,
    sendMessage,
    selectOption,
    waitForReply,
    getButton,
    getAgentRequests,
    getUserMessagesJson,
  }
}

browserTest('the message input supports IME composition, line breaks, drafts and completion', async () => {
  const testEnvironment = new Machine({
    'src/median.js': '',
    'my notes.md': '',
    'media.log': '',
    '.gitignore': '*.log\n',
  })
  const {
    page,
    messageInput,
    sendMessage,
    waitForReply,
    getButton,
    getAgentRequests,
    getUserMessagesJson,
    errors,
    runAxe,
  } = await startApp(testEnvironment)
  const cdpSession = await page.context().newCDPSession(page)
  await messageInput.focus()
  for (const text of ['n', 'ni', 'ni hao'])
    await cdpSession.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length })
  await cdpSession.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 })
  expect(await messageInput.inputValue()).toBe('ni hao')
  await cdpSession.send('Input.insertText', { text: '你好' })
  await messageInput.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 })
  await messageInput.press('Shift+Enter')
  await page.reload()
  expect(await messageInput.inputValue()).toBe('你好\n')

  await page.keyboard.type('see @medi')
  await expect.poll(() => page.getByRole('option').allTextContents()).toEqual(['median.jssrc/'])
  expect(await runAxe()).toEqual([])
  await messageInput.press('Enter')
  await page.keyboard.type('@notes')
  await expect.poll(() => page.getByRole('option').allTextContents()).toEqual(['my notes.md'])
  await messageInput.press('Tab')
  await messageInput.press('Enter')
  await waitForReply(1)
  expect(getUserMessagesJson()).toContain(JSON.stringify('你好\nsee @src/median.js @"my notes.md" ').slice(1, -2))
  expect(await page.getByRole('group', { name: 'Usage' }).textContent()).toMatch(/context.* in, .* out\d+% cached.*\$/)

  await page.keyboard.type('/he')
  await page.getByRole('option', { name: '/help' }).waitFor()
  await messageInput.press('Enter')
  expect(await messageInput.inputValue()).toBe('/help ')
  await messageInput.press('Enter')
  await page.getByRole('region', { name: 'Conversation' }).getByText('/help').first().waitFor()
  await sendMessage('/etc/hosts is a path')
  await waitForReply(2)
  expect(getUserMessagesJson()).toContain('/etc/hosts is a path')
  expect(getUserMessagesJson()).not.toContain('/help')

  await messageInput.fill('For later')
  await getButton('New session').click()
  expect(await messageInput.inputValue()).toBe('')
  await page.goBack()
  await expect.poll(() => messageInput.inputValue()).toBe('For later')

  await cdpSession.send('Emulation.setTouchEmulationEnabled', { enabled: true })
  await sendMessage('On a phone')
  expect(await messageInput.inputValue()).toBe('On a phone\n')
  expect(getAgentRequests()).toHaveLength(2)
  expect(errors).toEqual([])
})

browserTest('queued messages persist after a stop, are editable, and are delivered once', async () => {
  const testEnvironment = new Machine()
  const {
    page,
    messageInput,
    sendMessage,
    waitForReply,
    getButton,
    getAgentRequests,
    getUserMessagesJson,
    errors,
    runAxe,
  } = await startApp(testEnvironment, [BLOCKING_STEP, BLOCKING_STEP])
  const queue = page.getByRole('region', { name: 'Queued' })
  await sendMessage('Start')
  await page.getByText('until [ -e go ]').first().waitFor()
  for (const text of ['First thought', 'Never mind']) {
    await sendMessage(text)
    await queue.getByText(text).waitFor()
  }
  await messageInput.press('Escape')
  await getButton('Send now').waitFor()
  await queue.getByRole('button', { name: 'Remove' }).last().click()
  await queue.getByText('Never mind').waitFor({ state: 'detached' })
  await queue.getByRole('button', { name: 'Edit' }).click()
  await queue.getByRole('textbox').fill('Second thought')
  expect(await runAxe()).toEqual([])
  await getButton('Save').click()
  await getButton('Edit').waitFor()
  await getButton('Send now').click()

  await expect.poll(() => getAgentRequests().length).toBe(2)
  await sendMessage('Turn left', 'Control+Enter')
  await queue.getByText('Next step').waitFor()
  testEnvironment.write({ go: '' })
  await waitForReply(3)
  expect(getUserMessagesJson().match(/\w+ thought|Never mind|Turn left/g)).toEqual(['Second thought', 'Turn left'])
  expect(await queue.count()).toBe(0)
  expect(errors).toEqual([])
})

browserTest('the request includes attachments and picker settings, and a rejected message is restored', async () => {
  const testEnvironment = new Machine()
  const write = { calls: [{ name: 'write', args: { file_path: 'new.txt', content: 'x' } }] }
  const {
    page,
    messageInput,
    sendMessage,
    selectOption,
    waitForReply,
    getButton,
    getAgentRequests,
    getUserMessagesJson,
    errors,
    runAxe,
  } = await startApp(testEnvironment, [write])
  await selectOption('Effort', 'Max')
  await selectOption('Permissions', 'Read only')

  await page.locator('input[type=file]').setInputFiles([
    { name: 'dot.png', mimeType: 'image/png', buffer: Buffer.from(PIXEL, 'base64') },
    { name: 'data.bin', mimeType: 'application/octet-stream', buffer: Buffer.from([0, 1]) },
  ])
  await page.evaluate(PASTE_AND_DROP)
  for (const name of ['data.bin', 'pasted.txt', 'dropped.txt']) await getButton(`Remove ${name}`).waitFor()
  await sendMessage('What is this?')
  await page.getByText('data.bin is neither an image nor UTF-8 text').waitFor()
  expect(await messageInput.inputValue()).toBe('What is this?')
  expect(await runAxe()).toEqual([])
  await getButton('Remove data.bin').click()
  await getButton('Send').click()
  await page.getByRole('button', { name: 'Deny' }).click()
  await waitForReply(2)
  expect(getUserMessagesJson()).toContain('data:image/png;base64,')
  expect(getUserMessagesJson()).toMatch(/pasted words.*dropped words/)
  const message = page.getByRole('article', { name: 'You' })
  await expect.poll(() => message.getByAltText('dot.png').evaluate((image) => image.naturalWidth)).toBe(1)
  expect(await message.getByRole('listitem').allTextContents()).toEqual(['pasted.txt', 'dropped.txt'])
  expect(await message.textContent()).not.toContain('pasted words')
  expect(getAgentRequests()[0]).toMatchObject({ reasoning_effort: 'max' })

  await selectOption('Permissions', 'Full access')
  await getButton('Permissions: Full access').waitFor()
  await page.getByRole('button', { name: 'Model:' }).click()
  await page.keyboard.type('deepseek-next')
  expect(await runAxe()).toEqual([])
  await page.keyboard.press('Enter')
  await getButton('Model: deepseek-next').waitFor()
  await sendMessage('Again')
  await waitForReply(3)
  expect(getAgentRequests()[2].model).toBe('deepseek-next')

  await getButton('New session').click()
  await getButton('Permissions: Workspace write').waitFor()
  expect(errors).toEqual([])
})

browserTest('the selected preset and network permission apply to the session', async () => {
  const args = { command: 'true', sandbox_permissions: 'network', justification: 'Install' }
  const networkStep = { calls: [{ name: 'bash', args }] }
  const { page, sendMessage, selectOption, waitForReply, getButton, getAgentRequests, errors } = await startApp(
    new Machine(),
    [networkStep, undefined, networkStep],
  )
  await selectOption('Preset', /^minimal/i)
  await selectOption('Permissions', /^Allow/)
  await sendMessage('Install it')
  await waitForReply(2)
  expect(
    getAgentRequests()[0]
      .tools.map((tool) => tool.function.name)
      .sort(),
  ).toEqual(['bash', 'edit', 'read'])
  await page.getByTitle('Preset: minimal').waitFor()
  await getButton('Permissions: Workspace write + network').waitFor()

  await selectOption('Permissions', 'Ask first')
  await getButton('Permissions: Workspace write').waitFor()
  await sendMessage('Once more')
  await page.getByRole('button', { name: 'Allow for this session' }).click()
  await waitForReply(4)
  await getButton('Permissions: Workspace write + network').waitFor()
  expect(errors).toEqual([])
})

const PASTE_AND_DROP = `{
  const createDataTransfer = (name) => {
    const data = new DataTransfer()
    data.items.add(new File([name + ' words'], name + '.txt', { type: 'text/plain' }))
    return data
  }
  const textarea = document.querySelector('textarea')
  textarea.dispatchEvent(new ClipboardEvent('paste', { bubbles: true, clipboardData: createDataTransfer('pasted') }))
  textarea.dispatchEvent(new DragEvent('drop', { bubbles: true, dataTransfer: createDataTransfer('dropped') }))
}`

browserTest('a paste that exceeds the message length limit is rejected before insertion', async () => {
  const { page, messageInput } = await startApp(new Machine())
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write'])
  await page.evaluate(() => navigator.clipboard.writeText('x'.repeat(4_000_001)))
  await messageInput.press('ControlOrMeta+v')
  await page.getByText('at most 4,000,000 characters').waitFor()
  expect(await messageInput.inputValue()).toBe('')
})
