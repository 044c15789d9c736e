export interface ChatMessage {
  role: string
  content?: string | null
  reasoning_content?: string
  reasoning_details?: { text: string }[]
  tool_call_id?: string
  tool_calls?: { id: string; type: string; function: { name: string; arguments: string }; extra_content?: unknown }[]
}

/** The body of a Chat Completions request. */
export interface ChatBody {
  model: string
  messages: ChatMessage[]
  tools?: { type: string; function: { name: string; description?: string; parameters?: unknown } }[]
  stream?: boolean
  stream_options?: { include_usage?: boolean }
  thinking?: { type: string }
  reasoning_effort?: string
  max_tokens?: number
  max_completion_tokens?: number
  [other: string]: unknown
}
