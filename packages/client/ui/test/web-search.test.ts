import { browserTest, Machine } from '@dsh/testkit'
import { expect } from 'vitest'
import { startSearchServer } from '../../../connect/web/test/servers.ts'
import { startSession } from './tab-page.ts'

browserTest('a search card lists its sources, and links only HTTP and HTTPS URLs', async () => {
  const testEnvironment = new Machine()
  const replies = [{ calls: [{ name: 'web_search', args: { query: 'node streams' } }] }]
  await testEnvironment.play(({ tools }) => (tools ? replies.shift() : { text: 'Streams' }))
  await startSearchServer(testEnvironment, [
    { title: 'Stream <b>API</b>', url: 'https://docs.test/stream', snippet: 'A stream is an interface for data.' },
    { title: 'Script', url: 'javascript:void(0)' },
  ])
  const { sendMessage, openTab } = await startSession(testEnvironment)
  await sendMessage('Search.')
  const { page, errors, runAxe } = await openTab('Chat', { width: 390, theme: 'dark' })
  await page.getByRole('button', { name: /node streams\s*Results: 2/ }).click()
  expect(await page.getByText('Search the web for').count()).toBe(0)
  expect(await page.locator('.web-sources a').allInnerTexts()).toEqual(['Stream <b>API</b>'])
  expect([await runAxe(), errors]).toEqual([[], []])
})
