import type {} from '@dsh/code-runtime'
import { parseToolArguments, type Block } from '@dsh/llm'
import type { SessionEvent } from '@dsh/session'

export interface StartedCall {
  id: string
  name: string
  /** The arguments, or their text if it is not JSON. Parsed on access, because replaying a log does not need them. */
  readonly input: unknown
}

export interface LoggedCall extends StartedCall {
  /** The arguments as the caller wrote them. */
  inputText: string
  /** The call whose program made this one. */
  parentId?: string
}

export interface EndedCall {
  id: string
  content: Block[]
  isError: boolean
  meta?: unknown
}

/** Returns the call that an event starts: a model tool call, or a nested call in code mode. */
export function getStartedCall({ type, data }: SessionEvent): LoggedCall | undefined {
  if (type === 'tool/code-dispatch-start') {
    const { subCallId: id, name, arguments: input, parentCallId: parentId } = data
    return { id, name, input, inputText: JSON.stringify(input), parentId }
  }
  if (type !== 'tool/call') return undefined
  const { callId: id, name, arguments: inputText } = data
  return {
    id,
    name,
    inputText,
    get input() {
      return parseToolArguments(inputText)
    },
  }
}

export function getEndedCall({ type, data, surfaceOp }: SessionEvent): EndedCall | undefined {
  if (type === 'tool/code-dispatch')
    return { id: data.subCallId, content: data.content, isError: data.isError, meta: data.meta }
  // A replacement is compaction's shortened copy of an earlier result.
  if (type !== 'tool/result' || typeof surfaceOp === 'object') return undefined
  const [block] = data.message.content
  if (block?.type !== 'tool-result') return undefined
  return { id: block.toolCallId, content: block.content, isError: block.isError ?? false, meta: data.meta }
}
