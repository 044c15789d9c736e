import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

const TOOL_CALL = { calls: [{ name: 'get_ticket_number', args: { queue: 'doctor' } }] }
const createErrorReply = (status, message) => ({ status, json: { error: { message } } })
const completeTask = ({ messages }) => (messages.at(-1).role === 'tool' ? { text: messages.at(-1).content } : TOOL_CALL)

async function runDoctor(script, args = ['--model', 'deepseek-flash']) {
  const testEnvironment = new Machine({ 'AGENTS.md': 'workspace-marker' })
  const { requests } = await testEnvironment.play(script)
  return { testEnvironment, requests, ...(await testEnvironment.dsh(['doctor', ...args])) }
}

test('a working model passes every check', async () => {
  const { code, stdout } = await runDoctor(completeTask)
  const passedChecks = [...stdout.matchAll(/^ok +(.+?) {2}/gm)].map(([, name]) => name).join()
  expect(passedChecks).toBe('Key,Connection,Model id,Streaming,Tool call,Tool result,Usage,Window,Price')
  expect(code).toBe(0)
})

test('the task sends no workspace content and stores no session', async () => {
  const { testEnvironment, requests } = await runDoctor(completeTask)
  expect(requests.map(({ raw }) => raw.includes('workspace-marker') || raw.includes(testEnvironment.cwd))).toEqual([
    false,
    false,
  ])
  expect(existsSync(join(testEnvironment.dshHome, 'sessions'))).toBe(false)
})

test('without --model, no request is sent', async () => {
  expect((await runDoctor([], [])).requests).toEqual([])
})

test.each([
  ['Key', [createErrorReply(401, 'Invalid key')]],
  ['Connection', [createErrorReply(503, 'Overloaded')]],
  ['Model id', [createErrorReply(400, 'Model Not Exist')]],
  ['Streaming', [{ json: { choices: [] } }]],
  ['Tool call', [createErrorReply(400, 'gemma does not support tools')]],
  ['Tool call', [{ text: 'I cannot call tools.' }]],
  ['Tool result', [TOOL_CALL, createErrorReply(400, 'Roles must alternate')]],
  ['Tool result', [TOOL_CALL, { text: 'I received no result.' }]],
])('the check "%s" fails with a fix for %j', async (name, script) => {
  const { code, stdout } = await runDoctor(script)
  expect(stdout).toMatch(new RegExp(`^FAIL +${name} .*\\n +Fix: `, 'm'))
  expect(code).toBe(1)
})
