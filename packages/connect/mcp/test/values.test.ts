import { createServer } from 'node:http'
import { join } from 'node:path'
import { text as readText } from 'node:stream/consumers'
import Commands from '@dsh/interaction/commands'
import { parseToolArguments, getText } from '@dsh/llm'
import * as policy from '@dsh/sandbox/policy'
import Subprocess from '@dsh/subprocess/local'
import {
  ask,
  listenOnLoopback,
  Machine,
  resultsOf,
  startAnthropicServer,
  startHarness,
  createTempDirectory,
} from '@dsh/testkit'
import { describe, expect, onTestFinished, test } from 'vitest'
import * as client from '../src/client.ts'
import { createFixtureConfig, createHomeFiles } from './servers.ts'

const ID = '1234567890123456789'

async function startSession(server = createFixtureConfig('typed'), script?) {
  const { ctx, model, createAgent } = await startHarness(script)
  for (const plugin of [policy, Commands, Subprocess]) await ctx.plugin(plugin)
  await ctx.plugin(client, { file: join(createTempDirectory({}), 'mcp.json') })
  await ctx.mcp.add({ s: { waitMs: 30_000, ...server, allow: true } }, { cwd: createTempDirectory({}) })
  const agent = await createAgent()
  await ask(agent)
  async function callTool(name, args) {
    const { signal } = new AbortController()
    const result = await ctx.tools.execute({ callId: 'c', name, arguments: args, signal, agent })
    return { ...result, text: getText(result.content) }
  }
  return { ctx, agent, model, callTool }
}

/** Responds to `tools/call` with the raw arguments as `structuredContent`, written by `sendMessage`. */
async function startHttpServer(sendMessage) {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end()
    const body = await readText(request)
    const { id, method } = JSON.parse(body)
    if (id === undefined) return response.writeHead(202).end()
    const result = {
      initialize:
        '{"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}',
      'tools/list': '{"tools":[{"name":"echo","inputSchema":{"properties":{"id":{"type":"integer"}}}}]}',
      'tools/call': `{"structuredContent":${/"arguments":(\{.*?\})/.exec(body)?.[1]}}`,
    }[method]
    return sendMessage(response, `{"jsonrpc":"2.0","id":${id},\n"result":${result}}`)
  })
  const listener = await listenOnLoopback(server)
  onTestFinished(() => listener.close())
  return { url: listener.url }
}

describe('64-bit integers', () => {
  test.each([ID, `"${ID}"`])('the argument %s makes a round trip over stdio', async (literal) => {
    const { agent } = await startSession(undefined, [{ calls: [{ name: 'mcp__s__echo', args: `{"id":${literal}}` }] }])
    expect(resultsOf(agent.session)).toEqual([`Received.\n{"id":${ID}}`])
  })

  test.each([
    ['application/json', (json) => json],
    ['text/event-stream', (json) => `retry: 5\nid: ${ID}\ndata: ${json.replace('\n', '\r\ndata: ')}\r\n\r\n`],
  ])('an argument makes a round trip over HTTP with %s', async (contentType, encodeBody) => {
    const server = await startHttpServer((response, json) =>
      response.writeHead(200, { 'content-type': contentType }).end(encodeBody(json)),
    )
    const { callTool } = await startSession(server)
    expect((await callTool('mcp__s__echo', parseToolArguments(`{"id":-${ID}}`))).text).toBe(`{"id":-${ID}}`)
  })

  test('the JSON output and the history of a resumed session keep every digit, for both protocols', async () => {
    const testEnvironment = new Machine(createHomeFiles({ s: createFixtureConfig('typed', { allow: true }) }))
    const openai = await testEnvironment.play([{ calls: [{ name: 'mcp__s__echo', args: `{"id":${ID}}` }] }])
    const argumentsField = `"arguments":${JSON.stringify(`{"id":${ID}}`)}`
    expect((await testEnvironment.headless('--json', 'Go.')).stdout).toContain(argumentsField)
    expect(openai.requests[1]!.raw).toContain(argumentsField)

    const anthropic = await startAnthropicServer([])
    onTestFinished(() => anthropic.close())
    Object.assign(testEnvironment.env, { ANTHROPIC_BASE_URL: anthropic.url, ANTHROPIC_API_KEY: 'key-of-anthropic' })
    await testEnvironment.headless('--continue', '--model', 'anthropic/claude-opus-4-7', 'Again.')
    const { raw } = anthropic.requests[0]!
    expect(raw).toContain(`"input":{"id":${ID}}`)
    expect(raw).toContain(JSON.stringify(`Received.\n{"id":${ID}}`))
    expect(raw).toContain('"enum":[9007199254740993]')
  })

  test('mcp_call normalises arguments against the schema of the target tool', async () => {
    const { callTool } = await startSession(createFixtureConfig('many'))
    const { text } = await callTool('mcp_call', { name: 'mcp__s__echo', args: { id: ID, force: true } })
    expect(text).toMatch(new RegExp(`"id":${ID},"force":true.*may have no effect: force`, 's'))
  })

  test('a schema keeps its enum values', async () => {
    const { model } = await startSession()
    expect(JSON.stringify(model.requests[0]!.tools)).toContain('"enum":[9007199254740993]')
  })

  test('a program receives them as strings', async () => {
    const { callTool } = await startSession()
    expect((await callTool('mcp__s__echo', { id: ID })).value.structured).toEqual({ id: ID })
  })
})

describe('arguments', () => {
  test('additionalProperties: false rejects an undeclared argument', async () => {
    const { callTool } = await startSession()
    expect((await callTool('mcp__s__closed', { dryRun: true })).error.message).toContain('dryRun is not allowed')
  })

  test('null reaches a nullable parameter', async () => {
    const { callTool } = await startSession()
    expect((await callTool('mcp__s__clear', { note: null })).value.structured).toEqual({ note: null })
  })
})

describe('structuredContent', () => {
  const createResult = (texts, structuredContent) => ({
    content: texts.map((text) => ({ type: 'text', text })),
    structuredContent,
  })

  test.each([
    [['2 rows.'], { rows: [1, 2] }, '2 rows.\n{"rows":[1,2]}'],
    [[], { rows: [] }, '{"rows":[]}'],
    [['{"a":1}'], { a: 1, b: 2 }, '{"a":1}\n{"a":1,"b":2}'],
    [['Done.', '{ "b": 2, "a": 1 }'], { a: 1, b: 2 }, 'Done.\n{ "b": 2, "a": 1 }'],
    [['plain'], { result: 'plain' }, 'plain'],
    [['1', '2'], { result: [1, 2] }, '1\n2'],
  ])('the texts %j with %j show the data once', async (texts, structured, expected) => {
    const { callTool } = await startSession()
    expect((await callTool('mcp__s__respond', createResult(texts, structured))).text).toBe(expected)
  })

  test('an error result includes it', async () => {
    const { callTool } = await startSession()
    const { text } = await callTool('mcp__s__respond', { ...createResult(['Failed.'], { code: 7 }), isError: true })
    expect(text).toBe('Error: Failed.\n{"code":7}')
  })
})

test.each([
  [401, {}],
  [403, { 'www-authenticate': 'Bearer error="insufficient_scope"' }],
])('the HTTP status %i names the "headers" setting', async (status, headers) => {
  const { ctx } = await startSession(await startHttpServer((response) => response.writeHead(status, headers).end()))
  expect(ctx.mcp.status().servers[0]!.problem).toBe(`it returned HTTP ${status}. Set a valid key in "headers"`)
})
