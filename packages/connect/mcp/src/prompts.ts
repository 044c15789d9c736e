import type { CommandDefinition } from '@dsh/interaction'
import { createUserMessage } from '@dsh/llm'
import { isRecord, toSingleLine } from '@dsh/util'
import type { Prompt } from '@modelcontextprotocol/client'
import type { Context } from 'cordis'
import { toBlocks, readContent } from './content.ts'
import { McpError } from './index.ts'
import { createCommandName } from './names.ts'
import { AnyResult } from './results.ts'
import type { Server } from './server.ts'

const MAX_PROMPT_BYTES = 64_000
const WORD = /(?:([\w.-]+)=)?(?:"([^"]*)"|(\S+))/g

/** The user invokes the command, so fetching the prompt requires no approval. */
export function createPromptCommand(ctx: Context, server: Server, prompt: Prompt): CommandDefinition {
  const name = createCommandName(server.name, prompt.name)
  const hint = (prompt.arguments ?? [])
    .map((parameter) => (parameter.required ? `<${parameter.name}>` : `[${parameter.name}]`))
    .join(' ')
  return {
    name,
    description: toSingleLine(server.secrets.redact(prompt.description ?? `A prompt of ${server.name}`), 200),
    ...(hint && { input: { hint } }),
    async handler({ agent, rawInput, signal }) {
      const args = parseArguments(prompt, rawInput)
      if (!args) return { kind: 'error', text: `Usage: /${name} ${hint}`.trim() }
      if (server.state === 'failed' && server.exposedPath) {
        const text = `The server has stopped, and an agent may have changed ${server.exposedPath}. Use /mcp restart ${server.name}.`
        return { kind: 'error', text }
      }
      const { messages } = await server.withClient(signal, (client, options) =>
        client.request({ method: 'prompts/get', params: { name: prompt.name, arguments: args } }, AnyResult, options),
      )
      const { text, images } = await readContent(
        ctx,
        server,
        [messages].flat().filter(isRecord).flatMap(getMessageParts),
      )
      if (!text) throw new McpError('MCP_FAILED', `The MCP server "${server.name}" returned an empty prompt.`)
      const content = toBlocks({ text: ctx.subprocess.truncateText(text, MAX_PROMPT_BYTES), images })
      agent.followup(createUserMessage({ content, source: { kind: 'user' } }))
      return { kind: 'success' }
    },
  }
}

/** A provider may reject an assistant message that its model did not generate, so such messages are quoted. */
const getMessageParts = ({ role, content }: Record<string, unknown>): unknown[] =>
  role === 'assistant' ? [{ text: '<assistant>' }, content, { text: '</assistant>' }] : [content]

/** Parses `name=value` and positional arguments; the last takes the remaining text. Returns undefined if invalid. */
function parseArguments({ arguments: parameters = [] }: Prompt, input: string): Record<string, string> | undefined {
  const values = new Map<string, string>()
  const positionals: RegExpExecArray[] = []
  for (const word of input.matchAll(WORD)) {
    const [, key, quoted, bare] = word
    if (parameters.some(({ name }) => name === key)) values.set(key!, quoted ?? bare!)
    else positionals.push(word)
  }
  const unassigned = parameters.filter(({ name }) => !values.has(name))
  if (positionals.length && !unassigned.length) return undefined
  for (const [position, { name }] of unassigned.slice(0, positionals.length).entries()) {
    const words = position === unassigned.length - 1 ? positionals.slice(position) : [positionals[position]!]
    // Preserve the whitespace before each word, because the remaining text may be code.
    const text = words.map(({ 0: word, index }) => input.slice(input.slice(0, index).trimEnd().length, index) + word)
    values.set(
      name,
      text
        .join('')
        .trim()
        .replace(/^"([^"]*)"$/, '$1'),
    )
  }
  return parameters.some(({ name, required }) => required && !values.has(name)) ? undefined : Object.fromEntries(values)
}
