import { createUserMessage, createTextBlock, type ImageBlock, type Message, type TextBlock } from '@dsh/llm'
import { CodedError, MAX_MESSAGE_LENGTH } from '@dsh/util'
import type { Context } from 'cordis'
import type { Prompt, Upload } from './items.ts'
import { formatFileBlock } from './present.ts'

const MAX_FILE_BYTES = 2 ** 20
const MAX_UPLOADS = 20
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/

/** A file that is already text, such as an editor's buffer. */
export interface TextAttachment {
  name: string
  text: string
}

export interface PromptInput extends Prompt {
  files?: TextAttachment[]
}

/** A validated prompt, with its images stored. */
export interface PromptContent {
  text: string
  attachments: (TextBlock | ImageBlock)[]
}

export function assertMessageLength(length: number): void {
  if (length > MAX_MESSAGE_LENGTH)
    throw new CodedError('TOO_LARGE', 'A message may have at most 4,000,000 characters.', {
      params: { maxCharacters: MAX_MESSAGE_LENGTH },
    })
}

export async function readPrompt(
  ctx: Context,
  { text, files = [], uploads = [] }: PromptInput,
): Promise<PromptContent> {
  if (!text.trim() && !files.length && !uploads.length) throw new CodedError('EMPTY_PROMPT', 'The message is empty.')
  assertMessageLength(files.reduce((length, file) => length + file.text.length, text.length))
  if (uploads.length > MAX_UPLOADS)
    throw new CodedError('TOO_LARGE', `A message may have at most ${MAX_UPLOADS} images or other files.`, {
      params: { maxUploads: MAX_UPLOADS },
    })
  const uploaded = await Promise.all(uploads.map((upload) => readUpload(ctx, upload)))
  return {
    text,
    attachments: [...files.map((file) => createTextBlock(formatFileBlock(file.name, file.text))), ...uploaded],
  }
}

export function toMessage({ text, attachments }: PromptContent): Message {
  const content = [...(text.trim() ? [createTextBlock(text)] : []), ...attachments]
  return createUserMessage({ content, source: { kind: 'user' } })
}

async function readUpload(ctx: Context, { name, mediaType, base64 }: Upload): Promise<TextBlock | ImageBlock> {
  const data = Buffer.from(base64, 'base64')
  if (IMAGE_TYPE.test(mediaType)) {
    const attachments = ctx.get('attachments')
    if (!attachments)
      throw new CodedError('ROW_OFF', 'This profile accepts no images: its attachment-local row is off.')
    return { type: 'image', attachment: await attachments.saveImage({ data, mediaType, name: name || undefined }) }
  }
  const label = name || `The ${mediaType} attachment`
  const hint = 'Put it in the workspace, and name it in your message.'
  if (data.length > MAX_FILE_BYTES)
    throw new CodedError('TOO_LARGE', `${label} is over 1 MiB. ${hint}`, {
      params: { name: name || mediaType, maxMebibytes: MAX_FILE_BYTES / 2 ** 20 },
    })
  const text = new TextDecoder().decode(data)
  if (text.includes('\0') || text.includes('\uFFFD'))
    throw new CodedError('NOT_TEXT', `${label} is neither an image nor UTF-8 text. ${hint}`, {
      params: { name: name || mediaType },
    })
  return createTextBlock(formatFileBlock(name, text))
}
