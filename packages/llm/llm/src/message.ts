export interface TextBlock {
  type: 'text'
  text: string
}

export interface ReasoningBlock {
  type: 'reasoning'
  text: string
}

/** An image held by `ctx.attachments`. The log stores this reference, never the bytes. */
export interface ImageRef {
  attachmentId: string
  mediaType: string
  bytes: number
  width: number
  height: number
  name?: string
}

export interface ImageBlock {
  type: 'image'
  attachment: ImageRef
}

export interface ToolCallBlock {
  type: 'tool-call'
  id: string
  name: string
  /** JSON text as the model wrote it, which may be invalid. */
  arguments: string
}

export interface ToolResultBlock {
  type: 'tool-result'
  toolCallId: string
  content: Block[]
  isError?: boolean
}

export type Block = TextBlock | ReasoningBlock | ImageBlock | ToolCallBlock | ToolResultBlock

export interface ModelSource {
  kind: 'model'
  provider: string
  model: string
  /** Opaque JSON that the same provider and model need back, such as thinking signatures. */
  replayState?: unknown
}

export interface PluginSource {
  kind: 'plugin'
  plugin: string
  form?: 'instructions' | 'catalog' | 'relay' | 'recall' | 'notice' | 'snapshot'
  /** With `notice`: a one-line summary for the UI. */
  summary?: string
  /** With `snapshot` and `instructions`: the parts that the text was made from. */
  sections?: { name: string; text: string }[]
}

/** The origin of a message. Bundles may add kinds, which are preserved. */
export type MessageSource = { kind: 'user' } | { kind: 'tool'; callId: string } | ModelSource | PluginSource

/** A tool result is a user message that holds exactly one `tool-result` block. */
export interface Message {
  id: string
  role: 'system' | 'user' | 'assistant'
  content: Block[]
  source: MessageSource
}

export const createTextBlock = (text: string): TextBlock => ({ type: 'text', text })

export function getText(blocks: readonly Block[]): string {
  return blocks.map((block) => (block.type === 'text' ? block.text : '')).join('')
}

export function getToolCalls(blocks: readonly Block[]): ToolCallBlock[] {
  return blocks.filter((block) => block.type === 'tool-call')
}
