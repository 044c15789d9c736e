import { randomUUID } from 'node:crypto'
import { freezeJson } from '@dsh/util'
import type { Block, Message, MessageSource, ModelSource } from './message.ts'

export function createUserMessage({ content, source }: { content: Block[]; source: MessageSource }): Message {
  return freezeJson({ id: randomUUID(), role: 'user', content, source })
}

export function createAssistantMessage(input: { content: Block[]; source: Omit<ModelSource, 'kind'> }): Message {
  const source: ModelSource = { ...input.source, kind: 'model' }
  return freezeJson({ id: randomUUID(), role: 'assistant', content: input.content, source })
}

export function createToolResultMessage(callId: string, content: Block[], isError: boolean): Message {
  return createUserMessage({
    content: [{ type: 'tool-result', toolCallId: callId, content, isError: isError || undefined }],
    source: { kind: 'tool', callId },
  })
}
