import { setTimeout as sleep } from 'node:timers/promises'
import * as runtime from '@dsh/code-runtime/process'
import { getText } from '@dsh/llm'
import LocalSubagents from '@dsh/subagent/local'
import LocalSubprocess from '@dsh/subprocess/local'
import { ask, eventsOf, Machine, resultsOf, startHarness, waitUntil } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as engine from '../src/engine.ts'
import * as tool from '../src/tool.ts'

const createWorkflowCall = (script, args?) => ({
  calls: [{ name: 'workflow', args: { meta: { name: 'Test' }, script, args } }],
})

/** `answer` is the model of the children, whose prompts start with `job`. */
async function createFixture(reply, getChildReply, config = {}, limits = {}) {
  const { ctx, createAgent } = await startHarness(({ messages }, step) => {
    const prompt = messages.map(({ content }) => getText(content)).find((text) => text.startsWith('job'))
    return prompt ? getChildReply(prompt) : step ? undefined : reply
  })
  await ctx.plugin(LocalSubprocess)
  await ctx.plugin(runtime)
  await ctx.plugin(LocalSubagents, LocalSubagents.Config.parse({ maxConcurrent: 2, ...limits }))
  await ctx.plugin(engine, engine.Config.parse(config))
  await ctx.plugin(tool)
  return { ctx, agent: await createAgent() }
}

test('pipeline items advance independently within maxConcurrent, and a failure returns null', async () => {
  const script = `phase('First')
    return pipeline(args.items,
      (item) => { if (item === 'throws') throw new Error('oops'); return agent('job ' + item) },
      (previous, item) => agent('job again ' + previous, { label: item, phase: 'Second' }))`
  let [active, maxActive] = [0, 0]
  const { promise: fastIsDone, resolve } = createDeferred()
  async function getChildReply(prompt) {
    maxActive = Math.max(maxActive, ++active)
    await (prompt === 'job slow' ? fastIsDone : sleep(10))
    if (prompt === 'job again FAST') resolve()
    active--
    return prompt === 'job fails' ? { error: { code: 'AUTH', message: 'no' } } : { text: prompt.slice(4).toUpperCase() }
  }
  const items = ['slow', 'fast', 'fails', 'throws']
  const { agent } = await createFixture(createWorkflowCall(script, { items }), getChildReply)
  await ask(agent)
  expect(resultsOf(agent.session)[0]).toMatch(
    /oops.*"job fails" returned null.*\["AGAIN SLOW","AGAIN FAST",null,null\]$/s,
  )
  expect(maxActive).toBe(2)
  const starts = eventsOf(agent.session, 'tool-workflow/agent-start')
  expect(starts.map(({ phase }) => phase)).toEqual(['First', 'First', 'First', 'Second', 'Second'])
  expect(eventsOf(agent.session, 'tool-workflow/agent-end')).toHaveLength(5)
})

function createDeferred() {
  let resolve
  return { promise: new Promise((resolvePromise) => (resolve = resolvePromise)), resolve }
}

test.each([
  ['await parallel([() => agent("job", { lable: "x" })])', /invalid arguments.*lable/],
  ['await parallel([() => parallel([1])])', /array of functions/],
  ['await pipeline([1, 2, 3, 4], (n) => n)', /at most 3 items/],
  ['for (;;) await agent("job")', /at most 2 agents/],
  ['const = 1', /does not parse/],
])('%s ends the run, and cannot be caught', async (script, message) => {
  const reply = createWorkflowCall(`try { ${script} } catch {} return 'survived'`)
  const { agent } = await createFixture(reply, () => ({ text: 'Yes.' }), { maxAgents: 2, maxItems: 3 })
  await ask(agent)
  expect(resultsOf(agent.session)[0]).toMatch(message)
  expect(eventsOf(agent.session, 'tool-workflow/run-end')).toMatchObject([{ stopReason: 'error' }])
})

