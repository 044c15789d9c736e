import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { browserTest, Machine } from '@dsh/testkit'
import { expect } from 'vitest'
import { startSession } from './tab-page.ts'

const createBashStep = (command) => ({ calls: [{ name: 'bash', args: { command } }] })

browserTest('a rewind is previewed, restores files and the draft, and can be undone', async () => {
  const testEnvironment = new Machine({ 'app.ts': '0', 'notes.md': '0', '.gitignore': '.env' })
  const replies = [
    createBashStep('echo -n 1 > app.ts'),
    { text: 'One.' },
    createBashStep('echo -n 2 | tee app.ts notes.md new.ts .env z\u202ecod.sh'),
    { text: 'Two.' },
  ]
  await testEnvironment.play(({ tools }) => (tools ? replies.shift() : { text: 'Numbers' }))
  const { id, sendMessage, openTab } = await startSession(testEnvironment)
  await sendMessage('First.')
  await sendMessage('Second, <b>wrong</b>.')
  const { page, errors, runAxe } = await openTab('Chat')
  await page.getByText('Two.').first().waitFor()
  testEnvironment.write({ 'notes.md': 'mine' })
  const readFileStates = () => [
    testEnvironment.read('app.ts'),
    testEnvironment.read('notes.md'),
    existsSync(join(testEnvironment.cwd, 'new.ts')),
  ]
  const [dialog, messageInput] = [page.getByRole('dialog'), page.getByLabel('Message', { exact: true })]

  await page.getByRole('button', { name: 'Rewind to before this message' }).last().click()
  await dialog.getByText('Changed outside this session').waitFor()
  expect(await dialog.getByRole('list', { name: 'Changed while running' }).innerText()).toMatch(
    /app.ts\s+Revert\s+new.ts\s+Delete\s+z\\u202ecod.sh/,
  )
  expect(await runAxe()).toEqual([])
  await dialog.getByRole('button', { name: 'Rewind' }).click()
  await page.getByText('Rewound.', { exact: true }).waitFor()
  expect(await messageInput.inputValue()).toBe('Second, <b>wrong</b>.')
  expect(await page.getByText('Two.').count()).toBe(0)
  expect(readFileStates()).toEqual(['1', 'mine', false])

  await page.getByRole('button', { name: 'Undo' }).click()
  await dialog.getByText('Recreate').first().waitFor()
  await dialog.getByRole('button', { name: 'Undo' }).click()
  await page.waitForURL(`**/s/${id}`)
  expect(readFileStates()).toEqual(['2', 'mine', true])

  await messageInput.fill('/rewind 1 overwrite yes')
  await messageInput.press('Enter')
  await page.getByRole('button', { name: 'Open that session' }).click()
  await page.waitForURL((url) => !url.pathname.includes(id))
  await expect.poll(() => messageInput.inputValue()).toBe('First.')
  expect(readFileStates()).toEqual(['0', '0', false])
  await messageInput.press('Enter')
  await page.getByText('done', { exact: true }).first().waitFor()
  await page.getByText('Rewound.', { exact: true }).waitFor({ state: 'detached' })
  expect(errors).toEqual([])
})
