import { delimiter, resolve } from 'node:path'
import { Machine, writeFiles } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { BACKENDS } from '../../../exec/sandbox/test/fixture.ts'

const FILES = {
  'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
  'my lib/数学.ts':
    '\uFEFF/** Doubles. */ export function twice(n: number) {\r\n  const local = n\r\n  return local * 2\r\n}\r\n',
  'main.ts': `import { twice } from './my lib/数学'\r\nconst old: string = 1\r\nconst twiceOver = ['😀😀😀😀', twice(2)]\r\n`,
}
const createLspCall = (operation, file_path, line?: number, symbol?: string) => ({
  name: 'lsp',
  args: { operation, file_path, line, symbol },
})
const createReadCall = (file_path) => ({ name: 'read', args: { file_path } })
const createEditCall = (file_path, old_string, new_string) => ({
  name: 'edit',
  args: { file_path, old_string, new_string },
})
const getReports = ({ model }) =>
  model.requests
    .at(-1)
    .messages.flatMap(({ content }) => (String(content).startsWith('The language server') ? content : []))

function createTestEnvironment(settings = 'lsp: { enabled: true }', backend = 'auto') {
  const testEnvironment = new Machine(FILES)
  const patch = `[{ id: sandbox, config: { backend: ${backend} } }, { id: tool-lsp, config: { waitMs: 60000 } }]`
  writeFiles(testEnvironment.dshHome, { 'settings.yaml': settings, 'cordis.patch.yml': patch })
  testEnvironment.env.PATH = [resolve('node_modules/.bin'), testEnvironment.env.PATH].join(delimiter)
  return testEnvironment
}

test.each(BACKENDS)('tsc responds inside %s, with BOM, CRLF and astral characters', async (backend) => {
  const testEnvironment = createTestEnvironment(undefined, backend)
  const calls = [
    createLspCall('definition', 'main.ts', 3, 'twice'),
    createLspCall('references', 'my lib/数学.ts', 1, 'twice'),
    createLspCall('hover', 'main.ts', 3, 'twice'),
    createLspCall('symbols', 'my lib/数学.ts'),
    createLspCall('symbols', 'main.ts', undefined, 'twiceO'),
    createLspCall('diagnostics', 'main.ts'),
    createLspCall('hover', 'main.ts', 2, 'twice'),
    createLspCall('symbols', 'tsconfig.json'),
  ]
  await testEnvironment.play([{ calls }])
  expect((await testEnvironment.headless('Look.')).code).toBe(0)
  expect(testEnvironment.results).toEqual([
    'my lib/数学.ts:1:/** Doubles. */ export function twice(n: number) {',
    expect.stringContaining("main.ts:3:const twiceOver = ['😀😀😀😀', twice(2)]"),
    expect.stringMatching(/twice\(n: number\): number.*Doubles/s),
    'my lib/数学.ts:1:function twice',
    'main.ts:3:variable twiceOver',
    "main.ts:2:error: Type 'number' is not assignable to type 'string'.",
    expect.stringContaining('twice is not on line 2, which is: const old'),
    expect.stringContaining('lsp.servers'),
  ])
})

test('does not match a symbol inside a longer identifier that contains $', async () => {
  const testEnvironment = createTestEnvironment()
  testEnvironment.write({ 'main.ts': 'const user$ = [1]\nuser$.map((user) => user)\n' })
  await testEnvironment.play([
    { calls: [createLspCall('hover', 'main.ts', 2, 'user'), createLspCall('hover', 'main.ts', 2, 'user$')] },
  ])
  await testEnvironment.headless('Look.')
  expect(testEnvironment.results).toEqual([
    expect.stringContaining('user: number'),
    expect.stringContaining('user$: number[]'),
  ])
})

test('reports each diagnostic that a step’s edits introduced once, including in other open files', async () => {
  const testEnvironment = createTestEnvironment()
  await testEnvironment.play([
    { calls: [createReadCall('main.ts'), createReadCall('my lib/数学.ts')] },
    {
      calls: [
        createEditCall('main.ts', 'const old', 'const fresh: string = later\nconst old'),
        createEditCall('main.ts', 'later', '2'),
      ],
    },
    { calls: [createEditCall('main.ts', 'twiceOver', 'renamed')] },
    { calls: [createEditCall('my lib/数学.ts', 'n: number', 'n: number, _m: number')] },
  ])
  expect(await testEnvironment.headless('Edit.')).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining('not checked'),
  })
  expect(getReports(testEnvironment).map((report) => report.split('\n').slice(1))).toEqual([
    ["main.ts:2:error: Type 'number' is not assignable to type 'string'."],
    ['main.ts:4:error: Expected 2 arguments, but got 1.'],
  ])
})

test('detects a command’s changes to files that the server has not opened', async () => {
  const testEnvironment = createTestEnvironment()
  const command = `echo 'export const twice = (n: number) => "text"' > 'my lib/数学.ts'`
  const hover = createLspCall('hover', 'main.ts', 3, 'twice')
  await testEnvironment.play([{ calls: [hover, { name: 'bash', args: { command } }, hover] }])
  await testEnvironment.headless('Look.')
  expect(testEnvironment.results.at(-1)).toContain('=> string')
})

test('the tool requires valid user settings that enable it and a preset other than minimal', async () => {
  const assertLspDisabled = async (testEnvironment, ...flags) => {
    testEnvironment.write({ '.dsh/settings.yaml': 'lsp: { enabled: true }' })
    await testEnvironment.play([
      { calls: [createReadCall('main.ts'), createEditCall('main.ts', 'twice(2)', 'twice()')] },
    ])
    const { stderr } = await testEnvironment.headless(...flags, 'Edit.')
    expect(testEnvironment.model.requests[0].tools.map((tool) => tool.function.name)).not.toContain('lsp')
    expect(getReports(testEnvironment)).toEqual([])
    return stderr
  }
  await assertLspDisabled(createTestEnvironment(''))
  await assertLspDisabled(createTestEnvironment(), '--preset', 'minimal')
  expect(await assertLspDisabled(createTestEnvironment('lsp: { enabled: true, servers: { ruby: {} } }'))).toContain(
    'needs a command and extensions',
  )
})
