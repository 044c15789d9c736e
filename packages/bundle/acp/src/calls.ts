import { resolve } from 'node:path'
import type * as acp from '@agentclientprotocol/sdk'
import type { Agent } from '@dsh/agent'
import { createCard, truncateForDisplay } from '@dsh/chat'
import { getText } from '@dsh/llm'
import type { SessionEvent } from '@dsh/session'
import { getEndedCall, getStartedCall, type EndedCall, type StartedCall } from '@dsh/chat'
import { normalizeArguments, type ToolDefinition } from '@dsh/tools'
import { escapeControls, escapeBidiControls } from '@dsh/util'
import type { Context } from 'cordis'
import type { Channel } from './channel.ts'
import { createCodeContent, readImageBlock, createTextBlock } from './content.ts'

type View = Required<Pick<acp.ToolCall, 'title' | 'kind' | 'content' | 'locations'>>

/** Shows one agent's tool calls, as their tools' cards describe them. */
export class ToolCallTracker {
  /** Keyed by the model's call id, which a later call may reuse. */
  private readonly running = new Map<string, { call: StartedCall; sentCall: acp.ToolCall }>()

  constructor(
    private readonly ctx: Context,
    private readonly channel: Channel,
    private readonly agent: Agent,
  ) {}

  handleEvent(event: SessionEvent): void {
    const started = getStartedCall(event)
    if (started) return this.startCall(started, `${this.agent.id}:${event.seq}`)
    const ended = getEndedCall(event)
    if (ended) return this.endCall(ended)
    if (event.type !== 'turn/end') return
    // After a crash, only the model's own calls are given a result.
    for (const id of this.running.keys()) this.update(id, { status: 'failed' })
    this.running.clear()
  }

  /** Returns running call `id` as it was sent to the editor. */
  get(id = ''): acp.ToolCall | undefined {
    return this.running.get(id)?.sentCall
  }

  showProgress(id: string, output: string): void {
    this.update(id, { content: [createCodeContent(truncateForDisplay(output))] })
  }

  update(id: string, change: Omit<acp.ToolCallUpdate, 'toolCallId'>): void {
    const toolCallId = this.get(id)?.toolCallId
    if (toolCallId) this.channel.send({ sessionUpdate: 'tool_call_update', toolCallId, ...change })
  }

  private startCall({ id, name, input }: StartedCall, toolCallId: string): void {
    const { args: rawInput } = normalizeArguments(this.ctx.tools.get(name, this.agent), input)
    const call = { id, name, input: rawInput }
    const toolCall: acp.ToolCall = { toolCallId, name, status: 'in_progress', rawInput, ...this.createView(call) }
    this.running.set(call.id, { call, sentCall: toolCall })
    this.channel.send({ sessionUpdate: 'tool_call', ...toolCall })
  }

  private endCall(result: EndedCall): void {
    const running = this.running.get(result.id)
    if (!running) return
    this.running.delete(result.id)
    const { title, content } = this.createView(running.call, result)
    const { toolCallId } = running.sentCall
    const isDiff = content.some(({ type }) => type === 'diff')
    // The diff of an edit that failed would look like a change.
    const card = isDiff && result.isError ? [] : content
    const output = isDiff && !result.isError ? '' : truncateForDisplay(getText(result.content))
    this.channel.send(async () => {
      const images = await Promise.all(
        result.content.flatMap((block) => (block.type === 'image' ? readImageBlock(this.ctx, block) : [])),
      )
      return {
        sessionUpdate: 'tool_call_update',
        toolCallId,
        title,
        status: result.isError ? 'failed' : 'completed',
        content: [
          ...card,
          ...(output ? [createCodeContent(output)] : []),
          ...images.map((image) => ({ type: 'content' as const, content: image })),
        ],
      }
    })
  }

  private createView({ name, input }: StartedCall, result?: EndedCall): View {
    const { cwd = this.ctx.launch.cwd, origin } = this.agent.session.header
    const tool = this.ctx.tools.get(name, this.agent)
    const block = result && { ...result, type: 'tool-result' as const, toolCallId: result.id }
    const card = createCard(tool, name, JSON.stringify(input), block)
    const { content, locations } = getEditorFields(tool, input, cwd)
    const isSubagent = origin === 'subagent' && this.agent.id !== this.channel.sessionId
    const view = { title: escapeBidiControls(isSubagent ? `Subagent: ${card.title}` : card.title), locations }
    switch (card.card) {
      case 'terminal':
        return { ...view, kind: 'execute', content: [] }
      case 'diff': {
        const diffs = card.diffs.map(({ path, oldText, newText }) => ({ path: resolve(cwd, path), oldText, newText }))
        return { ...view, kind: 'edit', content: diffs.map((diff) => ({ type: 'diff', ...diff })) }
      }
      case 'generic':
        return { ...view, kind: card.kind, content: card.program ? [createCodeContent(card.program, 'ts')] : content }
    }
  }
}

/** Returns the editor-only fields of a card. `presentCall` is plugin code, and may throw on invalid `input`. */
function getEditorFields(
  tool: ToolDefinition | undefined,
  input: unknown,
  cwd: string,
): Pick<View, 'content' | 'locations'> {
  try {
    const card = tool?.presentCall?.(input)
    const description = card?.card === 'generic' ? getText(card.content ?? []) : ''
    const locations = card && card.card !== 'terminal' ? (card.locations ?? []) : []
    return {
      content: description ? [{ type: 'content', content: createTextBlock(escapeControls(description)) }] : [],
      locations: locations.map(({ path, line = 0 }) => ({
        path: resolve(cwd, path),
        line: Number.isInteger(line) && line > 0 ? line : undefined,
      })),
    }
  } catch {
    return { content: [], locations: [] }
  }
}
