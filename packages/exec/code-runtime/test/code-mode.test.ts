import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createTextBlock } from '@dsh/llm'
import * as policy from '@dsh/sandbox/policy'
import LocalSubprocess from '@dsh/subprocess/local'
import { ask, eventsOf, Machine, resultsOf, startHarness, createTextMessage } from '@dsh/testkit'
import { createTool } from '@dsh/tools'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import * as z from 'zod'
import * as codeMode from '../src/code-mode.ts'
import { compileProgram } from '../src/compile.ts'
import { formatType } from '../src/declarations.ts'
import * as runtime from '../src/process.ts'

const createProgramStep = (code) => ({ calls: [{ name: 'run_code', args: { code } }] })
const createNumberTool = (name, execute, overrides = {}) =>
  createTool({
    name,
    description: 'Takes {{n}}',
    parameters: z.object({ n: z.number().optional() }),
    output: { schema: z.number(), render: (_, value) => [createTextBlock(String(value))] },
    execute,
    ...overrides,
  })

async function startCodeMode(script, config = {}) {
  const harness = await startHarness([...script, { text: 'Done.' }])
  await harness.ctx.plugin(LocalSubprocess)
  await harness.ctx.plugin(runtime)
  await harness.ctx.plugin(codeMode, codeMode.Config.parse(config))
  return { ...harness, agent: await harness.createAgent() }
}

test('concurrency-safe calls overlap up to maxParallelCalls, and others run exclusively in order', async () => {
  const code = `const names = ['look', 'look', 'look', 'change', 'look']
    return Promise.all(names.map((name, n) => tools[name]({ n })))`
  const { ctx, agent } = await startCodeMode([createProgramStep(code)], { maxParallelCalls: 2 })
  let active = 0
  const startedCalls: string[] = []
  async function executeTool({ n }, { name }) {
    startedCalls.push(`${name} ${++active}`)
    await sleep(n === 1 ? 300 : 150)
    active--
    return n
  }
  ctx.tools.register(createNumberTool('look', executeTool, { isConcurrencySafe: () => true }))
  ctx.tools.register(createNumberTool('change', executeTool))
  await ask(agent)
  expect(resultsOf(agent.session)).toEqual(['[0,1,2,3,4]'])
  expect(startedCalls).toEqual(['look 1', 'look 2', 'look 2', 'change 1', 'look 1'])
  const [{ callId }] = eventsOf(agent.session, 'tool/call') as [{ callId: string }]
  expect(eventsOf(agent.session, 'tool/code-dispatch-start').map(({ subCallId }) => subCallId)).toEqual(
    [1, 2, 3, 4, 5].map((n) => `${callId}:code:${n}`),
  )
  expect(eventsOf(agent.session, 'tool/code-dispatch')).toHaveLength(5)
})

test('a program’s calls pass through the tool pipeline', async () => {
  const code = `for (const [name, n] of [['act', 'x'], ['act', 1], ['act', 2], ['act', 3], ['nope'], ['run_code']])
    console.log(await tools[name]({ n }).catch((error) => error instanceof ToolCallError && error.code))`
  const { ctx, agent, model } = await startCodeMode([createProgramStep(code)])
  ctx.tools.register(
    createNumberTool('act', ({ n }, exec) => (exec.deferContext(createTextMessage('Mind the gap.')), n)),
  )
  ctx.tools.guard(({ arguments: args }) => ((args as { n }).n === 1 ? 'no' : undefined))
  ctx.on('tools/pre-execute', async ({ arguments: args }, next) => ((args as { n }).n === 2 ? { kind: 'ask' } : next()))
  await ask(agent)
  expect(resultsOf(agent.session)).toEqual(['INVALID_ARGS\nDENIED\nDENIED\n3\nUNKNOWN_TOOL\nUNKNOWN_TOOL'])
  expect(JSON.stringify(model.requests[1]!.messages.at(-1))).toContain('Mind the gap.')
})

test.each([
  [
    'code',
    ['run_code'],
    /cannot be called directly.*run_code/,
    '// Takes {{n}}\nact(args: {n?: number}): Promise<number>',
  ],
  ['both', ['act', 'run_code'], /^7$/, 'act(args): Promise<number>'],
])('the mode %s determines the offered tools', async (mode, names, result, declared) => {
  const { ctx, agent, model } = await startCodeMode([{ calls: [{ name: 'act', args: {} }] }], { mode })
  ctx.tools.register(createNumberTool('act', () => 7))
  await ask(agent)
  expect(model.requests[0]!.tools!.map(({ name }) => name)).toEqual(names)
  expect(model.requests[0]!.system).toContain(declared)
  expect(resultsOf(agent.session)[0]).toMatch(result)
})

