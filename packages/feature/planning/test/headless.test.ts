import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

const createCalls = (...list) => ({ calls: list.map(([name, args]) => ({ name, args })) })
const createTouchCall = (file, extraArgs = {}) => ['bash', { command: `touch ${file}`, ...extraArgs }]
const write = ['write', { file_path: 'written', content: 'x' }]
const listToolNames = ({ tools }) => tools.map((tool) => tool.function.name)

test('--plan changes nothing, even with full access and after a resume, until --approve-plan', async () => {
  const testEnvironment = new Machine({ 'notes.md': 'hello' })
  const listCreatedFiles = () => ['touched', 'written'].filter((file) => existsSync(join(testEnvironment.cwd, file)))
  const change = createCalls(createTouchCall('touched'), write, ['bash', { command: 'cat notes.md' }])
  await testEnvironment.play([
    change,
    createCalls(['exit_plan_mode', { plan: '1. Touch it' }]),
    change,
    { text: 'No.' },
    change,
  ])
  expect(await testEnvironment.headless('--plan', '--permission', 'danger-full-access', 'Touch it')).toMatchObject({
    code: 0,
    stdout: '1. Touch it\n',
    stderr: expect.stringContaining('--continue --approve-plan'),
  })
  expect(testEnvironment.results.slice(1)).toEqual([
    expect.stringContaining('plan mode is on'),
    expect.stringMatching(/hello/),
  ])
  await testEnvironment.headless('--continue', '--add-dir', '.', 'Just do it')
  expect(listCreatedFiles()).toEqual([])

  expect(await testEnvironment.headless('--continue', '--approve-plan')).toMatchObject({ code: 0, stderr: '' })
  expect(listCreatedFiles()).toEqual(['touched', 'written'])
  expect(new Set(testEnvironment.model.requests.map(({ tools }) => JSON.stringify(tools))).size).toBe(1)
  expect(await testEnvironment.headless('--continue', '--approve-plan')).toMatchObject({ code: 2 })
})

test('a default run offers todo_write and no other planning or question tool', async () => {
  const testEnvironment = new Machine()
  const todos = [{ content: 'Read', status: 'completed' }]
  const { requests } = await testEnvironment.play([
    createCalls(['todo_write', { todos }], ['todo_write', { todos: [{}] }]),
  ])
  const { stdout } = await testEnvironment.headless('--json', 'Go')
  expect(listToolNames(requests[0]).filter((name) => /todo|plan|goal|ask/.test(name))).toEqual(['todo_write'])
  expect(stdout.match(/"todo\/write"/g)).toHaveLength(1)
  expect(testEnvironment.results).toEqual(['1 of 1 done', expect.stringContaining('todos.0.content')])
})

test('--goal exits 3 at its round limit, and resumes only with --continue --goal', async () => {
  const testEnvironment = new Machine()
  const done = createCalls(['update_goal', { phase: 'complete', reason: 'Tests pass' }])
  const { requests } = await testEnvironment.play([
    { text: 'a' },
    { text: 'b' },
    { text: 'c' },
    done,
    { text: 'All pass.' },
  ])
  expect(await testEnvironment.headless('--goal', '--max-rounds', '2', 'Fix the tests')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('budget of 2 rounds'),
  })
  expect(await testEnvironment.headless('--continue', 'How is it going?')).toMatchObject({ code: 0, stdout: 'c\n' })
  expect(requests).toHaveLength(3)
  expect(await testEnvironment.headless('--continue', '--goal')).toMatchObject({ code: 0, stdout: 'All pass.\n' })
})

test('a blocked goal exits 1, and one that exceeds its token budget exits 3', async () => {
  const testEnvironment = new Machine()
  const blocked = createCalls(['update_goal', { phase: 'blocked', reason: 'No password' }])
  await testEnvironment.play([blocked, { text: 'a' }, { text: 'b' }, blocked, { text: 'Stuck.' }])
  expect(await testEnvironment.headless('--goal', 'Log in')).toMatchObject({
    code: 1,
    stdout: 'Stuck.\n',
    stderr: 'dsh: The goal is blocked: No password\n',
  })
  expect(await testEnvironment.headless('--goal', '--max-tokens', '10', 'Log in')).toMatchObject({ code: 3 })
})

test('a goal that reaches another limit reports the flags that resume it', async () => {
  const testEnvironment = new Machine()
  await testEnvironment.play(() => ({ text: 'Working.' }))
  expect((await testEnvironment.headless('--goal', '--max-steps', '2', 'Tidy')).stderr).toContain(
    'with --continue --goal.',
  )
})

test.each([
  [['--plan', '--goal', 'x'], 'not both'],
  [['--approve-plan'], 'needs --continue'],
  [['--max-rounds', '2', 'x'], 'needs --goal'],
  [['--goal'], 'no task'],
])('%j is rejected', async (args, expectedError) => {
  expect(await new Machine().headless(...args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(expectedError),
  })
})

test('plan mode restricts a code mode program, which can still propose a plan', async () => {
  const testEnvironment = new Machine()
  testEnvironment.env.DSH_TOOLS_MODE = 'code'
  const createCodeCall = (code) => createCalls(['run_code', { code, description: 'Try' }])
  await testEnvironment.play([
    createCodeCall(`await tools.write({ file_path: 'written', content: 'x' })`),
    createCodeCall(`await tools.exit_plan_mode({ plan: 'Write it' })`),
  ])
  expect(await testEnvironment.headless('--plan', 'Write it')).toMatchObject({ code: 0, stdout: 'Write it\n' })
  expect(testEnvironment.results[0]).toContain('plan mode is on')
  expect(existsSync(join(testEnvironment.cwd, 'written'))).toBe(false)
})
