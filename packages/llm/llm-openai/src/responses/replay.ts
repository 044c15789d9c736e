import { getText, type ReplyEntry } from '@dsh/llm'
import type {
  ResponseFunctionToolCall,
  ResponseInputItem,
  ResponseOutputMessage,
  ResponseReasoningItem,
} from 'openai/resources/responses/responses'

export type OutputItem = ResponseOutputMessage | ResponseReasoningItem | ResponseFunctionToolCall

/** The value stored in a reply's `replayState`. */
export interface ResponsesReplay {
  /** The output items, in order. A call's `arguments` is empty, because the message already stores them. */
  items: OutputItem[]
}

export function createReplayState(items: OutputItem[]): ResponsesReplay {
  return { items: items.map((item) => (item.type === 'function_call' ? { ...item, arguments: '' } : item)) }
}

/** The reply's original output items, or `undefined` if the server would reject them or they no longer match the reply. */
export function restoreItems({ message, exchanges, isFromTargetModel }: ReplyEntry): ResponseInputItem[] | undefined {
  const { source, content } = message
  const state = isFromTargetModel && source.kind === 'model' ? source.replayState : undefined
  const { items } = (state ?? {}) as Partial<ResponsesReplay>
  // A reasoning item needs a following item, and its own content, since the server stored none.
  if (!items?.length || items.at(-1)!.type === 'reasoning' || items.some(isEmptyReasoning)) return undefined

  const callItems = items.filter((item) => item.type === 'function_call')
  const text = items.map((item) => (item.type === 'message' ? getMessageText(item) : '')).join('')
  const hasSameCalls =
    callItems.length === exchanges.length &&
    callItems.every(({ call_id: id }, index) => id === exchanges[index]!.call.id)
  if (!hasSameCalls || text !== getText(content)) return undefined
  return items.map((item) => {
    if (item.type !== 'function_call') return item
    const { call } = exchanges[callItems.indexOf(item)]!
    return { ...item, name: call.name, arguments: call.arguments }
  })
}

export function getMessageText({ content }: ResponseOutputMessage): string {
  return (content ?? []).map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join('')
}

function isEmptyReasoning(item: OutputItem): boolean {
  return item.type === 'reasoning' && !item.encrypted_content && !item.content?.length
}
