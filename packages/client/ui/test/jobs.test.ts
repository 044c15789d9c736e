import { browserTest, Machine } from '@dsh/testkit'
import { expect } from 'vitest'
import { startSession } from './tab-page.ts'

const SERVE = 'seq 50; echo "<b>listening</b>"; until [ -e go ]; do sleep 0.05; done; cat go; sleep 600'
const PATCH = `
- { id: api-views, config: { idleMs: 300 } }
- insert: [{ id: unload-log, name: ./unload-log.mjs }]`
const UNLOAD_LOG_PLUGIN = `
import { appendFileSync } from 'node:fs'
export function apply(ctx) {
  ctx.on('agent/disposed', ({ agent }) => appendFileSync('unloaded', agent.id), { global: true })
}`

browserTest('the jobs panel displays output and stops a job after the idle timeout', async () => {
  const testEnvironment = new Machine({
    '../home/.dsh/cordis.patch.yml': PATCH,
    '../home/.dsh/unload-log.mjs': UNLOAD_LOG_PLUGIN,
  })
  const todos = Array.from({ length: 12 }, (_, index) => ({ content: `Step ${index}`, status: 'pending' }))
  const calls = [
    { name: 'todo_write', args: { todos } },
    { name: 'bash', args: { command: SERVE, run_in_background: true } },
    { name: 'terminal', args: { command: 'node', input: '6 * 7\n' } },
  ]
  const replies = [{ calls }, { text: 'Both are up.' }, { text: 'No jobs.' }]
  await testEnvironment.play(({ tools }) => (tools ? replies.shift() : { text: 'Serve' }))
  const { callRemote, sendMessage, openTab } = await startSession(testEnvironment)
  await sendMessage('Serve.')
  const { page, errors, runAxe } = await openTab('Chat')
  await page.getByText('Both are up.').first().waitFor()
  // A session that was used later and has no jobs is unloaded, so the first one has exceeded `idleMs` too.
  const controlId = await callRemote('sessions/create', { cwd: testEnvironment.cwd })
  await callRemote('chat/send', { id: controlId, prompt: { text: 'Reply.' } })
  await expect.poll(() => testEnvironment.read('unloaded')).toContain(controlId)

  const panel = page.getByRole('region', { name: 'Background jobs' })
  await panel.getByRole('button', { name: /2 running/ }).click()
  await panel.getByRole('button', { name: /^job-1/ }).click()
  await panel.getByRole('button', { name: /^job-2/ }).click()
  await panel.locator('pre', { hasText: /> 6 \* 7\s+42/ }).waitFor()
  testEnvironment.write({ go: `${testEnvironment.env.DEEPSEEK_API_KEY}\n` })
  await panel.locator('pre', { hasText: /<b>listening<\/b>\s+\[redacted:\w{8}\]/ }).waitFor()
  expect(await runAxe()).toEqual([])
  const { y, height } = (await page.getByRole('button', { name: 'Plan mode' }).boundingBox())!
  expect(y + height).toBeLessThanOrEqual(page.viewportSize()!.height)

  await panel.getByRole('button', { name: 'Stop job-1' }).click()
  await panel.getByText('the user stopped it').waitFor()
  await panel.getByRole('button', { name: /1 running/ }).waitFor()
  expect(errors).toEqual([])
})
