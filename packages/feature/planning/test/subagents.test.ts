import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

const createCall = (name, args) => ({ calls: [{ name, args }] })
const createWriteCall = (file_path) => createCall('write', { file_path, content: 'x' })
const fork = createCall('subagent', { prompt: 'Look into it', fork: true })
const findChildId = ({ model }) => /subagent ([\w-]{36})/.exec(model.requests.at(-1).raw)![1]!
const countToolSets = ({ model }) => new Set(model.requests.map(({ tools }) => JSON.stringify(tools))).size

test.each([
  ['in the foreground', createCall('subagent', { prompt: 'Loop' })],
  ['in the background', createCall('subagent', { prompt: 'Loop', run_in_background: true })],
  ['in a workflow', createCall('workflow', { meta: { name: 'Loop' }, script: `return await agent('Loop')` })],
])('a goal’s budget stops a child %s', async (_, delegate) => {
  const patch = '[{ id: goals, config: { maxTokens: 1000 } }, { id: workflow, disabled: false }]'
  const testEnvironment = new Machine({ '../home/.dsh/cordis.patch.yml': patch })
  let steps = 0
  await testEnvironment.play(({ raw }, step) => {
    const usage = { prompt_tokens: 1, completion_tokens: 1 }
    if (!raw.includes('You are a subagent')) return { usage, ...(step ? { text: 'Waiting.' } : delegate) }
    const reply = ++steps < 10 ? createCall('glob', { pattern: `${steps}` }) : { text: 'Gave up.' }
    return { ...reply, usage: { prompt_tokens: 300, completion_tokens: 100 } }
  })
  const { code, stderr } = await testEnvironment.headless('--goal', 'Tidy up')
  expect([code, stderr, steps]).toEqual([3, expect.stringContaining('budget of 1000 tokens'), 3])
})

test('a forked child keeps the tools of a session with a goal, and cannot end that goal', async () => {
  const testEnvironment = new Machine()
  const complete = createCall('update_goal', { phase: 'complete', reason: 'Done' })
  const { requests } = await testEnvironment.play([fork, complete, { text: 'Looked.' }, { text: 'More to do.' }])
  expect(await testEnvironment.headless('--goal', '--max-rounds', '1', 'Tidy up')).toMatchObject({ code: 3 })
  expect(requests[2].messages.at(-1).content).toContain('no active goal')
  expect(countToolSets(testEnvironment)).toBe(1)
  expect((await testEnvironment.headless('--resume', findChildId(testEnvironment), '--goal')).stderr).toContain(
    'has no goal',
  )
})

test('a forked child keeps the plan mode tools, and is read-only only while its parent is', async () => {
  const testEnvironment = new Machine()
  const createFollowUp = () =>
    createCall('send_message', { subagent_id: findChildId(testEnvironment), message: 'Write it' })
  const propose = createCall('exit_plan_mode', { plan: 'Write it' })
  const script = [
    fork,
    createWriteCall('early'),
    propose,
    { text: 'Looked.' },
    propose,
    createFollowUp,
    createWriteCall('late'),
  ]
  const { requests } = await testEnvironment.play((_, step) =>
    script[step] === createFollowUp ? createFollowUp() : script[step],
  )
  expect(await testEnvironment.headless('--plan', 'Tidy up')).toMatchObject({ code: 0, stdout: 'Write it\n' })
  expect(requests[3].messages.at(-1).content).toContain('Report your plan as your answer')
  expect(await testEnvironment.headless('--continue', '--approve-plan')).toMatchObject({ code: 0 })
  expect(['early', 'late'].map((file) => existsSync(join(testEnvironment.cwd, file)))).toEqual([false, true])
  expect(countToolSets(testEnvironment)).toBe(1)
})

test("a subagent's session that is resumed directly can use plan mode", async () => {
  const testEnvironment = new Machine()
  const propose = createCall('exit_plan_mode', { plan: 'Write it' })
  await testEnvironment.play([fork, { text: 'Looked.' }, { text: 'Done.' }, propose, createWriteCall('late')])
  await testEnvironment.headless('Tidy up')
  const resume = ['--resume', findChildId(testEnvironment)]
  expect(await testEnvironment.headless(...resume, '--plan', 'Go on')).toMatchObject({ code: 0, stdout: 'Write it\n' })
  expect(await testEnvironment.headless(...resume, '--approve-plan')).toMatchObject({ code: 0 })
  expect(testEnvironment.read('late')).toBe('x')
})
