import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { FIXTURE, isAlive } from '../../../connect/mcp/test/servers.ts'
import { createBashCall, startEditorSession, selectOption, startEditor } from './editor.ts'

const server = { name: 'own', command: process.execPath, args: [FIXTURE], env: [] }
const lookCall = { calls: [{ name: 'mcp__own__look', args: {} }] }
const parsePid = (result) => Number(/in (\d+)/.exec(result)[1])

test('what a plugin prints goes to stderr, from its import to its unloading', async () => {
  const testEnvironment = new Machine({
    'noisy.yml': '- insert: [{ id: noisy, name: ./noisy.mjs }]',
    'noisy.mjs': `console.log('imported')
      export function apply(ctx) {
        process.stdout.write('started\\n')
        ctx.on('agent/created', () => console.info('created'))
        ctx.effect(() => () => console.log('unloaded'))
      }`,
  })
  const editor = await startEditorSession(testEnvironment, [], { args: ['--patch', 'noisy.yml'] })
  editor.run.child.stdin.write('not JSON\n')
  expect(await editor.prompt('Hello')).toBe('end_turn')
  await editor.quit()
  expect(editor.run.stderr).toBe('imported\nstarted\ncreated\nunloaded\n')
})

test('a missing key is reported with the remedy, and the session works once it is set', async () => {
  const testEnvironment = new Machine()
  delete testEnvironment.env.DEEPSEEK_API_KEY
  const editor = await startEditorSession(testEnvironment, [])
  const message = expect.stringContaining('dsh auth set deepseek')
  await expect(editor.prompt('Hello')).rejects.toMatchObject({ code: -32000, message })
  testEnvironment.write({ '../home/.dsh/.env': 'DEEPSEEK_API_KEY=sk-test-0123456789' })
  expect(await editor.prompt('Hello')).toBe('end_turn')
  await editor.quit()
})

test("the editor's MCP servers serve one session, and end with it", async () => {
  const testEnvironment = new Machine()
  await testEnvironment.play([lookCall])
  const editor = await startEditor(testEnvironment)
  editor.onRequest = selectOption('allowed-once')
  const old = { type: 'sse', name: 'old', url: `${testEnvironment.model.url}/sse`, headers: [] }
  const { sessionId } = await editor.open({ mcpServers: [server, old] })
  await editor.prompt('Look')
  const pid = parsePid(testEnvironment.results[0])
  expect(editor.getText()).toMatch(/MCP server "old": .*not supported/)

  await editor.open()
  await editor.prompt('And here?')
  expect(testEnvironment.model.requests.at(-1).raw).not.toContain('mcp__own')
  expect(isAlive(pid)).toBe(true)
  await editor.request('session/close', { sessionId })
  expect(isAlive(pid)).toBe(false)
  await editor.quit()
})

test('closing stdin during a command terminates every child process, and leaves the session loadable', async () => {
  const testEnvironment = new Machine({ pid: '' })
  testEnvironment.env.DSH_PERMISSION_MODE = 'danger-full-access'
  await testEnvironment.play([lookCall, createBashCall('sleep 600 & echo $! > pid; wait')])
  const editor = await startEditor(testEnvironment)
  editor.onRequest = selectOption('allowed-once')
  await editor.open({ mcpServers: [server] })
  editor.prompt('Work').catch(() => {})
  await expect.poll(() => testEnvironment.read('pid')).toMatch(/\d\n/)
  const pids = [parsePid(testEnvironment.results[0]), Number(testEnvironment.read('pid'))]

  const next = await startEditor(testEnvironment)
  await expect(next.load(editor.sessionId)).rejects.toMatchObject({ data: { code: 'SESSION_IN_USE' } })
  await editor.quit()
  await expect.poll(() => pids.filter(isAlive)).toEqual([])
  await next.load(editor.sessionId)
  expect(next.getCalls()).toMatchObject([{ status: 'completed' }, { status: 'failed' }])
  await next.quit()
})

test('a session uses the cwd from the editor, and invalid requests are reported with their cause', async () => {
  const testEnvironment = new Machine()
  const cwd = join(testEnvironment.root, 'other')
  mkdirSync(cwd)
  const editor = await startEditorSession(testEnvironment, [createBashCall('pwd')])
  await editor.open({ cwd })
  await editor.prompt('Where?')
  expect(testEnvironment.results).toEqual([expect.stringContaining(cwd)])
  await editor.request('session/close')

  await expect(editor.prompt('Hello')).rejects.toThrow(/is not open/)
  await expect(editor.load(editor.sessionId)).rejects.toThrow(`This session works in ${cwd}.`)
  await editor.request('session/resume', { cwd })
  expect(editor.getText('user_message_chunk')).toBe('')
  for (const id of ['unknown', '../../x']) await expect(editor.load(id)).rejects.toMatchObject({ code: -32002 })
  for (const path of ['.', join(cwd, 'missing')]) await expect(editor.open({ cwd: path })).rejects.toThrow(/absolute/)
  await editor.quit()
})

test.each([
  [['--help'], '', { code: 0, stdout: expect.stringContaining('Usage: dsh --profile acp') }],
  [['--explain', 'acp'], '', { code: 0, stdout: expect.stringContaining('Row "acp" is enabled') }],
  [['Fix it'], '', { code: 2, stdout: '', stderr: expect.stringContaining('from an editor') }],
  [[], 'x'.repeat(33 * 2 ** 20), { code: 1, stdout: '', stderr: expect.stringContaining('over 32 MiB') }],
])('started manually with %j', async (args, input, result) => {
  expect(await new Machine().dsh(['--profile', 'acp', ...args], input)).toMatchObject(result)
})
