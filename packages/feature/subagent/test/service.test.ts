import * as approval from '@dsh/interaction/approval'
import { createTextBlock, getText } from '@dsh/llm'
import * as policy from '@dsh/sandbox/policy'
import { ask, eventsOf, resultsOf, startHarness, createTextMessage } from '@dsh/testkit'
import { expect, test } from 'vitest'
import LocalSubagents from '../src/local.ts'
import * as tools from '../src/tools.ts'

const createStubTool = (name) => ({
  name,
  description: '',
  parameters: {},
  output: { schema: {}, render: () => [createTextBlock('ran')] },
  execute: () => null,
})

async function createFixture(script) {
  const harness = await startHarness(script)
  const { ctx } = harness
  for (const plugin of [approval, policy, LocalSubagents, tools]) await ctx.plugin(plugin)
  const parent = await harness.createAgent()
  const { signal } = new AbortController()
  const spawnChild = (overrides) =>
    ctx.subagents.start('spawn', { prompt: [createTextBlock('task')], parent, signal, ...overrides })
  return { ...harness, parent, spawnChild }
}

const getLastText = ({ messages }) => getText(messages.at(-1).content)

test("a child obeys its parent's own filters, guards and approvals, and its own traits", async () => {
  const names = ['hidden', 'guarded', 'asked', 'filtered']
  const { ctx, model, parent, spawnChild } = await createFixture([
    { calls: names.map((name) => ({ name })) },
    { text: 'ok' },
  ])
  for (const name of names) ctx.tools.register(createStubTool(name))
  parent.ctx.tools.restrict({ deny: ['hidden'] })
  parent.ctx.tools.guard(({ name }) => (name === 'guarded' ? 'not that one' : undefined))
  parent.ctx.on('tools/pre-execute', async ({ name }, next) => (name === 'asked' ? { kind: 'ask' } : next()))
  parent.ctx.on('approval/request', async () => 'rejected')

  const run = await spawnChild({ persona: 'You review code.', toolFilter: { deny: ['filtered'] } })
  expect(await run.result).toEqual({ stopReason: 'completed', output: [createTextBlock('ok')] })
  expect(resultsOf(run.localAgent.session).join('\n')).toMatch(
    /no tool "hidden".*\n.*not that one\n.*rejected.*\n.*no tool "filtered"/,
  )
  expect(model.requests[0].system).toContain('You review code.')
  expect([ctx.subagents.list(), ctx.agents.roots()]).toEqual([['spawn', 'fork'], [parent]])
  await run.dispose()
  expect(ctx.agents.list()).toEqual([parent])
})

test("a child's permissions follow its parent's, and cannot be set wider", async () => {
  const { ctx, parent, spawnChild } = await createFixture([])
  const { session } = (await spawnChild()).localAgent
  const { sandboxPolicy } = ctx
  sandboxPolicy.set(session, { mode: 'danger-full-access' })
  expect(sandboxPolicy.of(session).mode).toBe('workspace-write')
  sandboxPolicy.set(parent.session, { mode: 'read-only' })
  expect(sandboxPolicy.of(session).mode).toBe('read-only')
})

test.each([false, true])(
  'cancellation propagates to every level (in the background: %s)',
  async (run_in_background) => {
    const createSubagentCall = (prompt) => ({ calls: [{ name: 'subagent', args: { prompt, run_in_background } }] })
    const replies = { top: createSubagentCall('middle'), middle: createSubagentCall('bottom'), bottom: { hang: true } }
    const { ctx, model, parent } = await createFixture((request) => replies[getLastText(request)])
    const turn = ask(parent, 'top')
    await expect.poll(() => model.requests.map(getLastText)).toContain('bottom')
    parent.cancel({ kind: 'user' })
    expect(await turn).toMatchObject({ kind: 'aborted' })
    await expect.poll(() => eventsOf(parent.session, 'subagent/end')).toMatchObject([{ stopReason: 'aborted' }])
    await expect.poll(() => ctx.agents.list().length).toBe(1)
    expect(parent.status).toBe('idle')
  },
)

