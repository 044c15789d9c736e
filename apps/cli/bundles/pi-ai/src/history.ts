import { type Block, type Exchange, type LlmRequest, type PartReader, repairHistory, type ReplyEntry } from '@dsh/llm'
import type {
  AssistantMessage,
  Context,
  ImageContent,
  JsonObject,
  Message,
  TextContent,
  ToolCall,
} from '@earendil-works/pi-ai'
import type { PiModel } from './models.ts'

type Content = AssistantMessage['content']

/** The order and signatures of a reply's parts. Text and arguments are read from the message, which may be edited. */
export interface ReplayState {
  piContent: Content
}

const ZERO_TOKENS = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
const ZERO_USAGE = { ...ZERO_TOKENS, totalTokens: 0, cost: { ...ZERO_TOKENS, total: 0 } }

export function createReplayState({ content }: AssistantMessage): ReplayState {
  const piContent = content.flatMap((part): Content => {
    if (part.type === 'thinking') return [part]
    if (part.type === 'toolCall') return [{ ...part, arguments: {} }]
    return part.text.trim() ? [{ ...part, text: '' }] : []
  })
  // Removes `undefined` values, which the session log rejects.
  return JSON.parse(JSON.stringify({ piContent })) as ReplayState
}

export async function toPiContext(
  request: LlmRequest,
  model: PiModel,
  partReader: PartReader,
  replaysSignatures: boolean,
): Promise<Context> {
  const readContent = async (blocks: Block[]): Promise<(TextContent | ImageContent)[]> =>
    (await partReader.read(blocks, request.signal)).map((part) =>
      part.type === 'text' ? part : { type: 'image', data: part.base64, mimeType: part.mediaType },
    )

  const messages: Message[] = []
  for (const entry of repairHistory(request.messages, request).entries) {
    if (entry.role !== 'assistant') {
      const content = await readContent(entry.content)
      const previous = messages.at(-1)
      // Strict chat templates reject consecutive user messages.
      if (previous?.role === 'user' && Array.isArray(previous.content)) previous.content.push(...content)
      else if (content.length > 0) messages.push({ role: 'user', content, timestamp: 0 })
      continue
    }
    messages.push(toAssistantMessage(entry, model, replaysSignatures))
    for (const { call, result } of entry.exchanges) {
      const content = await readContent(result.content)
      const isError = result.isError ?? false
      messages.push({ role: 'toolResult', toolCallId: call.id, toolName: call.name, content, isError, timestamp: 0 })
    }
  }
  // The schemas are frozen, and an SDK may modify them.
  return {
    systemPrompt: request.system,
    messages: messages.map(joinUserText),
    tools: request.tools?.map((tool) => structuredClone(tool)),
  }
}

/** Some servers accept an array of parts only for models with image input. */
function joinUserText(message: Message): Message {
  if (message.role !== 'user' || typeof message.content === 'string') return message
  const { content } = message
  if (!content.every((part) => part.type === 'text')) return message
  return { ...message, content: content.map(({ text }) => text).join('\n\n') }
}

function toAssistantMessage(entry: ReplyEntry, model: PiModel, replaysSignatures: boolean): AssistantMessage {
  const { message, exchanges, isFromTargetModel } = entry
  const texts = message.content.flatMap((block) => (block.type === 'text' && block.text.trim() ? block.text : []))
  const calls = exchanges.map(toToolCall)
  const isReplayed = replaysSignatures && isFromTargetModel && message.source.kind === 'model'
  const state = isReplayed ? (message.source as { replayState?: Partial<ReplayState> }).replayState : undefined

  const content = (state?.piContent ?? []).flatMap((part): Content => {
    if (part.type === 'thinking') return [{ ...part }]
    if (part.type === 'text') return texts.splice(0, 1).map((text) => ({ ...part, text }))
    return calls.splice(0, 1).map((call) => ({ ...part, ...call }))
  })
  content.push(...texts.map((text): TextContent => ({ type: 'text', text })), ...calls)
  return {
    role: 'assistant',
    content,
    api: model.api,
    provider: model.provider,
    // pi-ai omits provider-specific item ids for a message of another model.
    model: state?.piContent ? model.id : '',
    usage: ZERO_USAGE,
    stopReason: exchanges.length > 0 ? 'toolUse' : 'stop',
    timestamp: 0,
  }
}

function toToolCall({ call: { id, name, arguments: json } }: Exchange): ToolCall {
  return { type: 'toolCall', id, name, arguments: JSON.parse(json) as JsonObject }
}