test('without a sandbox, a program runs only after approval', async () => {
  const { ctx, agent } = await startCodeMode([createProgramStep('return 1'), createProgramStep('return 2')])
  await ctx.plugin(policy)
  const approvalOutcomes = ['rejected', 'allowed-once'] as ('rejected' | 'allowed-once')[]
  ctx.provide('approval', { request: async () => approvalOutcomes.shift()! })
  await ask(agent)
  expect(resultsOf(agent.session)).toEqual([expect.stringContaining('rejected a run with no sandbox'), '2'])
})

test('any schema converts to a syntactically valid type', async () => {
  const { schema } = fc.letrec((tie) => ({
    schema: fc.record(
      {
        type: fc.constantFrom('object', 'array', 'integer', ['string', 'null'], 7),
        description: fc.constantFrom('a */ b', 'two\nlines', 3),
        $ref: fc.constantFrom(undefined, undefined, '#', '#/items'),
        items: fc.option(tie('schema'), { maxDepth: 2 }),
        anyOf: fc.option(fc.array(tie('schema'), { maxLength: 2 }), { maxDepth: 2 }),
        properties: fc.option(fc.dictionary(fc.string(), tie('schema'), { maxKeys: 2 }), { maxDepth: 2 }),
      },
      { requiredKeys: [] },
    ),
  }))
  await fc.assert(
    fc.property(schema, (generatedSchema) =>
      compileProgram(`let value: ${formatType(generatedSchema)}`).includes('let value'),
    ),
    { seed: 7 },
  )
})

test.each(['auto', 'unshare'])('the built command sandboxes a program (%s) and logs no API key', async (backend) => {
  const testEnvironment = new Machine()
  const key = testEnvironment.env.DEEPSEEK_API_KEY!
  testEnvironment.write({
    'key.txt': key,
    '../home/.dsh/cordis.patch.yml': `- { id: sandbox, config: { backend: ${backend} } }`,
  })
  const code = `const { lines: [content] } = await tools.read({ file_path: 'key.txt' })
    await tools.bash({ command: 'true # ' + content })
    try { require('node:fs').writeFileSync('marker', '') } catch (error) { console.log(error.code) }
    await tools.write({ file_path: 'marker', content: '' }).catch((error) => console.log(error.message))
    return [content, process.env.DEEPSEEK_API_KEY]`
  await testEnvironment.play([createProgramStep(code), { text: 'Done.' }])
  const run = await testEnvironment.headless('--preset', 'code', '--permission', 'read-only', 'Go.')
  expect(run.code).toBe(0)
  expect(testEnvironment.results[0]).toMatch(
    /^EROFS\nwrite: .*no user is available to approve it.*\n\["\[redacted:\w{8}\]",null\]$/,
  )
  expect(existsSync(join(testEnvironment.cwd, 'marker'))).toBe(false)
  const sessions = join(testEnvironment.dshHome, 'sessions')
  const file = readdirSync(sessions, { recursive: true, encoding: 'utf8' }).find((name) => name.endsWith('.jsonl'))!
  expect(testEnvironment.read(join(sessions, file))).toMatch(/true # \[redacted:\w{8}\]/)
  expect(testEnvironment.read(join(sessions, file))).not.toContain(key)
})

test('DSH_TOOLS_MODE is validated at startup and does not affect the minimal preset', async () => {
  const testEnvironment = new Machine()
  await testEnvironment.play([{ text: 'Done.' }])
  testEnvironment.env.DSH_TOOLS_MODE = 'code'
  await testEnvironment.headless('--preset', 'minimal', 'Go.')
  expect(JSON.stringify(testEnvironment.model.requests[0])).not.toContain('run_code')
  testEnvironment.env.DSH_TOOLS_MODE = 'cdoe'
  expect(await testEnvironment.headless('Go.')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('DSH_TOOLS_MODE'),
  })
})

test('a program in a Markdown fence is rejected with the cause', () => {
  expect(() => compileProgram('```ts\nreturn 1\n```')).toThrow('Markdown fence')
})
