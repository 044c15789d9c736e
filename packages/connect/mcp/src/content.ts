import { isDeepStrictEqual } from 'node:util'
import { createTextBlock, type Block, type ImageRef } from '@dsh/llm'
import type { ToolOutput } from '@dsh/tools'
import { isRawInteger, isRecord, mayContainRawInteger, getErrorMessage, parseExactJson } from '@dsh/util'
import type { Context } from 'cordis'
import type { Server } from './server.ts'

const MAX_IMAGES = 8
/** Server libraries wrap a return value that is not an object under one of these keys. */
const WRAPPER_KEYS = ['result', 'content']

/** A server result with secrets redacted. A code mode program receives the full object. */
export interface Content {
  text: string
  images?: ImageRef[]
  /** `structuredContent`. An integer that a `number` would round is a string of its digits. */
  structured?: unknown
  /** `structuredContent` as JSON for the model, unless `text` already contains the same data. */
  structuredText?: string
}

export const CONTENT_OUTPUT: ToolOutput<unknown, Content> = {
  schema: {
    type: 'object',
    properties: { text: { type: 'string' }, images: { type: 'array' }, structured: {} },
    required: ['text'],
  },
  render: (_, content) => toBlocks(content),
}

export function formatText({ text, structuredText }: Content): string {
  return structuredText ? `${text}\n${structuredText}` : text
}

export function toBlocks(content: Content): Block[] {
  const { images = [] } = content
  return [
    createTextBlock(formatText(content) || '(no output)'),
    ...images.map((attachment): Block => ({ type: 'image', attachment })),
  ]
}

/** Converts the parts of a result, resource or prompt. Content that a model cannot accept becomes a placeholder. */
export async function readContent(
  ctx: Context,
  server: Server,
  parts: unknown,
  structured?: unknown,
): Promise<Content> {
  const images: ImageRef[] = []

  async function attachImage(data: string, mediaType: string): Promise<string> {
    const attachments = ctx.get('attachments')
    try {
      if (!attachments) throw new Error('this profile has no attachment storage')
      if (images.length === MAX_IMAGES) throw new Error(`the limit is ${MAX_IMAGES}`)
      return `[Image ${images.push(await attachments.saveImage({ data: Buffer.from(data, 'base64'), mediaType }))}]`
    } catch (error) {
      return `[Image omitted: ${getErrorMessage(error)}]`
    }
  }

  async function readPart(part: Record<string, unknown>): Promise<string> {
    const { text, blob, data = blob, mimeType, uri, name } = isRecord(part.resource) ? part.resource : part
    if (typeof text === 'string') return text
    if (typeof data !== 'string')
      return typeof uri === 'string'
        ? `[Resource ${typeof name === 'string' ? `${name}: ` : ''}${uri}]`
        : JSON.stringify(part)
    const type = typeof mimeType === 'string' ? mimeType : 'binary data'
    if (type.startsWith('image/')) return attachImage(data, type)
    if (/^text\/|json$/.test(type)) return Buffer.from(data, 'base64').toString()
    return `[${Buffer.byteLength(data, 'base64')} bytes of ${type} omitted]`
  }

  const texts: string[] = []
  for (const part of [parts].flat().filter(isRecord)) texts.push(await readPart(part))
  const { secrets } = server
  const text = secrets.redact(texts.join('\n'))
  if (structured === undefined || structured === null) return { text, images }
  const json = secrets.stringify(structured)
  const structuredText = text && !isDuplicate(structured, texts) ? json : undefined
  return { text: text || json, images, structured: parseWithStringIntegers(json), structuredText }
}

/** Whether `texts` contain `structured`, whatever their indentation and key order. */
function isDuplicate(structured: unknown, texts: string[]): boolean {
  const keys = isRecord(structured) ? Object.keys(structured) : []
  const isWrapper = keys.length === 1 && WRAPPER_KEYS.includes(keys[0]!)
  const candidates = [structured, ...(isWrapper ? Object.values(structured as object) : [])]
  const parsedTexts = texts.map(parseIfJson)
  // A list may be sent as one text part per item.
  const values = [...texts, ...parsedTexts, texts, parsedTexts]
  return candidates.some((candidate) => values.some((value) => isDeepStrictEqual(value, candidate)))
}

function parseIfJson(text: string): unknown {
  try {
    return parseExactJson(text)
  } catch {
    return text
  }
}

/** A code mode program receives this value through `JSON.parse`, and can pass such a string back as an argument. */
function parseWithStringIntegers(json: string): unknown {
  if (!mayContainRawInteger(json)) return JSON.parse(json)
  return JSON.parse(
    JSON.stringify(parseExactJson(json), (_, value: unknown) => (isRawInteger(value) ? value.rawJSON : value)),
  )
}
