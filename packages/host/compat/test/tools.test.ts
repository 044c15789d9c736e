import { expect, test } from 'vitest'
import { defineTool } from '../src/tools.ts'
import { createBundleEnvironment } from './bundle.ts'

const defineTestTool = (parameters, rest = {}) =>
  defineTool({
    name: 't',
    description: '',
    parameters,
    output: { schema: { type: 'json' }, render: () => [] },
    ...rest,
  })

test('the schema language compiles to JSON Schema', () => {
  const { parameters, output } = defineTestTool({
    mode: { type: 'string', enum: ['a', 'b'], default: 'a', required: true },
    any: { type: 'json', description: 'Anything' },
    list: { type: 'array' },
    rows: {
      type: 'array',
      items: {
        type: 'object',
        additionalProperties: false,
        properties: { required: { type: 'boolean', required: true } },
      },
    },
    either: { oneOf: [{ type: 'integer' }, { type: 'null' }] },
  })
  expect(output.schema).toEqual({})
  expect(parameters).toStrictEqual({
    type: 'object',
    required: ['mode'],
    properties: {
      mode: { type: 'string', enum: ['a', 'b'], default: 'a' },
      any: { description: 'Anything' },
      list: { type: 'array' },
      rows: {
        type: 'array',
        items: {
          type: 'object',
          additionalProperties: false,
          properties: { required: { type: 'boolean' } },
          required: ['required'],
        },
      },
      either: { oneOf: [{ type: 'integer' }, { type: 'null' }] },
    },
  })
})

test.each([
  [{ type: 'string', required: false }, /x.required must be true/],
  [{ type: 'string', minLength: 1 }, /x cannot have the key "minLength"/],
  [{ type: 'object' }, /additionalProperties/],
  [{ type: 'text' }, /unknown type/],
  [{ oneOf: [{ type: 'string' }] }, /two or more/],
  [{ type: 'integer', enum: [1.5] }, /not of type integer/],
  [{ type: 'array', items: { type: 'string', required: true } }, /x.items cannot have/],
])('%j is rejected when the tool is defined', (x, message) => {
  expect(() => defineTestTool({ x })).toThrow(message)
})

test("a tool's functions are not called with invalid arguments", async () => {
  const functions = { execute: () => 1, isConcurrencySafe: () => true, presentCall: () => 2, presentResult: () => 3 }
  const tool = defineTestTool({ n: { type: 'number', required: true } }, functions)
  const callHooks = (args) => [tool.isConcurrencySafe(args), tool.presentCall(args), tool.presentResult(args, {})]
  expect(callHooks({ n: 1, extra: true })).toEqual([true, 2, 3])
  expect(callHooks({ n: '1' })).toEqual([false, undefined, undefined])
  await expect(tool.execute({})).rejects.toMatchObject({ code: 'INVALID_ARGS' })
})

test("dsh-tools: a bundle's tool runs, with a schemastery config, and defaults are never applied", async () => {
  const testEnvironment = createBundleEnvironment({
    'index.js': `import Schema from '@deepseek-ai/schemastery'
      import { defineTool, TOOL_RUNTIME_SCHEDULER } from '@deepseek-ai/dsh-tools'
      export const inject = ['tools']
      export const Config = Schema.object({ mark: Schema.union(['!', '?']).default('!') })
      export function apply(ctx, { mark }) {
        ctx.tools.register(defineTool({
          name: 'greet',
          description: 'Greets',
          parameters: { who: { type: 'string', required: true }, how: { type: 'string', default: 'hi' } },
          output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
          execute: ({ who, how }) => [how, who, typeof TOOL_RUNTIME_SCHEDULER].join() + mark,
        }))
      }`,
  })
  const calls = [{ who: 'Ada' }, { who: 1 }].map((args) => ({ name: 'greet', args }))
  await testEnvironment.play([{ calls }])
  expect((await testEnvironment.headless('Go')).code).toBe(0)
  expect(testEnvironment.results).toEqual([
    ',Ada,symbol!',
    'Error: invalid arguments: arguments.who must be of type string',
  ])
})
