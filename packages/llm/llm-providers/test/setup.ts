import { join } from 'node:path'
import { format } from 'node:util'
import Llm, { BlockAssembler, createToolResultMessage, createTextBlock, getToolCalls } from '@dsh/llm'
import * as anthropic from '@dsh/llm-anthropic'
import * as openai from '@dsh/llm-openai'
import Credentials from '@dsh/settings/credentials'
import Settings from '@dsh/settings/file'
import {
  startAnthropicServer,
  startModelServer,
  startResponsesServer,
  createTempDirectory,
  createTextMessage,
} from '@dsh/testkit'
import { Context } from 'cordis'
import { onTestFinished, vi } from 'vitest'
import * as providers from '../src/index.ts'

export const TOOLS = Object.freeze([{ name: 'read', description: 'Reads a file.', parameters: { type: 'object' } }])
export const READ = { name: 'read', args: { file_path: 'a' } }

export const createImageBlock = (attachmentId, mediaType = 'image/png') => ({
  type: 'image',
  attachment: { attachmentId, mediaType },
})

export function stubEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
}

/** Starts a validating mock server, which is closed when the test ends. */
export async function startMockServer(dialect, script = [], options = {}) {
  const server = await (dialect === 'anthropic'
    ? startAnthropicServer(script, options)
    : startModelServer(script, { dialect, ...options }))
  onTestFinished(() => server.close())
  return server
}

/** Starts a validating mock of the well-known `provider` that accepts only that provider's key. */
export async function mockProvider(provider, script = []) {
  const apiKey = provider === 'ollama' ? undefined : `key-of-${provider}`
  const server = await startMockServer(provider === 'ollama' ? 'local' : provider, script, { apiKey })
  stubEnv({ [`${provider.toUpperCase()}_BASE_URL`]: server.url, [`${provider.toUpperCase()}_API_KEY`]: apiKey })
  return server
}

/** Starts a validating Responses mock as the well-known `provider`. */
export async function mockResponses(script = [], provider = 'openai') {
  const [apiKey, prefix] = [`key-of-${provider}`, provider.toUpperCase().replace('-', '_')]
  const server = await startResponsesServer(script, { apiKey })
  onTestFinished(() => server.close())
  stubEnv({ [`${prefix}_BASE_URL`]: server.url, [`${prefix}_API_KEY`]: apiKey })
  return server
}

/** Starts the plugin in a real context. An image's bytes are its id, and reading the id `lost` fails. */
export async function startProviders(settings = {}) {
  const ctx = new Context()
  onTestFinished(() => ctx.fiber.dispose())
  const home = createTempDirectory({ 'settings.yaml': JSON.stringify({ providers: settings }) })
  const warnings = []
  const reads = []
  ctx.logger.exporter({ levels: { default: 3 }, export: ({ args }) => warnings.push(format(...args)) })
  ctx.provide('attachments', {
    async readImage(ref) {
      if (ref.attachmentId === 'lost') throw new Error('No such file')
      reads.push(ref.attachmentId)
      return { ref, data: new TextEncoder().encode(ref.attachmentId) }
    },
  })
  await ctx.plugin(Llm)
  await ctx.plugin(Settings, { file: join(home, 'settings.yaml') })
  await ctx.plugin(Credentials, { home })
  for (const plugin of [openai, anthropic, providers]) await ctx.plugin(plugin)

  /** `target` is `provider/model`. */
  async function sendRequest(target, request = {}) {
    const [provider, model = 'model'] = target.split('/')
    const reply = new BlockAssembler()
    for await (const chunk of ctx.llm.stream({
      provider,
      model,
      messages: [createTextMessage('Hi')],
      tools: TOOLS,
      ...request,
    }))
      reply.push(chunk)
    const { usage, finish } = reply
    return { reply: reply.message({ provider, model }), usage, kind: finish.kind, ...finish.failure }
  }

  const messages = [createTextMessage('Read a.')]
  /** Runs one step: appends the reply to `messages`, followed by a result for each call or else a user message. */
  async function runStep(target, request = {}, result = [createTextBlock('text')]) {
    const outcome = await sendRequest(target, { messages, sessionId: 's', system: 'Be brief.', ...request })
    const results = getToolCalls(outcome.reply.content).map(({ id }) => createToolResultMessage(id, result, false))
    messages.push(outcome.reply, ...(results.length > 0 ? results : [createTextMessage('Go on.')]))
    return outcome
  }
  return { ctx, sendRequest, runStep, messages, warnings, reads }
}
