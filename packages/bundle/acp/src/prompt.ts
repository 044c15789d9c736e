import { fileURLToPath } from 'node:url'
import type * as acp from '@agentclientprotocol/sdk'
import type { PromptInput, TextAttachment, Upload } from '@dsh/chat'
import { createInvalidParamsError } from './errors.ts'

/** Each mention stays in the text, as a path at its original position. */
export function toPromptInput(blocks: acp.ContentBlock[]): PromptInput {
  let text = ''
  const files: TextAttachment[] = []
  const uploads: Upload[] = []
  for (const block of blocks) {
    if (block.type === 'audio') throw createInvalidParamsError('dsh does not support audio content.')
    else if (block.type === 'image') uploads.push({ name: '', mediaType: block.mimeType, base64: block.data })
    else if (block.type === 'text') text = joinWithSpace(text, block.text)
    else if (block.type === 'resource_link') text = joinWithSpace(text, toResourceName(block.uri))
    else {
      const { resource } = block
      const name = toResourceName(resource.uri)
      text = joinWithSpace(text, name)
      if ('text' in resource) files.push({ name, text: resource.text })
      else uploads.push({ name, mediaType: resource.mimeType ?? '', base64: resource.blob })
    }
  }
  return { text, files, uploads }
}

/** Editors split a sentence at each mention, and not all of them leave a space there. */
function joinWithSpace(before: string, after: string): string {
  return /\S/.test(before.at(-1) ?? '') && /^\S/.test(after) ? `${before} ${after}` : before + after
}

/** The tools take paths. A fragment, such as the lines of a selection, is kept. */
function toResourceName(uri: string): string {
  try {
    return fileURLToPath(uri) + new URL(uri).hash
  } catch {
    return uri
  }
}
