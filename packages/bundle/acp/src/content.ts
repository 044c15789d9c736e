import type * as acp from '@agentclientprotocol/sdk'
import type { ImageBlock } from '@dsh/llm'
import { escapeBidiControls } from '@dsh/util'
import type { Context } from 'cordis'

export const createTextBlock = (content: string): acp.ContentBlock => ({ type: 'text', text: content })

/** Editors render text as Markdown, so the fence is longer than any backtick run in `code`. */
export function formatCodeFence(code: string, language = ''): string {
  const longest = (code.match(/`+/g) ?? []).reduce((maxLength, run) => Math.max(maxLength, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${escapeBidiControls(code).replace(/\n$/, '')}\n${fence}`
}

export const createCodeContent = (code: string, language?: string): acp.ToolCallContent => ({
  type: 'content',
  content: createTextBlock(formatCodeFence(code, language)),
})

/** Returns a text placeholder for a missing image, so that its session still loads. */
export async function readImageBlock(ctx: Context, { attachment }: ImageBlock): Promise<acp.ContentBlock> {
  const stored = await ctx
    .get('attachments')
    ?.readImage(attachment)
    .catch(() => undefined)
  if (!stored) return createTextBlock('(an image that is no longer stored)')
  return { type: 'image', mimeType: attachment.mediaType, data: Buffer.from(stored.data).toString('base64') }
}
