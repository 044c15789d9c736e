import * as approval from '@dsh/interaction/approval'
import Commands from '@dsh/interaction/commands'
import * as questions from '@dsh/interaction/questions'
import * as policy from '@dsh/sandbox/policy'
import { createForkOptions } from '@dsh/session'
import { ask, eventsOf, startHarness, createTextMessage } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as commands from '../src/commands.ts'
import * as goals from '../src/goals.ts'
import * as planMode from '../src/plan-mode.ts'

async function createFixture(script = []) {
  const harness = await startHarness(script)
  const { ctx } = harness
  for (const plugin of [approval, questions, Commands, policy, planMode, goals, commands]) await ctx.plugin(plugin)
  const agent = await harness.createAgent()
  const signal = new AbortController().signal
  const callTool = (name, args = {}, caller = agent) =>
    ctx.tools.execute({ callId: 'c', name, arguments: args, agent: caller, signal })
  const runCommand = (line) => ctx.commands.execute(agent, line)
  return { ...harness, agent, signal, callTool, runCommand, getGoal: () => ctx.goals.get(agent.session) }
}

test('plan mode restricts the session and its subagents, but not forks, until approval', async () => {
  const { ctx, agent, createAgent, signal, callTool, runCommand } = await createFixture()
  const { sandboxPolicy } = ctx
  const fork = await createAgent(createForkOptions(agent.session.header, agent.session.events))
  const child = await createAgent({ meta: { parentSession: agent.id, origin: 'subagent' } })
  const grandchild = await createAgent({ meta: { parentSession: child.id, origin: 'subagent' } })
  const listModes = () => [agent, grandchild, fork].map(({ session }) => sandboxPolicy.of(session).mode)
  ctx.on('approval/request', async () => 'allowed-session')
  await runCommand('/plan')
  sandboxPolicy.set(agent.session, { folders: ['/srv'] })
  expect(listModes()).toEqual(['read-only', 'read-only', 'workspace-write'])
  expect(sandboxPolicy.of(agent.session).folders).toEqual([])
  await expect(sandboxPolicy.widen({ agent: grandchild, signal }, { network: true })).rejects.toThrow('plan mode')
  await expect(sandboxPolicy.unconfine({ agent, signal }, 'none works')).rejects.toThrow('plan mode')
  expect(eventsOf(agent.session, 'approval/asked')).toEqual([])

  const answers = [{ selected: [], custom: 'Approve' }, { selected: ['Keep planning'] }, { selected: ['Approve'] }]
  ctx.on('question/request', async () => ({ answers: [{ id: 'plan', ...answers.shift() }] }))
  const proposePlan = () => callTool('exit_plan_mode', { plan: 'Do it' })
  expect(await proposePlan()).toMatchObject({ value: expect.stringContaining('has not approved') })
  expect(await proposePlan()).toMatchObject({ concludesTurn: true })
  expect(listModes()[0]).toBe('read-only')
  await proposePlan()
  expect(listModes()).toEqual(Array(3).fill('workspace-write'))
  expect(sandboxPolicy.of(agent.session)).toMatchObject({ network: false, folders: ['/srv'] })
})

test('a subagent has both local and inherited plan mode, which persists after the parent unloads', async () => {
  const { ctx, createAgent } = await createFixture()
  const { planMode } = ctx
  const { agent: parent, dispose } = await ctx.agents.create()
  const child = await createAgent({ meta: { parentSession: parent.id, origin: 'subagent' } })
  planMode.set(child, true)
  expect([parent, child].map(({ session }) => planMode.isActive(session))).toEqual([false, true])
  planMode.set(child, false)
  planMode.set(parent, true)
  expect(() => planMode.set(child, false)).toThrow('in the session that started this one')
  await dispose()
  expect(ctx.sandboxPolicy.of(child.session).mode).toBe('read-only')
})

test('an approval that arrives after plan mode starts grants nothing', async () => {
  const { ctx, agent, signal } = await createFixture()
  ctx.on('approval/request', async () => (ctx.planMode.set(agent, true), 'allowed-session'))
  await expect(ctx.sandboxPolicy.widen({ agent, signal }, { network: true })).rejects.toThrow('plan mode')
  expect(ctx.sandboxPolicy.granted(agent.session).network).toBe(false)
})

