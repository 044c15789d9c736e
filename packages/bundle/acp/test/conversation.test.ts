import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Machine } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { formatCodeFence } from '../src/content.ts'
import { createBashCall, startEditorSession, startEditor, createTextBlock } from './editor.ts'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const image = { type: 'image', mimeType: 'image/png', data: PIXEL }
const createEditCall = (old_string, new_string) => ({
  name: 'edit',
  args: { file_path: 'a.txt', old_string, new_string },
})

test('a turn streams, shows its calls and plan, and is the same when loaded by another process', async () => {
  const testEnvironment = new Machine({ 'a.txt': 'one\ntwo\n' })
  const todos = [{ content: 'Fix it', status: 'in_progress' }]
  const editor = await startEditorSession(testEnvironment, [
    { reasoning: 'Look first.', calls: [{ name: 'read', args: { file_path: 'a.txt', offset: 1 } }] },
    { calls: [createEditCall('two', '二'), createEditCall('absent', 'x'), { name: 'todo_write', args: { todos } }] },
    createBashCall('echo "\\`\\`\\`"; cat a.txt'),
    { calls: [{ name: 'edit', args: '{"file_path": 3' }] },
    { text: ['All ', 'done.'] },
  ])
  expect(await editor.prompt('Fix a.txt')).toBe('end_turn')

  const path = join(testEnvironment.cwd, 'a.txt')
  expect(testEnvironment.read(path)).toBe('one\n二\n')
  expect(editor.getCalls()).toMatchObject([
    { kind: 'read', title: 'Read a.txt', status: 'completed', locations: [{ path, line: 1 }] },
    { kind: 'edit', status: 'completed', content: [{ type: 'diff', path, newText: expect.stringContaining('二') }] },
    { kind: 'edit', status: 'failed', content: [{ type: 'content' }] },
    { name: 'todo_write', status: 'completed' },
    { kind: 'execute', content: [{ content: createTextBlock('````\n```\none\n二\n````') }] },
    { name: 'edit', status: 'failed', rawInput: '{"file_path": 3' },
  ])
  expect(editor.getUpdates('plan')).toMatchObject([{ entries: todos }])
  expect([editor.getText('agent_thought_chunk'), editor.getText()]).toEqual(['Look first.', 'All done.'])
  expect(editor.getUpdates('session_info_update')).toMatchObject([{ title: 'Fix a.txt' }])
  expect(editor.getUpdates('usage_update').at(-1)).toMatchObject({ cost: { currency: 'USD' } })
  await editor.quit()

  const next = await startEditor(testEnvironment)
  const { sessions } = await next.agent.request('session/list', { cwd: testEnvironment.cwd })
  expect(sessions).toMatchObject([{ sessionId: editor.sessionId, title: 'Fix a.txt', cwd: testEnvironment.cwd }])
  await next.load(editor.sessionId)
  expect(next.getCalls()).toEqual(editor.getCalls())
  expect(next.getUpdates('plan')).toEqual(editor.getUpdates('plan'))
  expect(['user_message_chunk', 'agent_thought_chunk', undefined].map((kind) => next.getText(kind))).toEqual([
    'Fix a.txt',
    'Look first.',
    'All done.',
  ])
  expect(await next.prompt('More')).toBe('end_turn')
  expect(testEnvironment.model.requests.at(-1).raw).toContain('All done.')
  await next.quit()
})

test('mentions, embedded files and images reach the model, and unsupported content is rejected', async () => {
  const testEnvironment = new Machine()
  const editor = await startEditorSession(testEnvironment, [])
  const path = join(testEnvironment.cwd, 'my file.ts')
  const uri = pathToFileURL(path).href
  const createBlobResource = (content) => ({ type: 'resource', resource: { uri: 'zed:///note', blob: btoa(content) } })
  for (const [expectedMessage, ...blocks] of [
    [/empty/, ' '],
    [/audio/, { type: 'audio', mimeType: 'audio/wav', data: '' }],
    [/cannot be used as an image/, { ...image, data: 'AAAA' }],
    [/at most 20 images/, ...Array(21).fill(image)],
    [/neither an image nor UTF-8/, createBlobResource('\0')],
    [/4,000,000/, 'x'.repeat(4_000_001)],
  ])
    await expect(editor.prompt(...blocks)).rejects.toMatchObject({
      code: -32602,
      message: expect.stringMatching(expectedMessage),
    })
  expect(testEnvironment.model.requests).toEqual([])

  const selection = { type: 'resource', resource: { uri: `${uri}#L1:2`, text: 'unsaved text' } }
  await editor.prompt(
    'Compare ',
    selection,
    ' with',
    { type: 'resource_link', name: 'b', uri },
    createBlobResource('a note'),
    image,
  )
  const expectedText = `Compare ${path}#L1:2 with ${path} zed:///note`
  const { raw } = testEnvironment.model.requests[0]
  for (const part of [expectedText, 'unsaved text', 'a note', 'data:image/png']) expect(raw).toContain(part)
  await editor.load(editor.sessionId)
  expect(editor.getText('user_message_chunk')).toBe(`${expectedText}<image>`)
  await editor.quit()
})

