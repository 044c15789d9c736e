import { createAssistantMessage, createTextBlock, createToolResultMessage } from '@dsh/llm'
import { createTextMessage, Machine } from '@dsh/testkit'
import { describe, expect, test } from 'vitest'
import { isUnavailable, startLlamaCpp, startOllama, TRAINED_WINDOW } from './real-servers.ts'
import { startProviders, stubEnv } from './setup.ts'

const CALL = { type: 'tool-call', id: 'c1', name: 'read', arguments: '{"id":1234567890123456789}' }
/** Consecutive user messages, and steering directly after a tool result. */
const HISTORY = [
  createTextMessage('Context.'),
  createTextMessage('Task.'),
  createAssistantMessage({ content: [CALL], source: { provider: 'other', model: 'other' } }),
  createToolResultMessage('c1', [createTextBlock('Result.')], false),
  createTextMessage('Steering.'),
]
const createLongPrompt = (length) => ({ messages: [createTextMessage('x'.repeat(length))] })
const getWindow = async (ctx, provider) => (await ctx.llm.resolveModelInfo(provider, 'tiny')).context?.contextWindow

function runTask(variables, model) {
  const testEnvironment = new Machine()
  Object.assign(testEnvironment.env, variables)
  return testEnvironment.headless('--model', model, 'Say ok')
}

describe.skipIf(isUnavailable('llama-server'))('llama.cpp', () => {
  test('a strict template accepts a history whose roles do not alternate', async () => {
    const { sendRequest } = await startProviders({ 'llama.cpp': { baseURL: await startLlamaCpp(2048) } })
    const { kind, reply, usage } = await sendRequest('llama.cpp/tiny', { system: 'Be brief.', messages: HISTORY })
    expect([kind, reply.content[0].text.trim(), usage.outputTokens]).toEqual(['stop', 'ok', 3])
  })

  test('the window is discovered, also for a custom provider, and a longer prompt overflows', async () => {
    const { ctx, sendRequest } = await startProviders({ mine: { baseURL: `${await startLlamaCpp(2048)}/v1` } })
    expect(await getWindow(ctx, 'mine')).toBe(2048)
    expect(await sendRequest('mine/tiny', createLongPrompt(3000))).toMatchObject({ code: 'CONTEXT_WINDOW_EXCEEDED' })
    expect(await ctx.llm.listModels('mine')).toMatchObject([{ id: 'tiny.gguf' }])
  })

  test('the command completes a task', async () => {
    const { code, stdout } = await runTask({ LLAMA_CPP_BASE_URL: await startLlamaCpp(16_384) }, 'llama.cpp/tiny')
    expect([code, stdout.trim()]).toEqual([0, 'ok'])
  })

  test.each([512, 4096])('the command stops with the remedy if the request cannot fit in %d tokens', async (size) => {
    const { code, stderr } = await runTask({ LLAMA_CPP_BASE_URL: await startLlamaCpp(size) }, 'llama.cpp/tiny')
    expect([code, stderr]).toEqual([1, expect.stringContaining('--ctx-size')])
  })
})

describe.skipIf(isUnavailable('ollama'))('Ollama', () => {
  test("the window is raised to the model's limit, so a prompt over the default is read in full", async () => {
    stubEnv({ OLLAMA_BASE_URL: await startOllama() })
    const { ctx, sendRequest } = await startProviders()
    expect(await getWindow(ctx, 'ollama')).toBe(TRAINED_WINDOW)
    const { kind, usage } = await sendRequest('ollama/tiny', createLongPrompt(5000))
    expect([kind, usage.inputTokens > 5000]).toEqual(['stop', true])
    expect(await sendRequest('ollama/tiny', { messages: HISTORY, reasoningEffort: 'off' })).toMatchObject({
      kind: 'stop',
    })
    expect(await ctx.llm.listModels('ollama')).toMatchObject([{ id: 'tiny:latest' }])
  })

  test('a prompt over the configured window overflows instead of being truncated', async () => {
    const mine = { baseURL: `${await startOllama()}/v1`, models: [{ id: 'tiny', contextWindow: 2048 }] }
    const { sendRequest } = await startProviders({ mine })
    expect(await sendRequest('mine/tiny', createLongPrompt(3000))).toMatchObject({ code: 'CONTEXT_WINDOW_EXCEEDED' })
  })

  test("with Chat Completions, the window is the server's default", async () => {
    const { ctx } = await startProviders({ ollama: { baseURL: await startOllama(), protocol: 'openai' } })
    expect(await getWindow(ctx, 'ollama')).toBe(4096)
  })

  test('the command completes a task', async () => {
    const { code, stdout } = await runTask({ OLLAMA_BASE_URL: await startOllama() }, 'ollama/tiny')
    expect([code, stdout.trim()]).toEqual([0, 'ok'])
  })
})
