import { browserTest, Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { assignLanes, getActivityDurations } from '../src/trajectory/time.ts'
import { startSession } from './tab-page.ts'

const createReadCall = (file_path) => ({ name: 'read', args: { file_path } })

test('overlapping calls use separate lanes, and their time is counted once', () => {
  const spans = [
    { activity: 'wait', from: 0, to: 10 },
    { activity: 'tool', from: 10, to: 50 },
    { activity: 'tool', from: 20, to: 60 },
    { activity: 'approval', from: 20, to: 35 },
    { activity: 'tool', from: 60, to: 70 },
  ] as const
  const spent = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 }
  const step = { index: 0, turn: 1, step: 1, startedAt: 0, ms: 70, status: 'done', spent } as const
  expect(getActivityDurations({ ...step, spans: [...spans] })).toEqual([10, 0, 0, 0, 45, 15])
  expect(assignLanes(spans).map(({ lane, laneCount }) => `${lane}/${laneCount}`)).toEqual([
    '0/1',
    '0/2',
    '1/2',
    '0/1',
    '0/2',
  ])
})

browserTest('the trajectory updates during a turn, and displays the request of a step', async () => {
  const testEnvironment = new Machine({ 'a.txt': 'apple <b>\n', 'b.txt': 'banana\n' })
  const replies = [
    { reasoning: 'Both files matter.', calls: [createReadCall('a.txt'), createReadCall('b.txt')] },
    { status: 503, json: { error: { message: 'Overloaded' } } },
    { calls: [{ name: 'bash', args: { command: 'sleep 0.3', description: 'Wait' } }] },
    { text: 'Two fruits.' },
    { text: 'Thinking it over', hang: true as const },
  ]
  // A request without tools generates the title.
  const model = await testEnvironment.play(({ tools }) => (tools ? replies.shift() : { text: 'Fruit' }))
  const { id, callRemote, sendMessage, openTab } = await startSession(testEnvironment)
  await sendMessage('Read both files.')
  const { page, errors, runAxe } = await openTab('Trajectory')
  await page.getByRole('button', { name: /Turn 1, step 3\s*Reply/ }).waitFor()
  await sendMessage('And now?')
  await page.getByRole('button', { name: /Turn 2, step 1.*Running/ }).waitFor()
  await page.getByRole('listitem').filter({ hasText: 'Retries' }).waitFor()
  expect(await runAxe()).toEqual([])
  await callRemote('chat/stop', { id })
  await page.getByRole('button', { name: /Running/ }).waitFor({ state: 'detached' })

  await page.getByRole('button', { name: /Turn 1, step 2/ }).press('Enter')
  const dialog = page.getByRole('dialog', { name: 'Turn 1, step 2' })
  await dialog.getByRole('button', { name: /apple <b>/ }).waitFor()
  expect(await dialog.innerText()).not.toContain('Two fruits.')
  expect(await runAxe()).toEqual([])
  await dialog.getByRole('radio', { name: 'JSON' }).click()
  await dialog.getByRole('button', { name: 'Copy JSON' }).waitFor()
  const request = JSON.parse(await dialog.locator('pre').innerText())
  const received = model.requests.filter(({ tools }) => tools)[2]
  expect(request.system).toBe(received.messages[0].content)
  expect(request.tools).toHaveLength(received.tools!.length)
  await dialog.getByRole('radio', { name: 'Timeline' }).click()
  await dialog.getByText(/Overloaded/).waitFor()
  expect(errors).toEqual([])
})
