// Converts a conversation to the data types that DeepSeek Harness passes to client plugins.
import type { ChatItem } from '@dsh/api'
import type { Conversation } from '@dsh/client-runtime'

export type ToolItem = Extract<ChatItem, { kind: 'tool' }>

const toTextBlocks = (text: string): object[] => (text ? [{ type: 'text', text }] : [])

/** Only a completed call has `kind`, which client plugins use to distinguish it from a running call. */
function toToolBlock({ callId, name, args: argsRaw, status, output, card, seq, turn, time }: ToolItem): object {
  const commonFields = { callId, time, callView: card, subCalls: [] }
  if (status === 'running') return { ...commonFields, name, argsRaw, turn }
  const result = { content: toTextBlocks(output), isError: status === 'error', resultView: card }
  return { kind: 'tool-result', ...commonFields, ...result, seq, call: { name, argsRaw }, callTime: time }
}

function createNode(item: ChatItem): object {
  if (item.kind === 'tool') return toToolBlock(item)
  if (item.kind === 'user') return { ...item, content: toTextBlocks(item.text), source: { kind: 'user' } }
  if (item.kind !== 'assistant') return item
  const blocks = [
    { kind: 'reasoning', text: item.reasoning },
    { kind: 'text', text: item.text },
  ]
  return { ...item, blocks: blocks.filter(({ text }) => text) }
}

const nodeCache = new WeakMap<ChatItem, object>()

/** Cached by identity, so an unchanged `item` returns the same node. */
export function getNode(item: ChatItem): object {
  if (!nodeCache.has(item)) nodeCache.set(item, createNode(item))
  return nodeCache.get(item)!
}

const isStreaming = (item: ChatItem): boolean => item.kind === 'assistant' && item.streaming
const isRunning = (item: ChatItem): boolean => item.kind === 'tool' && item.status === 'running'

export type SessionSnapshot = ReturnType<typeof createSessionSnapshot>

export function createSessionSnapshot(sessionId: string | undefined, { state, items, error }: Conversation) {
  const streaming = items.findLast(isStreaming)
  return {
    sessionId,
    nodes: items.filter((item) => !isStreaming(item) && !isRunning(item)).map(getNode),
    partial: streaming ? getNode(streaming) : null,
    runningCalls: items.filter(isRunning).map(getNode),
    running: state !== undefined && state.status !== 'idle',
    pending: state?.pending ?? [],
    queue: state?.queue ?? [],
    blank: !items.length,
    hasMore: Boolean(items[0]?.index),
    removed: error?.code === 'SESSION_NOT_FOUND',
    openState: state || sessionId === undefined ? 'open' : error ? 'error' : 'loading',
    openError: error ?? null,
    subagent: null,
  }
}
