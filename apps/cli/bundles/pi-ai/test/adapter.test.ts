// These tests install the bundle from the registry, so scripts/check-pi-ai.sh runs them, outside the main suite.
import { execFileSync } from 'node:child_process'
import { globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { listenOnLoopback, Machine } from '@dsh/testkit'
import { builtinModels } from '@earendil-works/pi-ai/providers/all'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { DSH_BIN } from '../.dsh-sdk/bin.js'
import { PROVIDERS } from '../src/providers.ts'
import { createReply, startBedrockServer } from './bedrock-server.ts'

const MODEL = 'amazon-bedrock/us.anthropic.claude-sonnet-5-6'
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const ANSWER = createReply('end_turn', { deltas: [{ text: 'It says ' }, { text: 'hello.' }] })
const dshHome = mkdtempSync(join(tmpdir(), 'dsh-pi-ai-'))

const createReadReply = (path) =>
  createReply(
    'tool_use',
    { deltas: [{ reasoningContent: { text: 'Read it.' } }, { reasoningContent: { signature: 'c2lnbmF0dXJl' } }] },
    {
      start: { toolUse: { toolUseId: 'tooluse_1', name: 'read' } },
      deltas: [{ toolUse: { input: '{"file_path":' } }, { toolUse: { input: `"${path}"}` } }],
    },
  )
const createFailure = (status, errorType, message) => ({ status, errorType, message })

beforeAll(() => {
  execFileSync(process.execPath, [DSH_BIN, 'plugin', 'add', '@dsh/pi-ai'], {
    env: { ...process.env, DSH_HOME: dshHome },
  })
}, 300_000)
afterAll(() => rmSync(dshHome, { recursive: true }), 300_000)

/** `Machine` has an empty home directory and inherits no variables, so no SDK can find real credentials. */
function createTestEnvironment(env = {}) {
  rmSync(join(dshHome, 'sessions'), { recursive: true, force: true })
  const testEnvironment = new Machine({ 'note.txt': 'hello', 'dot.png': Buffer.from(PNG, 'base64') })
  const metadataLookups = { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' }
  Object.assign(testEnvironment.env, { DSH_HOME: dshHome, ...metadataLookups, ...env })
  return testEnvironment
}

async function runBedrock(replies, flags = [], env = {}) {
  const { url, requests } = await startBedrockServer(replies)
  const testEnvironment = createTestEnvironment({
    AMAZON_BEDROCK_BASE_URL: url,
    AWS_REGION: 'us-east-1',
    AWS_ACCESS_KEY_ID: 'AKIADUMMY',
    AWS_SECRET_ACCESS_KEY: 'dummy-secret-access-key',
    ...env,
  })
  return { requests, ...(await testEnvironment.headless('--model', MODEL, ...flags, 'Read the file.')) }
}

/** Starts a server that answers each request with the next of `events`, as a server-sent event. */
async function startEventServer(events) {
  const requests = []
  const server = await listenOnLoopback(
    createServer(async (request, response) => {
      requests.push({ headers: request.headers, ...(await json(request)) })
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .end(`data: ${JSON.stringify(events.shift())}\n\n`)
    }),
  )
  onTestFinished(() => server.close())
  return { requests, url: server.url }
}

const readSessionLog = () => readFileSync(globSync(join(dshHome, 'sessions/**/*.jsonl'))[0], 'utf8')

test('every registered provider has models in pi-ai', () => {
  const models = builtinModels()
  expect(Object.keys(PROVIDERS).filter((id) => models.getModels(id).length === 0)).toEqual([])
})

test('a two-step task on Bedrock replays the signed reasoning with the tool result', async () => {
  const { code, stdout, requests } = await runBedrock([createReadReply('note.txt'), ANSWER])
  expect([code, stdout.trim()]).toEqual([0, 'It says hello.'])
  expect(requests[0].authorization).toMatch(/^AWS4-HMAC-SHA256 Credential=AKIADUMMY\//)
  expect(requests[0].toolConfig.tools.map(({ toolSpec }) => toolSpec?.name)).toContain('read')
  const [reply, result] = requests[1].messages.slice(-2)
  expect(reply.content).toEqual([
    { reasoningContent: { reasoningText: { text: 'Read it.', signature: 'c2lnbmF0dXJl' } } },
    { toolUse: { toolUseId: 'tooluse_1', name: 'read', input: { file_path: 'note.txt' } } },
  ])
  expect(result.content[0].toolResult).toMatchObject({
    toolUseId: 'tooluse_1',
    content: [{ text: expect.stringContaining('hello') }],
  })
})

test('an image in a tool result is sent as an image', async () => {
  const { requests } = await runBedrock([createReadReply('dot.png'), ANSWER])
  expect(JSON.stringify(requests[1].messages.at(-1))).toMatch(/"image":\{.*"bytes":"[\w+/]{20}/)
})

test('a Bedrock API key is sent as a bearer token', async () => {
  const { requests } = await runBedrock([ANSWER], [], { AWS_BEARER_TOKEN_BEDROCK: 'dummy-bearer-token' })
  expect(requests[0].authorization).toBe('Bearer dummy-bearer-token')
})

test('the cost of a reply counts towards --max-cost', async () => {
  const { code, stderr } = await runBedrock([createReadReply('note.txt')], ['--max-cost', '0.01'])
  expect([code, stderr]).toEqual([3, expect.stringContaining('the limit of $0.01 was reached')])
})

test('a time limit cancels an open stream', async () => {
  const { code, requests } = await runBedrock(
    [{ events: ANSWER.events.slice(0, 2), staysOpen: true }],
    ['--timeout', '8'],
  )
  expect([code, requests.length]).toEqual([3, 1])
})

test('throttling is retried', async () => {
  const failure = createFailure(429, 'ThrottlingException', 'Too many tokens, please wait before trying again.')
  const { code } = await runBedrock([failure, failure, failure, ANSWER])
  expect([code, readSessionLog()]).toEqual([0, expect.stringContaining('RATE_LIMIT')])
})

test('a rejected signature is omitted from a second attempt', async () => {
  const failure = createFailure(400, 'ValidationException', 'Invalid `signature` in `thinking` block')
  const { code, requests } = await runBedrock([createReadReply('note.txt'), failure, ANSWER])
  expect([code, JSON.stringify(requests[2].messages)]).toEqual([0, expect.not.stringContaining('signature')])
})

test.each([
  [400, 'ValidationException', 'Input is too long for requested model.', 'CONTEXT_WINDOW_EXCEEDED'],
  [403, 'AccessDeniedException', 'The security token is invalid.', 'AUTH'],
])('status %d with %s has its error code', async (status, errorType, message, expectedCode) => {
  const { code, stderr } = await runBedrock(Array(5).fill(createFailure(status, errorType, message)))
  expect([code, stderr, readSessionLog()]).toEqual([
    1,
    expect.stringContaining(message),
    expect.stringContaining(expectedCode),
  ])
})

test('missing credentials fail before any request, with the remedy', async () => {
  const { stderr, requests } = await runBedrock([], [], { AWS_ACCESS_KEY_ID: '', AWS_SECRET_ACCESS_KEY: '' })
  expect([stderr, requests]).toEqual([expect.stringContaining('or set AWS_PROFILE'), []])
})

test('a Chat Completions provider runs a two-step task with a model that is not in the catalogue', async () => {
  const call = { id: 'call_1', type: 'function', function: { name: 'read', arguments: '{"file_path":"note.txt"}' } }
  const model = await startEventServer([
    { choices: [{ delta: { tool_calls: [{ index: 0, ...call }] }, finish_reason: 'tool_calls' }] },
    { choices: [{ delta: { content: 'Done.' }, finish_reason: 'stop' }] },
  ])
  const testEnvironment = createTestEnvironment({
    TOGETHER_BASE_URL: model.url,
    TOGETHER_API_KEY: 'dummy-together-key',
  })
  const { code, stdout, stderr } = await testEnvironment.headless('--model', 'together/custom', 'Read the file.')
  expect(code, stderr).toBe(0)
  expect(stdout.trim()).toBe('Done.')
  expect(model.requests[1].messages).toMatchObject([
    { role: 'system' },
    { role: 'user', content: expect.stringContaining('Read the file.') },
    { role: 'assistant', tool_calls: [call] },
    { role: 'tool', tool_call_id: 'call_1', content: expect.stringContaining('hello') },
  ])
})

test('a two-step task on Vertex replays the thought signature of the call', async () => {
  const call = { functionCall: { name: 'read', args: { file_path: 'note.txt' } }, thoughtSignature: 'c2lnbmF0dXJl' }
  const toEvent = (part) => ({ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] })
  const { url, requests } = await startEventServer([call, { text: 'Done.' }].map(toEvent))
  const testEnvironment = createTestEnvironment({
    GOOGLE_VERTEX_BASE_URL: url,
    GOOGLE_CLOUD_API_KEY: 'dummy-vertex-key',
  })
  const { id } = builtinModels().getModels('google-vertex').at(-1)
  const { stdout } = await testEnvironment.headless('--model', `google-vertex/${id}`, 'Read the file.')
  expect([stdout.trim(), requests[1].headers['x-goog-api-key']]).toEqual(['Done.', 'dummy-vertex-key'])
  expect(requests[1].contents.at(-2).parts).toMatchObject([call])
})

test('dsh models lists the Bedrock catalogue', async () => {
  const { stdout } = await createTestEnvironment().dsh(['models', 'bedrock', 'sonnet'])
  expect(stdout).toContain(MODEL)
})
