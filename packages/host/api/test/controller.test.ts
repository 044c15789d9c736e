import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startApi } from './fixture.ts'

test('a session whose workspace directory is missing can be forked, but the fork runs no turn', async () => {
  const { testEnvironment, callApi, tryCallApi, waitForStatus } = await startApi([])
  const cwd = join(testEnvironment.root, 'project')
  mkdirSync(cwd)
  const id = await callApi('sessions/create', { cwd })
  await callApi('chat/send', { id, prompt: { text: 'task' } })
  await waitForStatus(id, 'idle')
  rmSync(cwd, { recursive: true })

  const forkId = await callApi('sessions/fork', { id })
  expect(await tryCallApi('chat/resume', { id: forkId })).toMatchObject({ error: { code: 'WORKSPACE_MISSING' } })
  expect(testEnvironment.model.requests).toHaveLength(1)
})

test('a queued message cannot be edited to exceed the length limit', async () => {
  const { callApi, tryCallApi, startSession, waitForStatus } = await startApi([{ hang: true }])
  const id = await startSession()
  await callApi('chat/send', { id, prompt: { text: 'queued' } })
  const messageId = (await waitForStatus(id, 'running')).state.queue.at(-1).id
  const result = await tryCallApi('chat/editQueued', { id, messageId, text: 'x'.repeat(4_000_001) })
  expect(result).toMatchObject({ error: { code: 'TOO_LARGE' } })
})
