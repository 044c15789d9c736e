import { truncateForDisplay, toUsageSummary } from '@dsh/chat'
import type { Block, Message } from '@dsh/llm'
import { redactSecrets } from '@dsh/settings'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import type { UsageSummary } from './index.ts'
import { rebuildRequest } from './trajectory-request.ts'
import { loggedSteps, type Activity, type LoggedStep } from './trajectory-steps.ts'
import type {} from './views.ts'

const PAGE_STEPS = 500
const PAGE_MESSAGES = 50
const PAGE_LENGTH = 1_000_000
const MAX_JSON_LENGTH = 16_000_000

/** `from` and `to` are milliseconds since the start of the step. */
export interface Span {
  activity: Activity
  label?: string
  from: number
  to: number
  failed?: boolean
}

export interface TimedStep {
  /** The index among all steps of the session. */
  index: number
  turn: number
  /** 0 for a compaction between turns. */
  step: number
  startedAt: number
  ms: number
  status: 'running' | 'done' | 'failed'
  spans: Span[]
  spent: UsageSummary
}

export interface RequestOutline {
  settings: Record<string, string>
  system: string
  tools: { name: string; description: string; parameters: string }[]
  messageCount: number
}

export interface RequestMessage {
  index: number
  role: string
  /** The kind of its source, or the plugin that wrote it. */
  source: string
  blocks: { type: string; name?: string; text: string }[]
}

/** Reports the timing, token usage and model request of each step of a session. */
export default class TrajectoryApi extends TypertRemoteService {
  static readonly inject = ['sessionViews']

  constructor(ctx: Context) {
    super(ctx, 'trajectoryApi', { namespace: 'trajectory' })
  }

  /** Returns a page of steps, starting at index `from`. Only the last step of a session can still change. */
  @Remote
  async steps(id: string, from: number): Promise<{ steps: TimedStep[]; total: number }> {
    const { all } = (await this.ctx.sessionViews.getSession(id)).fold(loggedSteps)
    const first = Math.max(0, from)
    return {
      steps: all.slice(first, first + PAGE_STEPS).map((step, itemIndex) => toTimedStep(step, first + itemIndex)),
      total: all.length,
    }
  }

  @Remote
  async outline(id: string, index: number): Promise<RequestOutline> {
    const {
      system = '',
      tools = [],
      messages,
      ...config
    } = rebuildRequest(await this.ctx.sessionViews.getSession(id), index)
    const settings = Object.entries(config).filter(([, value]) => value !== undefined)
    return {
      settings: Object.fromEntries(settings.map(([name, value]) => [name, String(value)])),
      system: truncateForDisplay(redactSecrets(this.ctx, system)),
      tools: tools.map(({ name, description, parameters }) => ({
        name,
        description: redactSecrets(this.ctx, description),
        parameters: truncateForDisplay(redactSecrets(this.ctx, JSON.stringify(parameters, null, 2))),
      })),
      messageCount: messages.length,
    }
  }

  /** Returns the request's messages before index `end`, limited by `PAGE_MESSAGES` and `PAGE_LENGTH`. */
  @Remote
  async messages(id: string, index: number, end: number): Promise<RequestMessage[]> {
    const { messages } = rebuildRequest(await this.ctx.sessionViews.getSession(id), index)
    const page: RequestMessage[] = []
    let length = 0
    for (
      let itemIndex = Math.min(end, messages.length) - 1;
      messages[itemIndex] && page.length < PAGE_MESSAGES;
      itemIndex--
    ) {
      page.unshift(this.toRequestMessage(messages[itemIndex]!, itemIndex))
      if ((length += JSON.stringify(page[0]).length) > PAGE_LENGTH) break
    }
    return page
  }

  @Remote
  async json(id: string, index: number): Promise<string> {
    const text = JSON.stringify(rebuildRequest(await this.ctx.sessionViews.getSession(id), index), null, 2)
    if (text.length <= MAX_JSON_LENGTH) return redactSecrets(this.ctx, text)
    const message = `This request is over ${MAX_JSON_LENGTH} characters. Export the session as JSON Lines instead.`
    throw new CodedError('REQUEST_TOO_LARGE', message)
  }

  private toRequestMessage({ role, source, content }: Message, index: number): RequestMessage {
    const blocks = content
      .flatMap(toRequestBlocks)
      .map((block) => ({ ...block, text: truncateForDisplay(redactSecrets(this.ctx, block.text)) }))
    return { index, role, source: source.kind === 'plugin' ? source.plugin : source.kind, blocks }
  }
}

function toTimedStep({ turn, step, start, end, spans, usage, failed }: LoggedStep, index: number): TimedStep {
  const ms = Math.max(0, (end ?? Date.now()) - start)
  const toOffset = (time = Infinity): number => Math.min(Math.max(0, time - start), ms)
  return {
    index,
    turn,
    step,
    startedAt: start,
    ms,
    status: failed ? 'failed' : end === undefined ? 'running' : 'done',
    spans: spans.map(({ start: from, end: to, ...span }) => ({ ...span, from: toOffset(from), to: toOffset(to) })),
    spent: toUsageSummary(usage),
  }
}

function toRequestBlocks(block: Block): RequestMessage['blocks'] {
  const { type } = block
  if (type === 'text' || type === 'reasoning') return [{ type, text: block.text }]
  if (type === 'tool-call') return [{ type, name: block.name, text: block.arguments }]
  return type === 'tool-result'
    ? block.content.flatMap(toRequestBlocks)
    : [{ type, text: JSON.stringify(block, null, 2) }]
}