test('a run that reaches maxTotal after some answers returns them and reports the rest', async () => {
  const reply = createWorkflowCall(`return [await agent('job'), await agent('job'), await agent('job')]`)
  const { agent } = await createFixture(reply, () => ({ text: 'Yes.' }), {}, { maxTotal: 2 })
  await ask(agent)
  expect(resultsOf(agent.session)[0]).toMatch(/incomplete.*: 1\..*only 2 subagents.*\n\["Yes.","Yes.",null\]$/)
})

test('a run that exceeds maxTotal before any answer fails and releases its quota', async () => {
  const createSizedCalls = (length) =>
    createWorkflowCall(`return parallel(Array(${length}).fill(() => agent('job')))`).calls
  let hasRunEnded = () => false
  const getChildReply = () => (hasRunEnded() ? { text: 'Yes.' } : { hang: true })
  const { agent } = await createFixture(
    { calls: [...createSizedCalls(7), ...createSizedCalls(2)] },
    getChildReply,
    {},
    { maxTotal: 6 },
  )
  hasRunEnded = () => eventsOf(agent.session, 'tool-workflow/run-end').length > 0
  await ask(agent)
  expect(resultsOf(agent.session)).toEqual([expect.stringContaining('only 6 subagents'), '["Yes.","Yes."]'])
})

test('an agent with a schema returns an object', async () => {
  const reply = createWorkflowCall(
    `return agent('job', { schema: { type: 'object', properties: { n: { type: 'number' } } } })`,
  )
  const { agent } = await createFixture(reply, () => ({ calls: [{ name: 'structured_output', args: { n: 3 } }] }))
  await ask(agent)
  expect(resultsOf(agent.session)).toEqual(['{"n":3}'])
})

test('cancelling ends every agent, and starts none that was waiting', async () => {
  const reply = createWorkflowCall(`await parallel([1, 2, 3].map(() => () => agent('job')))`)
  const { ctx, agent } = await createFixture(reply, () => ({ hang: true }))
  const turn = ask(agent)
  await waitUntil(() => expect(eventsOf(agent.session, 'tool-workflow/agent-start')).toHaveLength(2))
  agent.cancel({ kind: 'user' })
  await turn
  expect(eventsOf(agent.session, 'tool-workflow/agent-start')).toHaveLength(2)
  expect(eventsOf(agent.session, 'tool-workflow/agent-end')).toHaveLength(2)
  expect(eventsOf(agent.session, 'tool-workflow/run-end')).toMatchObject([{ stopReason: 'cancelled' }])
  expect(ctx.agents.list()).toEqual([agent])
})

test('enabling the workflow row adds workflows to the built command', async () => {
  const testEnvironment = new Machine({ '../home/.dsh/cordis.patch.yml': '- { id: workflow, disabled: false }' })
  const reply = createWorkflowCall(`return parallel(['a', 'b'].map((name) => () => agent('job ' + name)))`)
  await testEnvironment.play(({ messages }, step) =>
    step ? { text: /job (\w)/.exec(JSON.stringify(messages))?.[1] ?? 'Done.' } : reply,
  )
  expect(await testEnvironment.headless('Go.')).toMatchObject({ code: 0, stderr: '' })
  expect(testEnvironment.results).toEqual(['["a","b"]'])
})

test('in the preset code, a program starts a workflow', async () => {
  const testEnvironment = new Machine()
  const code = `return tools.workflow({ meta: { name: 'Test' }, script: 'return agent("job")' })`
  await testEnvironment.play([{ calls: [{ name: 'run_code', args: { code } }] }, { text: 'Found.' }])
  expect(await testEnvironment.headless('--preset', 'code', 'Go.')).toMatchObject({ code: 0, stderr: '' })
  expect(JSON.parse(String(testEnvironment.results[0]))).toEqual({ value: 'Found.', output: '', agentsStarted: 1 })
})
