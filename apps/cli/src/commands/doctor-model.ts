import { randomInt, randomUUID } from 'node:crypto'
import {
  BlockAssembler,
  countPromptTokens,
  createToolResultMessage,
  createUserMessage,
  getText,
  getToolCalls,
  toFailure,
  type CallConfig,
  type Llm,
  type LlmFailure,
  type Message,
  type ToolSchema,
} from '@dsh/llm'
import { isRecord, parseJson } from '@dsh/util'
import { diagnoseFailure, TOOL_CALL_FIX, TOOL_RESULT_FIX, type CheckResult } from './doctor-diagnosis.ts'

const TOOL: ToolSchema = {
  name: 'get_ticket_number',
  description: 'Returns the next ticket number of a queue.',
  parameters: { type: 'object', properties: { queue: { type: 'string' } }, required: ['queue'] },
}
const SYSTEM_PROMPT = 'You are testing a tool integration. Follow the instruction exactly.'
const TASK = `Call ${TOOL.name} once with the queue "doctor". Then reply with only the ticket number.`
/** Below this size, the system prompt and the tools leave too little of the window for a task. */
const MIN_CONTEXT_WINDOW = 16_000

/** Runs a two-step tool task without an agent, so that no workspace content is sent and no session is stored. */
export async function* checkModel(llm: Llm, config: CallConfig, signal: AbortSignal): AsyncIterable<CheckResult> {
  const { provider, model } = config
  const request = { ...config, system: SYSTEM_PROMPT, tools: [TOOL], sessionId: randomUUID(), signal }
  async function requestReply(messages: Message[]): Promise<BlockAssembler> {
    const reply = new BlockAssembler()
    for await (const chunk of llm.stream({ ...request, messages })) reply.push(chunk)
    signal.throwIfAborted()
    return reply
  }

  const task = createUserMessage({ content: [{ type: 'text', text: TASK }], source: { kind: 'user' } })
  const firstReply = await requestReply([task])
  const failure = getFailure(firstReply)
  if (failure) return yield diagnoseFailure(failure)
  yield createSuccess('Key', 'the request was authorized')
  yield createSuccess('Connection', `${provider} responded`)
  yield createSuccess('Model id', `${provider}/${model}`)
  yield createSuccess('Streaming', 'the stream was complete')

  const toolCallResult = checkToolCall(firstReply)
  yield toolCallResult
  if (toolCallResult.status === 'ok') {
    // Random, so that only a model that received the result can repeat it.
    const ticketNumber = `T${randomInt(100_000, 1_000_000)}`
    const results = getToolCalls(firstReply.blocks()).map(({ id }) =>
      createToolResultMessage(id, [{ type: 'text', text: ticketNumber }], false),
    )
    yield checkToolResult(await requestReply([task, firstReply.message({ provider, model }), ...results]), ticketNumber)
  }
  yield checkUsage(firstReply)
  yield await checkWindow(llm, config, signal)
  yield checkPrice(firstReply)
}

const createSuccess = (name: string, detail: string): CheckResult => ({ status: 'ok', name, detail })

const getFailure = ({ finish }: BlockAssembler): LlmFailure | undefined =>
  finish && 'failure' in finish ? finish.failure : undefined

function checkToolCall(reply: BlockAssembler): CheckResult {
  const createFailure = (detail: string, fix = TOOL_CALL_FIX): CheckResult => ({
    status: 'FAIL',
    name: 'Tool call',
    detail,
    fix,
  })
  if (reply.finish?.kind === 'max-tokens')
    return createFailure('The reply reached the output limit.', 'Raise maxTokens for this model.')
  const [call] = getToolCalls(reply.blocks())
  if (!call) return createFailure(`The model called no tool, and replied "${getText(reply.blocks())}".`)
  const input = parseJson(call.arguments)
  if (call.name === TOOL.name && isRecord(input) && typeof input.queue === 'string')
    return createSuccess('Tool call', `${call.name} was called with valid arguments`)
  return createFailure(`Expected ${TOOL.name} with a queue, but received ${call.name} with ${call.arguments}.`)
}

function checkToolResult(reply: BlockAssembler, ticketNumber: string): CheckResult {
  const failure = getFailure(reply)
  if (failure) return diagnoseFailure(failure, true)
  const text = getText(reply.blocks())
  if (text.includes(ticketNumber.slice(1)))
    return createSuccess('Tool result', 'the model repeated the replayed result')
  const detail = `The tool returned ${ticketNumber}, but the model replied "${text}".`
  return { status: 'FAIL', name: 'Tool result', detail, fix: TOOL_RESULT_FIX }
}

function checkUsage({ usage }: BlockAssembler): CheckResult {
  if (usage && countPromptTokens(usage) > 0)
    return createSuccess('Usage', `${countPromptTokens(usage)} tokens in, ${usage.outputTokens} out`)
  const detail = 'The server reported no token counts, so --max-tokens and --max-cost cannot be enforced.'
  return { status: 'warn', name: 'Usage', detail, fix: 'Enable usage in streams on the server or gateway.' }
}

async function checkWindow(llm: Llm, { provider, model }: CallConfig, signal: AbortSignal): Promise<CheckResult> {
  const createWarning = (detail: string, fix: string): CheckResult => ({ status: 'warn', name: 'Window', detail, fix })
  try {
    const contextWindow = (await llm.resolveModelInfo(provider, model, signal)).context?.contextWindow
    if (!contextWindow)
      return createWarning(
        'Unknown, so compaction starts only after an overflow.',
        'Set contextWindow for this model in settings.yaml.',
      )
    if (contextWindow < MIN_CONTEXT_WINDOW)
      return createWarning(`${contextWindow} tokens is too small for most tasks.`, "Raise the server's context length.")
    return createSuccess('Window', `${contextWindow} tokens`)
  } catch (error) {
    return diagnoseFailure(toFailure(error))
  }
}

function checkPrice({ usage }: BlockAssembler): CheckResult {
  if (usage?.costUsd !== undefined) return createSuccess('Price', `the first request cost $${usage.costUsd.toFixed(6)}`)
  const fix = usage ? 'Set prices for this model in settings.yaml.' : 'Correct the usage first.'
  return { status: 'warn', name: 'Price', detail: 'The cost is unknown, so --max-cost cannot be enforced.', fix }
}
