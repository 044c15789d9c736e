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
  type ToolSchema,
  toWireJson,
} from '@dsh/llm'
import { MessagesDecoder } from './decoder.ts'
import { getThinkingFields, getThinkingMode, isClaude, resolveEffort } from './thinking.ts'
import { MessagesWriter } from './writer.ts'

/** The protocol requires `max_tokens`, which includes thinking. These are for models without a known limit. */
const DEFAULT_MAX_TOKENS = { adaptiveClaude: 128_000, other: 32_000 }
const CACHE_CONTROL = { type: 'ephemeral' }

/** Anthropic Messages. `messages` is serialised last, so each request body extends the previous one byte for byte. */
export class AnthropicMessages implements Protocol {
  private readonly history = new HistoryEncoder<MessagesWriter>()
  private readonly tools = new ToolEncoder(toWireTool)
  /** Without this field, a call's arguments arrive only after the model has generated all of them. */
  private readonly claudeTools = new ToolEncoder((tool) => ({ ...toWireTool(tool), eager_input_streaming: true }))
  private readonly name: string
  private readonly dialect: Dialect

  constructor(name: string, dialect: Dialect) {
    this.name = name
    this.dialect = dialect
  }

  getEndpoint({ baseURL, key }: Address): ReturnType<Protocol['getEndpoint']> {
    const url = new URL(baseURL)
    url.pathname = url.pathname.replace(/(\/v1(\/messages)?)?\/*$/, '/v1/messages')
    return { url, headers: { 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) } }
  }

  async prepare(
    request: LlmRequest,
    { attachments, signatures: allowsSignatures }: Extras,
    spec: ModelSpec,
  ): Promise<PreparedCall> {
    const { model, system = '', maxTokens = getDefaultMaxTokens(spec), temperature, stop, purpose } = request
    const effort = resolveEffort(request, spec)
    const signatures = allowsSignatures && effort !== 'off'
    const tools = (isClaude(spec) ? this.claudeTools : this.tools).encode(request.tools)
    const { bytes, writer } = await this.history.encode(
      request,
      [attachments !== undefined, signatures, system, tools],
      () => new MessagesWriter([toWireJson([model, system]), tools], { attachments, signatures }),
    )
    const { text: suffix, prefix } = writer.getSuffix()
    const thinking = getThinkingFields(spec, effort, maxTokens, writer.inUnsignedTurn)
    const parameters = {
      model,
      stream: true,
      max_tokens: maxTokens,
      // The API rejects `temperature` when thinking is enabled.
      temperature: thinking ? undefined : temperature,
      stop_sequences: stop,
      ...(thinking ?? (request.reasoningEffort && { thinking: { type: 'disabled' } })),
      // This cache breakpoint advances with the history. The one on `system` is also reused by later sessions.
      cache_control: purpose === 'session-title' ? undefined : CACHE_CONTROL,
      system: system.trim() ? [{ type: 'text', text: system, cache_control: CACHE_CONTROL }] : undefined,
      ...this.dialect.getExtraFields?.(request, spec),
    }
    const head = Buffer.from(toWireJson(parameters).slice(0, -1))
    const body = [head, tools, Buffer.from(',"messages":['), ...bytes, Buffer.from(`${suffix}]}`)]
    return { body, imageBytes: writer.parts.imageBytes, decoder: new MessagesDecoder(this.name, prefix) }
  }
}

function toWireTool({ name, description, parameters }: ToolSchema): object {
  return { name, description, input_schema: { type: 'object', ...parameters } }
}

function getDefaultMaxTokens(model: ModelSpec): number {
  return DEFAULT_MAX_TOKENS[isClaude(model) && getThinkingMode(model) !== 'budget' ? 'adaptiveClaude' : 'other']
}
