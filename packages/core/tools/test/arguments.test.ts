import { createTextBlock, getText } from '@dsh/llm'
import { startHarness } from '@dsh/testkit'
import { parseExactJson } from '@dsh/util'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { createDurationAlias, createTool, normalizeArguments } from '../src/index.ts'

const renderText = (_, value) => [createTextBlock(value)]
const zodTool = createTool({
  name: 'run',
  description: 'Run',
  parameters: z.object({
    command: z.string(),
    timeoutMs: z.number().optional(),
    steps: z.array(z.object({ count: z.int().optional(), isDryRun: z.boolean().optional() })).optional(),
    parent: z.string().nullable().optional(),
  }),
  aliases: { cmd: 'command', timeout: createDurationAlias('timeoutMs'), mode: { name: 'parent', convert() {} } },
  output: { schema: z.string(), render: renderText },
  execute: (args) => JSON.stringify(args),
  presentCall: ({ command }) => ({ card: 'terminal', title: command }),
})
const createSchemaTool = (schema, options = {}) => ({
  name: 'external',
  description: 'External',
  parameters: { type: 'object', ...schema },
  output: { schema: { type: 'string' }, render: renderText },
  execute: (args) => JSON.stringify(args),
  ...options,
})

async function callTool(tool, args, configureContext = (_ctx) => {}) {
  const { ctx } = await startHarness()
  ctx.tools.register(tool)
  configureContext(ctx)
  const signal = new AbortController().signal
  const result = await ctx.tools.execute({ callId: 'c', name: tool.name, arguments: args, signal })
  return { ...result, text: getText(result.content), received: result.isError ? undefined : JSON.parse(result.value) }
}

describe('aliases', () => {
  test.each([
    [{ cmd: 'ls' }, { command: 'ls' }],
    [{ cmd: 'ls', command: null }, { command: 'ls' }],
    [{ cmd: 'ls', command: 'ls' }, { command: 'ls' }],
    [
      { command: 'ls', timeout_ms: 5 },
      { command: 'ls', timeoutMs: 5 },
    ],
    [
      { command: 'ls', timeout: '5000' },
      { command: 'ls', timeoutMs: 5000 },
    ],
    [
      { command: 'ls', steps: [{ is_dry_run: true }] },
      { command: 'ls', steps: [{ isDryRun: true }] },
    ],
  ])('%j is applied without a notice', async (args, expected) => {
    expect((await callTool(zodTool, args)).text).toBe(JSON.stringify(expected))
  })

  test.each([
    [{ timeout: 30 }, 'timeout applied as timeoutMs: 30000'],
    [{ cmd: 'pwd' }, 'cmd ignored: command is also set'],
    [{ mode: 'x' }, 'mode ignored: its value is not supported'],
  ])('%j is named in the result', async (args, notice) => {
    expect((await callTool(zodTool, { ...args, command: 'ls' })).text).toContain(notice)
  })

  test('a guard receives the normalised arguments', async () => {
    const addGuard = (ctx) => ctx.tools.guard((exec) => JSON.stringify(exec.arguments))
    const { error } = await callTool(zodTool, { cmd: 'rm', timeoutMs: '5', extra: 1 }, addGuard)
    expect(JSON.parse(error.message)).toEqual({ command: 'rm', timeoutMs: 5 })
  })

  test('a card shows the aliased argument', () => {
    expect(zodTool.presentCall({ cmd: 'ls' }).title).toBe('ls')
  })

  test('the schema omits aliases', () => {
    expect(JSON.stringify(zodTool.parameters)).not.toContain('cmd')
  })
})

describe('unknown arguments', () => {
  const properties = { id: { type: 'integer' } }

  test('a zod tool names them at any depth', async () => {
    const { text } = await callTool(zodTool, { command: 'ls', constructor: 1, steps: [{ id: 1 }, { id: 2 }] })
    expect(text).toContain('Unknown arguments ignored: constructor, steps[].id. Parameters: command, timeoutMs')
  })

  test('an error result names them', async () => {
    expect((await callTool(zodTool, { line: 'ls' })).text).toMatch(/invalid arguments: command.*ignored: line/s)
  })

  test('a JSON Schema tool receives them, and the result names them', async () => {
    const { received, text } = await callTool(createSchemaTool({ properties }), { force: true })
    expect(received).toEqual({ force: true })
    expect(text).toContain('may have no effect: force')
  })

  test.each([{}, { properties, additionalProperties: true }])('the open schema %j adds no notice', async (schema) => {
    expect((await callTool(createSchemaTool(schema), { force: null, ID: '1' })).text).toBe('{"force":null,"ID":"1"}')
  })
})

describe('values', () => {
  const $defs = { count: { type: 'integer' }, cycle: { $ref: '#/$defs/cycle' } }
  const normalizeValue = (schema, value) =>
    normalizeArguments({ parameters: { properties: { value: schema }, $defs } }, { value }).args.value

  test.each([
    [{ type: 'number' }, ' -1.5e2 ', -150],
    [{ type: 'boolean' }, 'False', false],
    [{ enum: [1, 2] }, '2', 2],
    [{ anyOf: [{ $ref: '#/$defs/count' }, { type: 'null' }] }, '3', 3],
    [{ allOf: [{ $ref: '#/$defs/count' }] }, '3', 3],
    [{ items: { properties: { on: { type: 'boolean' } } } }, [{ on: 'true' }, { on: null }], [{ on: true }, {}]],
    [{ prefixItems: [{ type: 'string' }, { type: 'number' }] }, ['1', '1'], ['1', 1]],
    [{ additionalProperties: { type: 'number' } }, { a: '1' }, { a: 1 }],
    [{ type: 'string' }, null, undefined],
  ])('%j converts %j', (schema, value, expected) => {
    expect(normalizeValue(schema, value)).toStrictEqual(expected)
  })

  test.each([
    ...['', ' ', 'abc', '0x10', '1e999', '5px', 'true'].map((value) => [{ type: 'number' }, value]),
    [{ type: 'boolean' }, ''],
    [{ type: ['string', 'number'] }, '7'],
    [{ $ref: '#/$defs/cycle' }, '7'],
    [{ type: ['string', 'null'] }, null],
    [{ type: 'string', nullable: true }, null],
    [{ properties: { id: { type: 'string' } }, required: ['id'] }, { id: null }],
  ])('%j does not convert %j', (schema, value) => {
    expect(normalizeValue(schema, value)).toStrictEqual(value)
  })
})

describe('integers above 2^53', () => {
  const digits = '1234567890123456789'

  test.each([digits, `"${digits}"`])('the number parameter %s is rejected instead of rounded', async (literal) => {
    const { error } = await callTool(zodTool, parseExactJson(`{"command":"ls","timeoutMs":${literal}}`))
    expect(error.message).toContain(`timeoutMs: the integer ${digits} exceeds 2^53`)
  })

  test('a string parameter receives the digits', async () => {
    expect((await callTool(zodTool, parseExactJson(`{"command":${digits}}`))).received).toEqual({ command: digits })
  })

  test('a tool with acceptsRawIntegers receives them unchanged', async () => {
    const json = `{"ids":[${digits},-9223372036854775808,18446744073709551615,0.12345678901234568]}`
    expect((await callTool(createSchemaTool({}, { acceptsRawIntegers: true }), parseExactJson(json))).text).toBe(json)
  })
})
