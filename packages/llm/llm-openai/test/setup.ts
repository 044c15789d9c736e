import Llm, { BlockAssembler, createAssistantMessage, createUserMessage, createTextBlock } from '@dsh/llm'
import Credentials from '@dsh/settings/credentials'
import { startModelServer, createTempDirectory } from '@dsh/testkit'
import { Context } from 'cordis'
import { onTestFinished } from 'vitest'
import * as deepseek from '../src/deepseek.ts'

export const KEY = 'sk-0123456789abcdef'
const TOOLS = Object.freeze([{ name: 'read', description: 'Reads a file.', parameters: { type: 'object' } }])

export const createUserText = (text) =>
  createUserMessage({ content: [createTextBlock(text)], source: { kind: 'user' } })
export const createReply = (...content) => createAssistantMessage({ content, source: { provider: 'p', model: 'm' } })
export const createToolCall = (id, args = '{}', name = 'read') => ({ type: 'tool-call', id, name, arguments: args })

/** Starts the DeepSeek plugin in a real context, connected to a validating loopback server. */
export async function startDeepSeek(script = [], config = {}, serverOptions = {}) {
  const server = await startModelServer(script, { apiKey: KEY, ...serverOptions })
  const ctx = new Context()
  onTestFinished(async () => {
    await ctx.fiber.dispose()
    await server.close()
  })
  await ctx.plugin(Llm)
  await ctx.plugin(Credentials, { home: createTempDirectory() })
  const fiber = await ctx.plugin(deepseek, { apiKey: KEY, baseURL: server.url, ...config })

  async function sendRequest(request = {}, onChunk = (_chunk) => {}) {
    const reply = new BlockAssembler()
    const chunks = []
    const defaults = {
      provider: 'deepseek-official',
      model: 'deepseek-flash',
      messages: [createUserText('Hi')],
      tools: TOOLS,
    }
    for await (const chunk of ctx.llm.stream({ ...defaults, ...request })) {
      chunks.push(chunk)
      reply.push(chunk)
      onChunk(chunk)
    }
    const { usage, finish } = reply
    return { chunks, blocks: reply.blocks(), reply: reply.message(), usage, kind: finish.kind, ...finish.failure }
  }
  return { ctx, fiber, server, sendRequest }
}