test('slash commands are announced after the session, and run without the model', async () => {
  const testEnvironment = new Machine()
  const editor = await startEditorSession(testEnvironment, [])
  expect(await editor.prompt('/help')).toBe('end_turn')
  expect(editor.getText()).toContain('/compact')
  expect(editor.getUpdates('available_commands_update').at(-1).availableCommands).toContainEqual(
    expect.objectContaining({ name: 'plan', input: { hint: '[task] | off' } }),
  )
  expect(editor.getMessages()[1].result).toMatchObject({ sessionId: editor.sessionId })
  expect(testEnvironment.model.requests).toEqual([])

  await editor.prompt('/plan Tidy up')
  expect(editor.getUpdates('current_mode_update')).toMatchObject([{ currentModeId: 'plan' }])
  await editor.prompt('/usr/bin/env is missing')
  expect(testEnvironment.model.requests.map(({ raw }) => raw)).toEqual([
    expect.stringContaining('Tidy up'),
    expect.stringContaining('/usr/bin/env is missing'),
  ])
  await editor.load(editor.sessionId)
  expect(editor.getUpdates('user_message_chunk').map(({ content }) => content.text)).toEqual([
    '/help',
    '/plan Tidy up',
    '/usr/bin/env is missing',
  ])
  await editor.quit()
})

test('a cancel stops a reply, a command and queued prompts, and the session continues', async () => {
  const testEnvironment = new Machine()
  const editor = await startEditorSession(testEnvironment, [
    { text: 'Partly', hang: true },
    createBashCall('echo begun; sleep 600'),
  ])
  const prompts = [editor.prompt('First'), editor.prompt('Never sent')]
  await expect.poll(() => editor.getText()).toBe('Partly')
  await editor.cancel()
  expect(await Promise.all(prompts)).toEqual(['cancelled', 'cancelled'])

  const sleeping = editor.prompt('Second')
  await expect.poll(() => JSON.stringify(editor.getCalls()[0]?.content)).toContain('begun')
  await editor.cancel()
  expect(await sleeping).toBe('cancelled')
  expect(editor.getCalls()).toMatchObject([{ status: 'failed' }])

  expect(await editor.prompt('Third')).toBe('end_turn')
  expect(testEnvironment.model.requests.at(-1).raw).not.toContain('Never sent')
  await editor.quit()
})

test('a cancel that arrives with its prompt is not lost', async () => {
  const editor = await startEditorSession(new Machine(), () => ({ hang: true }))
  const { sessionId, run } = editor
  const lines = [
    { jsonrpc: '2.0', id: 'raw', method: 'session/prompt', params: { sessionId, prompt: [createTextBlock('Go')] } },
    { jsonrpc: '2.0', method: 'session/cancel', params: { sessionId } },
  ]
  run.child.stdin.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
  await expect.poll(() => run.stdout).toContain('"stopReason":"cancelled"')
})

test('a truncated reply, a retry and a failure are each reported', async () => {
  const providerError = { status: 400, json: { error: { message: 'Not that way' } } }
  const script = [{ text: 'Long', finish: 'length' }, { status: 500, headers: { 'retry-after': '0' } }, providerError]
  const editor = await startEditorSession(new Machine(), script, { capabilities: { session: { notices: {} } } })
  expect(await editor.prompt('Go')).toBe('max_tokens')
  await expect(editor.prompt('Again')).rejects.toThrow(/Not that way/)
  expect(editor.getUpdates('notice')).toMatchObject([{ title: expect.stringContaining('Retrying in 1 s (1 of 5)') }])
  await editor.quit()
})

test('no output can close its fence', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('`', '```', '\n', 'a', ' ') }), (output) => {
      const [fence, ...lines] = formatCodeFence(output).split('\n')
      expect(lines.filter((line) => line.includes(fence))).toEqual([fence])
    }),
    { seed: 1 },
  )
})
