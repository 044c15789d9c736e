import type { ChatItem } from '@dsh/api'
import { Slot, useConversation } from '@dsh/client-runtime'
import { Nearby } from '@dsh/ui-kit'
import { memo, type ReactNode } from 'react'
import { getItemByIndex } from './hooks.ts'
import { AssistantMessage, UserMessage } from './messages.tsx'
import { NoticeRow } from './notices.tsx'
import { ToolCall } from './tool.tsx'
import { TurnEnd } from './turn-end.tsx'

const BLOCK_ROWS = 20

interface RowRange {
  sessionId: string
  from: number
  to: number
}

const createRange = (from: number, to: number): number[] =>
  Array.from({ length: to - from }, (_, offset) => from + offset)

/** Groups rows into blocks with fixed index boundaries, so that a new row rerenders only its block. */
export function Rows({ sessionId, from, to }: RowRange): ReactNode {
  return createRange(Math.floor(from / BLOCK_ROWS), Math.ceil(to / BLOCK_ROWS)).map((block) => (
    <Block
      key={block}
      sessionId={sessionId}
      from={Math.max(from, block * BLOCK_ROWS)}
      to={Math.min(to, (block + 1) * BLOCK_ROWS)}
    />
  ))
}

const Block = memo(function Block({ sessionId, from, to }: RowRange): ReactNode {
  return (
    <Nearby className="chat-block">
      {createRange(from, to).map((index) => (
        <Row key={index} sessionId={sessionId} index={index} />
      ))}
    </Nearby>
  )
})

const Row = memo(function Row({ sessionId, index }: { sessionId: string; index: number }): ReactNode {
  const item = useConversation(sessionId, (conversation) => getItemByIndex(conversation, index))
  if (!item) return null
  return (
    <div
      className="chat-row"
      data-kind={item.kind}
      data-nested={item.kind === 'tool' && item.parentCallId ? '' : undefined}
    >
      <Slot
        name="conversation.chat.node"
        only={item.kind}
        sessionId={sessionId}
        node={item}
        fallback={renderItem(sessionId, item)}
      />
    </div>
  )
})

function renderItem(sessionId: string, item: ChatItem): ReactNode {
  switch (item.kind) {
    case 'user':
      return <UserMessage sessionId={sessionId} item={item} />
    case 'assistant':
      return <AssistantMessage sessionId={sessionId} item={item} />
    case 'tool':
      return <ToolCall sessionId={sessionId} item={item} />
    case 'notice':
      return <NoticeRow sessionId={sessionId} item={item} />
    case 'turn-end':
      return <TurnEnd sessionId={sessionId} item={item} />
  }
}
