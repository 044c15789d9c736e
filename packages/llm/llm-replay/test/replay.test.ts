import { join } from 'node:path'
import Llm, { BlockAssembler, createToolResultMessage, createTextBlock, getText } from '@dsh/llm'
import { ask, startHarness, createTempDirectory, createTextMessage, writeFiles } from '@dsh/testkit'
import { Context } from 'cordis'
import { expect, onTestFinished, test } from 'vitest'
import * as replay from '../src/index.ts'

const SCRIPT = `- reasoning: Look first.
  calls:
    - name: bash
      args: { command: node --test }
- expect: fail 0
  text: The tests pass.
`

async function startReplay(cwd) {
  const ctx = new Context()
  onTestFinished(() => ctx.fiber.dispose())
  ctx.provide('launch', { cwd })
  await ctx.plugin(Llm)
  await ctx.plugin(replay)
  async function sendRequest(messages, model = 'script.yml') {
    const reply = new BlockAssembler()
    for await (const chunk of ctx.llm.stream({ provider: 'replay', model, messages })) reply.push(chunk)
    return { reply: reply.message({ provider: 'replay', model }), failure: reply.finish.failure }
  }
  return { ctx, sendRequest }
}

async function resumeAfterFirstReply(result) {
  const cwd = createTempDirectory({ 'script.yml': SCRIPT })
  const { reply } = await (await startReplay(cwd)).sendRequest([createTextMessage('Go.')])
  const history = [
    createTextMessage('Go.'),
    reply,
    createToolResultMessage(reply.content[1].id, [createTextBlock(result)], false),
  ]
  return { history: JSON.parse(JSON.stringify(history)), ...(await startReplay(cwd)) }
}

test('a script resumes from a stored history until SCRIPT_ENDED', async () => {
  const { history, sendRequest } = await resumeAfterFirstReply('# fail 0')
  expect(history[1].content).toMatchObject([{ text: 'Look first.' }, { arguments: '{"command":"node --test"}' }])
  const { reply } = await sendRequest(history)
  expect(getText(reply.content)).toBe('The tests pass.')
  expect((await sendRequest([...history, reply, createTextMessage('More.')])).failure.code).toBe('SCRIPT_ENDED')
})

test('a reply fails if its expect text is not in the tool results', async () => {
  const { history, sendRequest } = await resumeAfterFirstReply('# fail 1')
  const { reply, failure } = await sendRequest([...history, createTextMessage('fail 0')])
  expect(failure.message).toMatch(/Reply 2 .* expects "fail 0".*# fail 1/)
  expect(reply.content).toEqual([])
})

test.each([
  ['JSON', '[{"text": "one\\ntwo\\n"}]'],
  ['YAML with a BOM and CRLF', '\ufeff- text: |\r\n    one\r\n    two\r\n'],
])('a script may be %s', async (_form, script) => {
  const { sendRequest } = await startReplay(createTempDirectory({ 'script.yml': script }))
  expect(getText((await sendRequest([])).reply.content)).toBe('one\ntwo\n')
})

test('a script that is edited is read again', async () => {
  const cwd = createTempDirectory({ 'script.yml': '- text: old' })
  const { sendRequest } = await startReplay(cwd)
  await sendRequest([])
  writeFiles(cwd, { 'script.yml': '- text: newer' })
  expect(getText((await sendRequest([])).reply.content)).toBe('newer')
})

test.each([
  ['is missing', {}, /no such file/],
  ['is a directory', { 'script.yml/a': '' }, /not a file/],
  ['is empty', { 'script.yml': '# nothing\n' }, /list of replies/],
  ['is not YAML', { 'script.yml': '- text: a\n- text: [b\n' }, /:[23]\b|line [23]/],
  ['has a misspelt field', { 'script.yml': '- text: a\n- txt: b' }, /reply 2.*txt/],
  ['has a nameless call', { 'script.yml': '- calls: [{ args: {} }]' }, /reply 1.*calls.*name/],
  ['has a reply without text or calls', { 'script.yml': '- reasoning: a' }, /reply 1.*text or calls/],
  ['is too large', { 'script.yml': '#'.repeat(2 * 1024 * 1024) }, /1 MiB/],
])('a script that %s is rejected before the run', async (_case, files, cause) => {
  const cwd = createTempDirectory(files)
  const { ctx } = await startReplay(cwd)
  const { message } = await ctx.llm.resolveModelInfo('replay', 'script.yml').catch((error) => error)
  expect(message).toContain(join(cwd, 'script.yml'))
  expect(message).toMatch(cause)
})

test('the provider and its models are labelled as scripted', async () => {
  const { ctx } = await startReplay(createTempDirectory())
  const names = [...ctx.llm.listProviders(), ...(await ctx.llm.listModels('replay'))].map(({ name }) => name)
  expect(names).toEqual(['Replay (scripted)', 'example (scripted)'])
})

test('the agent loop replays a script across turns', async () => {
  const { ctx, createAgent } = await startHarness()
  ctx.provide('launch', { cwd: createTempDirectory({ 'script.yml': '- text: one\n- text: two' }) })
  await ctx.plugin(replay)
  const agent = await createAgent({ agentOptions: { provider: 'replay', model: 'script.yml' } })
  await ask(agent, 'a')
  await ask(agent, 'b')
  expect(agent.session.deriveMessages().map(({ content }) => getText(content))).toEqual(['a', 'one', 'b', 'two'])
})
