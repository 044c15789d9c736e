import { renameSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createCall, waitForIdle, spawnClient, createTestEnvironment } from './start.ts'

async function resumeAfterRename() {
  const testEnvironment = await createTestEnvironment([
    { text: 'First.' },
    createCall('write', { file_path: 'a.txt', content: 'a' }),
    { text: 'Written.' },
  ])
  const { sessionId } = JSON.parse(
    (await testEnvironment.headless('--json', 'First task')).stdout.trim().split('\n').at(-1),
  )
  renameSync(testEnvironment.cwd, `${testEnvironment.cwd}-renamed`)
  Object.assign(testEnvironment, { cwd: `${testEnvironment.cwd}-renamed` })
  const pty = spawnClient(testEnvironment, ['--resume', sessionId])
  await pty.waitForScreen('[y/N]')
  return { testEnvironment, pty }
}

test('a session whose directory is missing moves to the current one on confirmation', async () => {
  const { testEnvironment, pty } = await resumeAfterRename()
  pty.type('y\r')
  await pty.waitForScreen('context ')
  pty.type('Write it\r')
  await waitForIdle(pty, 'Written.')
  expect(testEnvironment.read('a.txt')).toBe('a')
})

test('declining the move exits with the cause', async () => {
  const { pty } = await resumeAfterRename()
  pty.type('\r')
  expect(await pty.exited).toBe(2)
  expect(pty.text.replaceAll('\n', '')).toContain('dsh sessions move')
})
