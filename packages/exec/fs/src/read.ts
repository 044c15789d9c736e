import { createTextBlock, getText } from '@dsh/llm'
import { redactSecrets } from '@dsh/settings'
import { createTool, type ToolDefinition, type ToolExecution } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import { READ_ALIASES } from './aliases.ts'
import { readFilteredFile, resolveReadTarget } from './call.ts'
import { createNotFoundError } from './error.ts'
import { findLoggedImage } from './logged-image.ts'
import { MAX_DIGEST_BYTES, type Observations } from './observations.ts'
import { getDisplayedSpans, Page, readPage, renderPage, type PageContent, type ReadLimits } from './page.ts'
import { ImageResult, readImage, renderImage } from './image.ts'
import type { Span } from './spans.ts'

export function createReadTool(ctx: Context, observations: Observations, limits: ReadLimits): ToolDefinition {
  const { fs } = ctx
  // A policy such as `spill` may still truncate or replace a result after `execute`.
  const resultCallbacks = new WeakMap<ToolExecution, (resultText: string) => void>()
  ctx.on('tools/result', (exec, { content }) => resultCallbacks.get(exec)?.(getText(content)))
  return createTool({
    name: 'read',
    description: `Read a text file as numbered lines, up to ${limits.maxLines} at a time, or look at an image.`,
    parameters: z.object({
      file_path: z.string().min(1),
      offset: z.int().min(0).optional().describe('First line, from 1'),
      limit: z.int().min(1).optional().describe('Number of lines'),
      column: z.int().min(0).optional().describe('Start within the first line'),
    }),
    aliases: READ_ALIASES,
    output: {
      schema: z.union([Page, ImageResult]),
      render: (_, value) => ('image' in value ? renderImage(value) : [createTextBlock(renderPage(value))]),
    },
    isConcurrencySafe: () => true,
    async execute({ file_path, offset, limit = Infinity, column }, exec) {
      const loggedImage = findLoggedImage(exec, file_path)
      if (loggedImage) return loggedImage
      const start = { line: offset || 1, column: column || 1 }
      const pageLimits = { ...limits, maxLines: Math.min(limit, limits.maxLines) }
      const filtered = await readFilteredFile(ctx, exec, file_path)
      if (filtered) return { path: filtered.displayPath, ...(await readPage([filtered.text], start, pageLimits)).page }
      const target = await resolveReadTarget(ctx, exec, file_path)
      // The version is taken first, so that a change during the read makes it stale.
      const stat = await fs.stat(target, exec.signal)
      if (!stat) throw createNotFoundError(target.displayPath)
      const image = await readImage(ctx, target, exec.signal)
      if (image) return image
      const text = (stat.size ?? 0) <= MAX_DIGEST_BYTES ? await fs.readText(target, exec.signal) : undefined
      const chunks = text === undefined ? fs.streamText(target, exec.signal) : [text]
      const content = await readPage(chunks, start, pageLimits)
      const recordSpans = observations.recordRead(exec, target, stat.version, text)
      resultCallbacks.set(exec, (resultText) => recordSpans(findSpansInResult(ctx, content, resultText)))
      return { path: target.displayPath, ...content.page }
    },
    presentCall: ({ file_path, offset }) => ({
      card: 'generic',
      kind: 'read',
      title: `Read ${file_path}`,
      locations: [{ path: file_path, line: offset }],
    }),
  })
}

/** The spans of `content` that `resultText` contains. A line with a redacted value counts as displayed. */
function findSpansInResult(ctx: Context, content: PageContent, resultText: string): Span[] {
  const pageText = renderPage(content.page)
  if (resultText === pageText || resultText.includes(redactSecrets(ctx, pageText)))
    return getDisplayedSpans(content, () => true)
  const pageRows = pageText.split('\n')
  const resultRows = new Set(resultText.split('\n'))
  return getDisplayedSpans(content, (index) => resultRows.has(redactSecrets(ctx, pageRows[index]!)))
}
