import { browserTest, Machine } from '@dsh/testkit'
import { expect } from 'vitest'
import { startSession } from './tab-page.ts'

const CODE = `const { paths } = await tools.glob({ pattern: '*.txt' })
await tools.write({ file_path: 'index.md', content: paths.join('\\n') })
await tools.bash({ command: 'echo approved', sandbox_permissions: 'network' })
return paths.length + ' files'`

browserTest('a program is displayed with its nested calls, approvals and file changes', async () => {
  const testEnvironment = new Machine({ 'a.txt': 'a', 'b.txt': 'b' })
  testEnvironment.env.DSH_TOOLS_MODE = 'code'
  const replies = [{ calls: [{ name: 'run_code', args: { code: CODE, description: 'Index the notes' } }] }]
  await testEnvironment.play(({ tools }) => (tools && replies.shift()) || { text: 'Indexed.' })
  const { sendMessage, openTab } = await startSession(testEnvironment)
  const pendingSend = sendMessage('Index the notes.')
  const { page, errors, runAxe } = await openTab('Chat')

  await page.locator('.pending').getByText('echo approved').waitFor()
  await page.getByRole('button', { name: 'Allow once' }).click()
  await pendingSend
  await page.getByRole('button', { name: 'Index the notes', expanded: false }).click()
  await page.getByText('2 files', { exact: true }).waitFor()
  expect(await page.locator('.tool-prompt').first().innerText()).toContain('await tools.glob')
  expect(await page.locator('.chat-row[data-nested]').count()).toBe(3)
  expect(await runAxe()).toEqual([])
  await page.getByRole('tab', { name: 'Changes' }).click()
  await page.getByRole('button', { name: /index\.md\s*Created/ }).waitFor()
  expect(errors).toEqual([])
})

browserTest('a workflow card lists its phases and agents', async () => {
  const testEnvironment = new Machine({ '../home/.dsh/cordis.patch.yml': '- { id: workflow, disabled: false }' })
  const script = `phase('Review')
await parallel(['a.ts', 'b.ts'].map((label) => () => agent('job ' + label, { label })))
return agent('job: sum up', { label: 'Summary', phase: 'Report' })`
  const replies = [{ calls: [{ name: 'workflow', args: { meta: { name: 'Audit' }, script } }] }]
  await testEnvironment.play(({ tools, messages }) => {
    if (messages.some(({ content }) => content === 'job b.ts')) return { status: 400, json: {} }
    return (tools && replies.shift()) || { text: 'Fine.' }
  })
  const { sendMessage, openTab } = await startSession(testEnvironment)
  await sendMessage('Audit the code.')
  const { page, errors, runAxe } = await openTab('Chat', { theme: 'dark', width: 390 })
  await page.getByRole('button', { name: 'Audit', expanded: false }).click()
  const agents = page.getByRole('group', { name: 'Agents' })
  await agents.getByText('1 of 1 done').waitFor()
  expect(await agents.innerText()).toMatch(/Review 1 of 2 done\s+a\.ts\s+b\.ts\s+Failed\s+Report/)
  expect(await runAxe()).toEqual([])
  await agents.getByRole('button', { name: 'Summary' }).click()
  await page.getByRole('region', { name: 'Conversation' }).getByText('job: sum up', { exact: true }).waitFor()
  expect(errors).toEqual([])
})
