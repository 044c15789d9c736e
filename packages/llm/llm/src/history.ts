import { isRecord, parseJson } from '@dsh/util'
import {
  type Block,
  type Message,
  textBlock,
  type ToolCallBlock,
  toolCallsOf,
  type ToolResultBlock,
} from './message.ts'
import type { CallConfig } from './stream.ts'
import { wellFormedJson } from './wire-json.ts'

/** A call that is safe to send, with its one result. */
export interface Exchange {
  call: ToolCallBlock
  result: Pick<ToolResultBlock, 'content' | 'isError'>
}

/** A piece of repaired history. Calls and results are found in `exchanges` alone. */
export type HistoryEntry = { role: 'system' | 'user'; content: Block[] } | ReplyEntry

export interface ReplyEntry {
  role: 'assistant'
  message: Message
  exchanges: Exchange[]
  /** It was written by the model that it is going to. */
  own: boolean
}

export interface RepairedHistory {
  entries: HistoryEntry[]
  /** False if the last reply lacks a result, which a later message could still bring. */
  settled: boolean
}

/** What every provider accepts. */
const PORTABLE_ID = /^[\w-]{1,40}$/

const NO_RESULT: Exchange['result'] = {
  content: [textBlock('No result was recorded for this call. It may or may not have run.')],
  isError: true,
}

/**
 * Turns any messages into a history that providers accept. A result belongs to the reply before it; a call that
 * has none gets an error, and a result that has no call becomes user text.
 * A settled history can be continued by passing the messages that follow it with the same `usedIds`.
 */
export function repairHistory(
  messages: readonly Message[],
  target: Pick<CallConfig, 'provider' | 'model'>,
  usedIds = new Set<string>(),
): RepairedHistory {
  const entries: HistoryEntry[] = []
  let waiting: { id: string; exchange: Exchange }[] = []

  const place = (block: Block): Block[] => {
    if (block.type !== 'tool-result') return [block]
    const at = waiting.findIndex(({ id }) => id === block.toolCallId)
    if (at < 0) return [textBlock('Result of an earlier tool call:'), ...block.content]
    waiting.splice(at, 1)[0]!.exchange.result = block
    return []
  }

  for (const message of messages) {
    const { role, source } = message
    if (role === 'assistant') {
      // A plugin's one-off request may hold messages that it wrote by hand, with no source.
      const own = source?.kind === 'model' && source.provider === target.provider && source.model === target.model
      waiting = toolCallsOf(message.content).map((call) => ({
        id: call.id,
        exchange: { call: repairCall(call, own, usedIds), result: NO_RESULT },
      }))
      entries.push({ role, message, own, exchanges: waiting.map(({ exchange }) => exchange) })
    } else {
      const content = message.content.flatMap(place)
      if (content.length > 0) entries.push({ role, content })
    }
  }
  return { entries, settled: waiting.length === 0 }
}

function repairCall(call: ToolCallBlock, own: boolean, usedIds: Set<string>): ToolCallBlock {
  // A model's own ids stay as they are, since its signatures may refer to them.
  let id = own || PORTABLE_ID.test(call.id) ? call.id.toWellFormed() : ''
  for (let n = usedIds.size; !id || usedIds.has(id); n++) id = `call_dsh_${n}`
  usedIds.add(id)
  return {
    type: 'tool-call',
    id,
    name: call.name.replaceAll(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
    // Valid arguments go back as the model wrote them, since that is what the provider has cached.
    arguments: isRecord(parseJson(call.arguments)) ? wellFormedJson(call.arguments) : '{}',
  }
}
