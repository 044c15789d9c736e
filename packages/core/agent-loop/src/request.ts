import { isDeepStrictEqual } from 'node:util'
import { lastSelection, retryOrThrow, selectModel, type StepPayload } from '@dsh/agent'
import {
  BlockAssembler,
  createAssistantMessage,
  type Block,
  type CallConfig,
  type LlmFailure,
  type Message,
} from '@dsh/llm'
import { createEventFilter } from '@dsh/boot'
import type { RequestHeader } from '@dsh/session'
import { abandonOnAbort, freezeJson } from '@dsh/util'
import type { Runtime } from './runtime.ts'

export interface Reply {
  message: Message
  /** The reply reached the output token limit. */
  truncated: boolean
}

/** Sends the request, retrying while `agent/request-error` returns `retry`, and logs the reply. */
export async function requestReply(
  runtime: Runtime,
  stepContext: StepPayload,
  prompt: Omit<RequestHeader, 'config'>,
): Promise<Reply> {
  const { agent, signal } = stepContext
  const eventFilter = createEventFilter(agent)
  for (let attempt = 1; ; attempt++) {
    const selection = freezeJson(selectModel(runtime.agentDefaultModel, agent.session, agent.options))
    const config = await abandonOnAbort(
      signal,
      runtime.ctx.waterfall(eventFilter, 'agent/request', stepContext, async () => ({ ...selection })),
    )
    await logHeader(runtime, stepContext, { config, ...prompt }, selection)
    const reply = await streamReply(runtime, stepContext, { config, ...prompt })

    const failure = getReplyFailure(reply)
    if (!failure || signal.aborted) return logReply(stepContext, config, reply)
    if (reply.usage) agent.session.append('usage/spent', { purpose: 'failed-attempt', usage: reply.usage })
    const { provider, model } = config
    await retryOrThrow(runtime.ctx, {
      ...stepContext,
      provider,
      model,
      failure,
      retryPolicy: runtime.llm.retryPolicyOf(provider),
      attempt,
    })
  }
}

/** Logs the header if it differs from the previous one, so that every request can be reconstructed from the log. */
async function logHeader(
  runtime: Runtime,
  { agent, signal }: StepPayload,
  next: RequestHeader,
  selection: CallConfig,
): Promise<void> {
  const { session } = agent
  const header = freezeJson(next)
  const previous = session.requestHeader()
  if (previous && isDeepStrictEqual([header, selection], [previous, session.fold(lastSelection)])) return
  const { provider, model } = header.config
  if (provider !== previous?.config.provider || model !== previous.config.model) {
    const { context } = await runtime.llm.resolveModelInfo(provider, model, signal)
    session.append('request/context', { provider, model, contextWindow: context?.contextWindow })
  }
  session.append('request/header', { header, reason: previous ? 'change' : 'initial', selection })
}

async function streamReply(
  runtime: Runtime,
  stepContext: StepPayload,
  { config, system, tools }: RequestHeader,
): Promise<BlockAssembler> {
  const { agent, turn, step, signal } = stepContext
  const { session } = agent
  const request = { ...config, system, tools, messages: session.deriveMessages(), signal, sessionId: session.id }
  const reply = new BlockAssembler()
  async function readChunks(): Promise<void> {
    for await (const chunk of runtime.llm.stream(request)) {
      if (signal.aborted) break
      reply.push(chunk)
      session.append('assistant/chunk', { turn, step, chunk })
    }
  }
  await abandonOnAbort(signal, readChunks())
  return reply
}

function getReplyFailure(reply: BlockAssembler): LlmFailure | undefined {
  const { finish } = reply
  if (finish && 'failure' in finish) return finish.failure
  if (finish?.kind === 'max-tokens' || reply.blocks().some(isAnswer)) return undefined
  return { message: 'The model ended its reply without an answer.', code: 'EMPTY_RESPONSE' }
}

function isAnswer(block: Block): boolean {
  return block.type === 'text' ? block.text.trim() !== '' : block.type !== 'reasoning'
}

/** An interrupted or truncated reply is logged without its tool calls, whose arguments may be incomplete. */
function logReply(
  { agent, turn, step, signal }: StepPayload,
  { provider, model }: CallConfig,
  reply: BlockAssembler,
): Reply {
  const interrupted = signal.aborted || undefined
  const truncated = reply.finish?.kind === 'max-tokens'
  const source = { provider, model }
  const message =
    interrupted || truncated
      ? createAssistantMessage({ content: reply.blocks().filter(({ type }) => type !== 'tool-call'), source })
      : reply.message(source)
  agent.session.append(
    'assistant/message',
    { turn, step, message, usage: reply.usage, interrupted },
    { surfaceOp: 'append' },
  )
  return { message, truncated }
}
