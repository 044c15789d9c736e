import {
  type Address,
  type Dialect,
  type Extras,
  HistoryEncoder,
  type LlmRequest,
  type ModelSpec,
  type PreparedCall,
  type Protocol,
  ToolEncoder,
  toWireJson,
} from '@dsh/llm'
import { ChatDecoder } from './decoder.ts'
import { ChatWriter } from './writer.ts'

/** Chat Completions. `messages` is serialised last, so each request body extends the previous one byte for byte. */
export class ChatCompletions implements Protocol {
  private readonly history = new HistoryEncoder<ChatWriter>()
  private readonly tools = new ToolEncoder(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters: this.dialect.transformSchema?.(parameters) ?? parameters },
  }))
  private readonly name: string
  private readonly dialect: Dialect

  constructor(name: string, dialect: Dialect) {
    this.name = name
    this.dialect = dialect
  }

  getEndpoint({ baseURL, key }: Address): ReturnType<Protocol['getEndpoint']> {
    const url = new URL(baseURL)
    url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, '/chat/completions')
    return { url, headers: key ? { authorization: `Bearer ${key}` } : {} }
  }

  async prepare(request: LlmRequest, extras: Extras, spec: ModelSpec): Promise<PreparedCall> {
    const { dialect } = this
    const { model, system, maxTokens, temperature, stop, reasoningEffort: effort } = request
    const parameters = {
      model,
      stream: true,
      stream_options: { include_usage: true },
      [dialect.maxTokensField ?? 'max_tokens']: maxTokens,
      temperature,
      stop,
      ...(dialect.getEffortFields?.(request, spec) ?? { reasoning_effort: effort === 'off' ? 'none' : effort }),
      ...dialect.getExtraFields?.(request, spec),
    }
    const variant = [extras.attachments !== undefined, extras.signatures]
    const { bytes, writer } = await this.history.encode(request, variant, () => new ChatWriter(dialect, extras))
    const messages = [...bytes, Buffer.from(`${writer.getSuffix()}]}`)].filter(({ length }) => length > 0)
    // Every history message has a leading comma, which must be removed from the first array element.
    if (!system && request.messages.length > 0) messages[0] = messages[0]!.subarray(1)
    const body = [
      Buffer.from(toWireJson(parameters).slice(0, -1)),
      this.tools.encode(request.tools),
      Buffer.from(`,"messages":[${system ? toWireJson({ role: 'system', content: system }) : ''}`),
      ...messages,
    ]
    return { body, imageBytes: writer.parts.imageBytes, decoder: new ChatDecoder(this.name) }
  }
}
