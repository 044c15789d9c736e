import { delimiter, resolve } from 'node:path'
import { browserTest, Machine, writeFiles } from '@dsh/testkit'
import { expect } from 'vitest'
import { startSession } from './tab-page.ts'

browserTest('the chat displays language server references and diagnostics', async () => {
  const testEnvironment = new Machine()
  const patch = '- { id: tool-lsp, config: { waitMs: 60000 } }'
  writeFiles(testEnvironment.dshHome, { 'settings.yaml': 'lsp: { enabled: true }', 'cordis.patch.yml': patch })
  testEnvironment.env.PATH = [resolve('node_modules/.bin'), testEnvironment.env.PATH].join(delimiter)
  const calls = [
    { name: 'write', args: { file_path: 'a.ts', content: 'const size: string = 1\nexport default size\n' } },
    { name: 'lsp', args: { operation: 'references', file_path: 'a.ts', line: 1, symbol: 'size' } },
  ]
  const replies = [{ calls }]
  await testEnvironment.play(({ tools }) => (tools ? replies.shift() : { text: 'Size' }))
  const { sendMessage, openTab } = await startSession(testEnvironment)
  await sendMessage('Write it.')
  const { page, errors, runAxe } = await openTab('Chat', { width: 390 })
  await page.getByRole('button', { name: '1 new problem after the edits' }).click()
  await page.getByText("a.ts:1:error: Type 'number'").waitFor()
  await page.getByRole('button', { name: 'Find references for size in a.ts' }).click()
  expect(await page.locator('.tool-matches').innerText()).toContain('export default size')
  expect([await runAxe(), errors]).toEqual([[], []])
})
