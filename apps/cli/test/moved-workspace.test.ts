import { existsSync, mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

const WRITE = { calls: [{ name: 'write', args: { file_path: 'notes.txt', content: 'note' } }] }

/** A stored session whose directory was renamed to `testEnvironment.cwd`. */
async function createOrphanSession() {
  const testEnvironment = new Machine()
  const { cwd } = testEnvironment
  const oldDirectory = join(cwd, '../old')
  mkdirSync(oldDirectory)
  await testEnvironment.play([{ text: 'First.' }])
  Object.assign(testEnvironment, { cwd: oldDirectory })
  const { sessionId } = JSON.parse(
    (await testEnvironment.headless('--json', 'First task')).stdout.trim().split('\n').at(-1),
  )
  renameSync(oldDirectory, cwd)
  Object.assign(testEnvironment, { cwd })
  return { testEnvironment, oldDirectory, sessionId }
}

test.each([[[]], [['--fork']]])('--resume %j stops before any request if the directory is missing', async (flags) => {
  const { testEnvironment, oldDirectory, sessionId } = await createOrphanSession()
  const { requests } = await testEnvironment.play([WRITE])
  const { code, stderr } = await testEnvironment.headless('--resume', sessionId, ...flags, 'Write a note')
  expect([code, requests.length, existsSync(oldDirectory)]).toEqual([2, 0, false])
  expect(stderr).toContain(oldDirectory)
  expect(stderr).toContain(`dsh sessions move ${sessionId}`)
})

test('a moved session continues in the new directory with its history', async () => {
  const { testEnvironment, oldDirectory, sessionId } = await createOrphanSession()
  await testEnvironment.dsh(['sessions', 'list'])
  expect((await testEnvironment.dsh(['sessions', 'move', sessionId])).code).toBe(0)
  const { requests } = await testEnvironment.play([WRITE, { text: 'Done.' }])
  expect((await testEnvironment.headless('--continue', 'Write a note')).code).toBe(0)
  expect([testEnvironment.read('notes.txt'), existsSync(oldDirectory)]).toEqual(['note', false])
  expect(requests[0].raw).toContain('First task')
  expect(requests[0].raw).toContain(`Working directory: ${testEnvironment.cwd}`)
  const listed = JSON.parse((await testEnvironment.dsh(['sessions', 'list', '--json'])).stdout)
  expect(listed).toMatchObject([{ id: sessionId, cwd: testEnvironment.cwd }])
})

test('a directory that disappears in mid-turn fails the turn and is not recreated', async () => {
  const testEnvironment = new Machine()
  await testEnvironment.play([{ calls: [{ name: 'bash', args: { command: 'mv "$PWD" "$PWD-renamed"' } }] }, WRITE])
  const { code, stderr } = await testEnvironment.headless('--permission', 'danger-full-access', 'Rename the project')
  expect([code, existsSync(testEnvironment.cwd)]).toEqual([1, false])
  expect(stderr).toContain('no longer exists')
})
