import { browserTest, Machine } from '@dsh/testkit'
import { expect } from 'vitest'
import { startSession } from './tab-page.ts'

browserTest('a subagent card displays its steps, approval and answer, and opens its session', async () => {
  const testEnvironment = new Machine()
  const replies = [
    { calls: [{ name: 'subagent', args: { description: 'Survey the tests', prompt: 'List the tests.' } }] },
    { calls: [{ name: 'glob', args: { pattern: '*.test.ts' } }] },
    { calls: [{ name: 'bash', args: { command: 'touch ~/note', writable_dir: '~' } }] },
    { text: 'There are **no** tests.' },
    { text: 'All surveyed.' },
  ]
  await testEnvironment.play(({ tools }) => (tools ? replies.shift() : { text: 'Survey' }))
  const { sendMessage, openTab } = await startSession(testEnvironment)
  await sendMessage('Survey.')
  const { page, errors, runAxe } = await openTab('Chat')
  await page.locator('.subagent-steps').getByText('touch ~/note').waitFor()
  expect(await runAxe()).toEqual([])
  await page.getByRole('button', { name: /^Allow once/ }).click()
  await page.getByText('All surveyed.').first().waitFor()
  expect(testEnvironment.read('../home/note')).toBe('')

  await page.getByRole('button', { name: 'Subagent: Survey the tests' }).click()
  await page.locator('.subagent strong').waitFor()
  await page.getByRole('button', { name: 'Open its session' }).click()
  await page.getByText('List the tests.').first().waitFor()
  expect(errors).toEqual([])
})

browserTest('a subagent card excludes forked history and the output of other calls', async () => {
  const testEnvironment = new Machine()
  const createFollowUpArgs = ({ raw }) => ({
    subagent_id: /subagent ([\w-]{36})/.exec(raw)[1],
    message: 'And the docs?',
  })
  const replies = [
    () => ({ calls: [{ name: 'glob', args: { pattern: '*.parent' } }] }),
    () => ({ calls: [{ name: 'subagent', args: { prompt: 'Count the tests.', fork: true } }] }),
    () => ({ text: 'No tests.' }),
    (request) => ({ calls: [{ name: 'send_message', args: createFollowUpArgs(request) }] }),
    () => ({ text: 'No docs.' }),
    () => ({ text: 'All counted.' }),
  ]
  await testEnvironment.play((request) => (request.tools ? replies.shift()(request) : { text: 'Count' }))
  const { sendMessage, openTab } = await startSession(testEnvironment)
  await sendMessage('Count.')
  const { page } = await openTab('Chat')
  await page.getByText('All counted.').first().waitFor()
  for (const name of [/Count the tests/, /And the docs/]) await page.getByRole('button', { name }).click()
  await expect
    .poll(() => page.locator('.subagent').allTextContents())
    .toEqual(['No tests.Open its session', 'No docs.Open its session'])
})
