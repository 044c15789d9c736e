import { expect, test } from 'vitest'
import { waitForIdle, startClient } from './start.ts'

test('a retry shows its cause and a countdown until it is interrupted', async () => {
  const rateLimit = { status: 429, headers: { 'retry-after': '200' }, json: { error: { message: 'Slow down' } } }
  const { testEnvironment, pty } = await startClient([rateLimit])
  pty.type('go\r')
  await pty.waitForScreen(/Slow down.*Retrying in 1\d\d s \(1 of 11\)/s)
  pty.type('\x1b')
  await waitForIdle(pty, 'Interrupted')
  expect(testEnvironment.model.requests).toHaveLength(1)
})