test('in plan mode, an unknown tool needs approval', async () => {
  const { ctx, callTool, runCommand } = await createFixture()
  const output = { schema: { type: 'string' }, render: () => [] }
  ctx.tools.register({ name: 'deploy', description: '', parameters: {}, output, execute: () => 'done' })
  ctx.on('tools/pre-execute', async () => ({ kind: 'allow' }))
  expect(await callTool('deploy')).toMatchObject({ value: 'done' })
  await runCommand('/plan')
  expect(await callTool('deploy')).toMatchObject({ isError: true })
  ctx.on('approval/request', async () => 'allowed-once')
  expect(await callTool('deploy')).toMatchObject({ value: 'done' })
})

test.each(['structured_output', 'cordis_inspect', 'cordis_define', 'cordis_stop', 'mcp_search', 'job_kill'])(
  'in plan mode, %s needs no approval',
  async (name) => {
    const { ctx, callTool, runCommand } = await createFixture()
    const output = { schema: { type: 'string' }, render: () => [] }
    ctx.tools.register({ name, description: '', parameters: {}, output, execute: () => 'done' })
    await runCommand('/plan')
    expect(await callTool(name)).toMatchObject({ value: 'done' })
  },
)

test('goal rounds yield to a user message, and pause on cancel and in a fork', async () => {
  const { ctx, agent, createAgent, runCommand, getGoal } = await createFixture(() => ({ text: 'Working.' }))
  let seed
  ctx.on('agent/turn-stopping', ({ turn }) => {
    if (turn === 1) agent.followup(createTextMessage('By the way'))
    if (turn !== 3) return
    seed = createForkOptions(agent.session.header, agent.session.events)
    agent.cancel({ kind: 'user' })
  })
  await runCommand('/goal --rounds=5 Tidy up')
  await agent.whenIdle()
  const userMessages = eventsOf(agent.session, 'user/message').filter(({ source }) => source.form !== 'snapshot')
  expect(userMessages.map(({ content }) => content[0].text.split('\n')[0])).toEqual([
    'Tidy up',
    'Goal: round 1 of 5',
    'By the way',
    'Goal: round 2 of 5',
  ])
  expect(getGoal()).toMatchObject({ phase: 'paused', roundsStarted: 2 })

  const fork = await createAgent(seed)
  await ask(fork)
  expect(ctx.goals.get(fork.session)).toMatchObject({ phase: 'paused', roundsStarted: 2 })
  await runCommand('/goal resume --rounds 3')
  await agent.whenIdle()
  expect(getGoal()).toMatchObject({ phase: 'exhausted', roundsStarted: 3, objective: 'Tidy up' })
})

test('pausing an exhausted goal preserves its budget reset', async () => {
  const { agent, runCommand } = await createFixture(() => ({ text: 'Working.' }))
  for (const line of ['/goal --rounds 1 Tidy up', '/goal pause', '/goal resume']) {
    await runCommand(line)
    await agent.whenIdle()
  }
  expect(eventsOf(agent.session, 'turn/end')).toHaveLength(2)
})

test.each([
  ['--tokens 250', { inputTokens: 90, outputTokens: 10 }, 3],
  ['--cost $0.5', { inputTokens: 1, outputTokens: 1, costUsd: 0.3 }, 2],
  ['--cost 1', { inputTokens: 1, outputTokens: 1 }, 1],
])('%s ends an unbounded round', async (option, usage, steps) => {
  const { agent, runCommand, getGoal } = await createFixture(() => ({ calls: [{ name: 'get_goal', args: {} }], usage }))
  await runCommand(`/goal ${option} Loop`)
  await agent.whenIdle()
  expect(getGoal().phase).toBe('exhausted')
  expect(eventsOf(agent.session, 'step/start')).toHaveLength(steps)
})

test.each([
  ['--rounds 0 x', 'above 0'],
  ['--rounds many', 'needs a number'],
  ['--round 3 x', 'no option'],
  ['--rounds 3', '1 to 10000'],
  ['resume', 'no goal'],
  ['Stop', 'It takes pause, resume, clear'],
])('/goal %s is rejected', async (input, expectedError) => {
  const { agent, runCommand } = await createFixture()
  expect(await runCommand(`/goal ${input}`)).toMatchObject({
    kind: 'error',
    text: expect.stringContaining(expectedError),
  })
  expect(agent.inbox.hasPending).toBe(false)
})