test('a parent awaiting a background child answers the user and can steer the child', async () => {
  let release
  const pendingReply = new Promise((resolve) => (release = resolve))
  const { model, parent } = await createFixture(async (request) => {
    const lastText = getLastText(request)
    if (lastText === 'top') return { calls: [{ name: 'subagent', args: { prompt: 'work', run_in_background: true } }] }
    if (lastText === 'work') return pendingReply
    if (lastText !== 'hurry it') return { text: `Heard ${lastText}` }
    const [{ id }] = eventsOf(parent.session, 'subagent/start')
    return { calls: [{ name: 'send_message', args: { subagent_id: id, message: 'hurry' } }] }
  })
  const turn = ask(parent, 'top')
  await expect.poll(() => eventsOf(parent.session, 'step/end')).toHaveLength(2)
  parent.steer(createTextMessage('hurry it'))
  await expect.poll(() => resultsOf(parent.session).at(-1)).toContain('its next step')
  release({ text: 'first draft' })
  expect(await turn).toEqual({ kind: 'completed' })
  expect(getLastText(model.requests.at(-1))).toContain('Heard hurry')
})

test('an unknown provider and an unsupported schema are rejected by name', async () => {
  const { ctx, spawnChild } = await createFixture([])
  await expect(ctx.subagents.start('remote', {})).rejects.toThrow('The providers are spawn, fork')
  await expect(spawnChild({ outputSchema: { type: 'string', pattern: 'a' } })).rejects.toThrow('"pattern"')
})

test.each([
  [{ properties: null }, 'properties'],
  [{ items: { required: 'name' } }, 'items.required'],
  [{ oneOf: [{ enum: [] }] }, 'oneOf.0.enum'],
])('the malformed schema %j is rejected before a child starts', async (outputSchema, path) => {
  const { spawnChild } = await createFixture([])
  await expect(spawnChild({ outputSchema })).rejects.toThrow(`malformed at "${path}"`)
})

test('a child that answers while its parent is being stopped starts no turn', async () => {
  let release
  const pendingReply = new Promise((resolve) => (release = resolve))
  const calls = [{ name: 'subagent', args: { prompt: 'work', run_in_background: true } }, { name: 'stop' }]
  const { ctx, parent } = await createFixture(
    (request) => ({ top: { calls }, work: pendingReply })[getLastText(request)],
  )
  async function cancelParent() {
    const ended = new Promise((resolve) =>
      parent.ctx.on('session/event', (_, { type }) => (type === 'subagent/end' ? resolve(null) : undefined)),
    )
    parent.cancel({ kind: 'user' })
    release({ text: 'late' })
    return ended
  }
  ctx.tools.register({ ...createStubTool('stop'), execute: cancelParent })
  expect(await ask(parent, 'top')).toMatchObject({ kind: 'aborted' })
  expect(getText(parent.inbox.nextStep[0].content)).toContain('late')
})

test('an answer that arrives during the final reply starts another step', async () => {
  const { model, parent } = await createFixture(async (request) => {
    const lastText = getLastText(request)
    if (lastText === 'top') return { calls: [{ name: 'subagent', args: { prompt: 'work', run_in_background: true } }] }
    if (lastText === 'work') await expect.poll(() => model.requests).toHaveLength(3)
    else await expect.poll(() => eventsOf(parent.session, 'subagent/end')).toHaveLength(1)
    return { text: `Heard ${lastText}` }
  })
  await ask(parent, 'top')
  expect(getLastText(model.requests.at(-1))).toContain('Heard work')
})

test("a fork's log shows no interruption", async () => {
  const { ctx, parent } = await createFixture([{ calls: [{ name: 'subagent', args: { prompt: 'work', fork: true } }] }])
  let child
  ctx.on('agent/created', ({ agent }) => {
    child = agent
  })
  await ask(parent)
  expect(eventsOf(child.session, 'turn/end').map(({ reason }) => reason.kind)).toEqual(['completed', 'completed'])
})
