import {
  type Address,
  type Dialect,
  type EntryWriter,
  type Extras,
  getText,
  HistoryEncoder,
  type HistoryEntry,
  type LlmRequest,
  type ModelSpec,
  parseToolArguments,
  type Part,
  PartReader,
  type PreparedCall,
  type Protocol,
  type ReplyEntry,
  ToolEncoder,
  toWireJson,
} from '@dsh/llm'
import { OllamaDecoder } from './ollama-decoder.ts'
import { getRootPath } from './server-client.ts'

const END = Buffer.from(']}')

/** Ollama's native chat API. `messages` is serialised last, so each request body extends the previous one byte for byte. */
export class OllamaChat implements Protocol {
  private readonly history = new HistoryEncoder<OllamaWriter>()
  private readonly tools = new ToolEncoder((tool) => ({ type: 'function', function: tool }))

  constructor(
    private readonly name: string,
    private readonly dialect: Dialect,
  ) {}

  getEndpoint({ baseURL, key }: Address): ReturnType<Protocol['getEndpoint']> {
    const url = new URL(baseURL)
    url.pathname = `${getRootPath(baseURL)}/api/chat`
    return { url, headers: key ? { authorization: `Bearer ${key}` } : {} }
  }

  async prepare(request: LlmRequest, { attachments }: Extras, spec: ModelSpec): Promise<PreparedCall> {
    const { model, system, maxTokens, temperature, stop, reasoningEffort: effort } = request
    const { options: extraOptions, ...extraFields } = this.dialect.getExtraFields?.(request, spec) ?? {}
    const parameters = {
      model,
      stream: true,
      // By default, Ollama silently drops the oldest messages and tokens.
      truncate: false,
      shift: false,
      think: effort === 'off' ? false : effort,
      options: { num_ctx: spec.contextWindow, num_predict: maxTokens, temperature, stop, ...(extraOptions as object) },
      ...extraFields,
    }
    const variant = [attachments !== undefined]
    const { bytes, writer } = await this.history.encode(
      request,
      variant,
      () => new OllamaWriter(new PartReader(attachments)),
    )
    // Every history message has a leading comma, which must be removed from the first array element.
    if (!system) bytes[0] = bytes[0]!.subarray(1)
    const body = [
      Buffer.from(toWireJson(parameters).slice(0, -1)),
      this.tools.encode(request.tools),
      Buffer.from(`,"messages":[${system ? toWireJson({ role: 'system', content: system }) : ''}`),
      ...bytes,
      END,
    ]
    return { body, imageBytes: writer.parts.imageBytes, decoder: new OllamaDecoder(this.name) }
  }
}

class OllamaWriter implements EntryWriter {
  constructor(readonly parts: PartReader) {}

  async write(entry: HistoryEntry, signal?: AbortSignal): Promise<string> {
    if (entry.role !== 'assistant')
      return encodeMessage({ role: 'user', ...toContent(await this.parts.read(entry.content, signal)) })
    let text = encodeMessage(toAssistantMessage(entry))
    for (const { call, result } of entry.exchanges) {
      const content = toContent(await this.parts.read(result.content, signal))
      text += encodeMessage({ role: 'tool', tool_name: call.name, tool_call_id: call.id, ...content })
    }
    return text
  }
}

const encodeMessage = (message: object): string => `,${toWireJson(message)}`

function toAssistantMessage({ message: { content }, exchanges, isFromTargetModel }: ReplyEntry): object {
  const thinking = content.map((block) => (block.type === 'reasoning' && isFromTargetModel ? block.text : '')).join('')
  const calls = exchanges.map(({ call }) => ({
    id: call.id,
    function: { name: call.name, arguments: parseToolArguments(call.arguments) },
  }))
  return {
    role: 'assistant',
    content: getText(content),
    thinking: thinking || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
  }
}

function toContent(parts: Part[]): { content: string; images?: string[] } {
  const images = parts.flatMap((part) => (part.type === 'image' ? part.base64 : []))
  const content = parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n')
  return images.length > 0 ? { content, images } : { content: content || '(empty)' }
}
