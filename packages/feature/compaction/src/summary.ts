import { randomUUID } from 'node:crypto'
import { retryOrThrow, type StepPayload } from '@dsh/agent'
import {
  BlockAssembler,
  createUserMessage,
  createTextBlock,
  getText,
  type Block,
  type CallConfig,
  type LlmRequest,
  type Message,
} from '@dsh/llm'
import type { Context } from 'cordis'
import { sumTokens, type Node } from './nodes.ts'
import { truncateMiddle } from './prune.ts'

const INSTRUCTION = `Pause the work and call no tool. The conversation above is about to be replaced by your summary of it, so write all that you need to go on:
- what the user asked for, with every constraint and preference
- what is done, and which files changed
- what you found out: paths, names, commands, errors, and what did not work
- what is left, and the very next step
The user's latest request is kept verbatim, so do not copy it. Be exact and brief. Reply with the summary alone.`

export interface SummaryJob {
  ctx: Context
  stepContext: StepPayload
  config: CallConfig
  contextWindow: number
  /** The tokens that a request takes besides the nodes to be summarised, as measured. */
  overhead: number
  /** The output limit of the summary request. */
  maxTokens: number
  /** Follow the summary in its message. */
  retainedBlocks: Block[]
  /** Appended again after the recent steps. */
  standingMessages: Message[]
}

/** Replaces `nodes`, a prefix of the history, with one summary message. */
export async function summariseNodes(job: SummaryJob, nodes: readonly Node[]): Promise<void> {
  const { session } = job.stepContext.agent
  const summary = await generateSummary(job, nodes)
  const text = `The earlier conversation was compacted to this:\n<summary>\n${summary}\n</summary>`
  const seqs = nodes.map(({ event }) => event.seq)
  // One event, so that a crash cannot separate the summary from the retained content.
  session.append('user/message', createRecallMessage(text, job.retainedBlocks), {
    surfaceOp: { op: 'replace', start: seqs[0]!, end: seqs.at(-1)! },
    sourceEventSeqs: seqs,
  })
  for (const message of job.standingMessages)
    session.append('user/message', { ...message, id: randomUUID() }, { surfaceOp: 'append' })
}

/** Tries three strategies in order (cached prefix, excerpt, raw transcript), so compaction always makes progress. */
async function generateSummary(job: SummaryJob, nodes: readonly Node[]): Promise<string> {
  const { contextWindow, maxTokens } = job
  const { system, tools } = job.stepContext.agent.session.requestHeader() ?? {}

  // The same prompt, tools and messages as the requests before it, so the provider reads it from its cache.
  const fitsWindow = job.overhead + sumTokens(nodes) + maxTokens < contextWindow * 0.97
  const messages = [...nodes.map(({ message }) => message), createRecallMessage(INSTRUCTION)]
  const cached = fitsWindow && (await requestSummary(job, { system, tools, messages, maxTokens }))
  if (cached) return cached

  const excerpt = createRecallMessage(
    `<conversation>\n${formatTranscript(nodes, contextWindow * 0.5)}\n</conversation>\n\n${INSTRUCTION}`,
  )
  return (await requestSummary(job, { messages: [excerpt], maxTokens })) || formatTranscript(nodes, maxTokens)
}

/** Returns the reply's text, or '' if the request overflowed or the reply was empty, a tool call or truncated. */
async function requestSummary(
  { ctx, stepContext, config: jobConfig }: SummaryJob,
  prompt: Omit<LlmRequest, 'provider' | 'model'>,
): Promise<string> {
  const { agent, signal } = stepContext
  let config = jobConfig
  for (let attempt = 1; ; attempt++) {
    const reply = new BlockAssembler()
    for await (const chunk of ctx.llm.stream({
      ...config,
      ...prompt,
      signal,
      sessionId: agent.id,
      purpose: 'compaction',
    })) {
      reply.push(chunk)
    }
    if (reply.usage) agent.session.append('usage/spent', { purpose: 'compaction', usage: reply.usage })
    signal.throwIfAborted()
    const { finish } = reply
    if (!finish || !('failure' in finish)) return finish?.kind === 'stop' ? getText(reply.blocks()).trim() : ''

    const { failure } = finish
    if (failure.code === 'CONTEXT_WINDOW_EXCEEDED' || failure.code === 'EMPTY_RESPONSE') return ''
    const { provider, model } = config
    const { redirect } = await retryOrThrow(ctx, {
      ...stepContext,
      provider,
      model,
      failure,
      retryPolicy: ctx.llm.retryPolicyOf(provider),
      attempt,
    })
    config = redirect?.(config) ?? config
  }
}

/** Formats `nodes` as plain text of about `tokens`. User messages get the largest budget. */
function formatTranscript(nodes: readonly Node[], tokens: number): string {
  const tokensPerNode = Math.max(100, tokens / nodes.length)
  const entries = nodes.map(({ message: { source, content } }, index) => {
    const entryBudget = source.kind === 'user' || index === 0 ? Math.max(tokensPerNode, tokens / 5) : tokensPerNode
    return `[${source.kind}] ${truncateMiddle(content.map(formatBlock).join('\n').trim(), entryBudget)}`
  })
  return truncateMiddle(entries.join('\n\n'), tokens)
}

function formatBlock(block: Block): string {
  if (block.type === 'tool-call') return `${block.name} ${block.arguments}`
  if (block.type === 'tool-result') return getText(block.content)
  return block.type === 'text' ? block.text : ''
}

function createRecallMessage(text: string, blocks: readonly Block[] = []): Message {
  return createUserMessage({
    content: [createTextBlock(text), ...blocks],
    source: { kind: 'plugin', plugin: 'compaction', form: 'recall' },
  })
}
