import {
  type EntryWriter,
  type Extras,
  getText,
  type HistoryEntry,
  type Part,
  PartReader,
  type ReplyEntry,
  toWireJson,
} from '@dsh/llm'
import type { ResponseInputImage, ResponseInputItem, ResponseInputText } from 'openai/resources/responses/responses'
import { restoreItems } from './replay.ts'

/** Serialises history as Responses input items, each with a leading comma. */
export class ResponsesWriter implements EntryWriter {
  readonly parts: PartReader
  private readonly replaysItems: boolean

  constructor({ attachments, signatures }: Extras) {
    this.parts = new PartReader(attachments)
    this.replaysItems = signatures
  }

  async write(entry: HistoryEntry, signal?: AbortSignal): Promise<string> {
    const items =
      entry.role === 'assistant'
        ? [
            ...((this.replaysItems && restoreItems(entry)) || toPlainItems(entry)),
            ...(await this.toResultItems(entry, signal)),
          ]
        : [toUserItem(await this.parts.read(entry.content, signal))]
    return items.map((item) => `,${toWireJson(item)}`).join('')
  }

  private async toResultItems({ exchanges }: ReplyEntry, signal?: AbortSignal): Promise<ResponseInputItem[]> {
    const items: ResponseInputItem[] = []
    for (const { call, result } of exchanges) {
      const parts = await this.parts.read(result.content, signal)
      const texts = parts.flatMap((part) => (part.type === 'text' ? [part.text] : []))
      // Text-only output is sent as a string, the only form that some servers accept.
      const output = texts.length === parts.length ? texts.join('\n') || '(no output)' : parts.map(toInputPart)
      items.push({ type: 'function_call_output', call_id: call.id, output })
    }
    return items
  }
}

/** Without reasoning and item ids: the server requires the reasoning item that preceded any id that it knows. */
function toPlainItems({ message, exchanges }: ReplyEntry): ResponseInputItem[] {
  const text = getText(message.content) || (exchanges.length > 0 ? '' : '(no reply)')
  const calls = exchanges.map(({ call }): ResponseInputItem => ({
    type: 'function_call',
    call_id: call.id,
    name: call.name,
    arguments: call.arguments,
  }))
  return text ? [{ type: 'message', role: 'assistant', content: text }, ...calls] : calls
}

function toUserItem(parts: Part[]): ResponseInputItem {
  const content = parts.length > 0 ? parts : [{ type: 'text', text: '(empty)' } as const]
  return { type: 'message', role: 'user', content: content.map(toInputPart) }
}

function toInputPart(part: Part): ResponseInputText | ResponseInputImage {
  if (part.type === 'text') return { type: 'input_text', text: part.text }
  return { type: 'input_image', detail: 'auto', image_url: `data:${part.mediaType};base64,${part.base64}` }
}
