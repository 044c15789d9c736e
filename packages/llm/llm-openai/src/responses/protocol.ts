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
import type { FunctionTool, ResponseCreateParamsStreaming } from 'openai/resources/responses/responses'
import type { ReasoningEffort } from 'openai/resources/shared'
import { ResponsesDecoder } from './decoder.ts'
import { ResponsesWriter } from './writer.ts'

const MIN_OUTPUT_TOKENS = 16
const MAX_CACHE_KEY_LENGTH = 64
/** Matches fine-tuned models too, which no catalogue lists. */
const NON_REASONING_MODEL_PATTERN = /gpt-[34]/
const END = Buffer.from(']}')

type Parameters = Omit<ResponseCreateParamsStreaming, 'input' | 'tools'>

/** The Responses API. `input` is serialised last, so each request body extends the previous one byte for byte. */
export class Responses implements Protocol {
  private readonly history = new HistoryEncoder<ResponsesWriter>()
  private readonly tools = new ToolEncoder(
    // `strict` defaults to true, which would make every optional parameter required.
    ({ name, description, parameters }): FunctionTool => ({
      type: 'function',
      name,
      description,
      parameters,
      strict: false,
    }),
  )

  constructor(
    private readonly name: string,
    private readonly dialect: Dialect,
  ) {}

  getEndpoint({ baseURL, key }: Address): ReturnType<Protocol['getEndpoint']> {
    const url = new URL(baseURL)
    url.pathname = url.pathname.replace(/(\/responses|\/chat\/completions)?\/*$/, '/responses')
    return { url, headers: key ? { authorization: `Bearer ${key}` } : {} }
  }

  async prepare(request: LlmRequest, extras: Extras, spec: ModelSpec): Promise<PreparedCall> {
    const parameters = { ...createParameters(request, spec), ...this.dialect.getExtraFields?.(request, spec) }
    const variant = [extras.attachments !== undefined, extras.signatures]
    const { bytes, writer } = await this.history.encode(request, variant, () => new ResponsesWriter(extras))
    // Every item has a leading comma, which must be removed from the first array element.
    bytes[0] = bytes[0]!.subarray(1)
    const head = Buffer.from(toWireJson(parameters).slice(0, -1))
    const body = [head, this.tools.encode(request.tools), Buffer.from(',"input":['), ...bytes, END]
    return { body, imageBytes: writer.parts.imageBytes, decoder: new ResponsesDecoder(this.name) }
  }
}

function createParameters(request: LlmRequest, { efforts }: ModelSpec): Parameters {
  const { model, system, maxTokens, temperature, sessionId, purpose } = request
  const parameters: Parameters = {
    model,
    stream: true,
    // The server keeps no copy of the conversation, so reasoning comes back encrypted and is replayed.
    store: false,
    instructions: system || undefined,
    max_output_tokens: maxTokens && Math.max(maxTokens, MIN_OUTPUT_TOKENS),
    prompt_cache_key: sessionId?.slice(0, MAX_CACHE_KEY_LENGTH),
  }
  const isReasoningModel = efforts ? efforts.length > 0 : !NON_REASONING_MODEL_PATTERN.test(model)
  if (!isReasoningModel) return { ...parameters, temperature }

  const effort = request.reasoningEffort ?? (purpose === 'session-title' ? efforts?.[0] : undefined)
  // The API accepts `temperature` only while reasoning is disabled.
  if (effort === 'off') return { ...parameters, temperature, reasoning: { effort: 'none' } }
  const reasoning = { effort: effort as ReasoningEffort | undefined, summary: 'auto' } as const
  return { ...parameters, reasoning, include: ['reasoning.encrypted_content'] }
}
