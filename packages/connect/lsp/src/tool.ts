import { createTextBlock } from '@dsh/llm'
import { createTool, type ToolDefinition } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import { reportEditDiagnostics } from './edits.ts'

export const name = 'tool-lsp'
export const inject = ['tools', 'fs', 'sandboxPolicy']

export const Config = z
  .strictObject({
    /** How long a step waits for diagnostics of the preceding edits. A slower check is reported at a later step. */
    waitMs: z.int().min(0).max(60_000).default(3000),
  })
  .prefault({})

/** Registers the tool only while `ctx.lsp` is provided. */
export function apply(ctx: Context, { waitMs }: z.output<typeof Config>): void {
  ctx.inject(['lsp'], (inner) => {
    inner.tools.register(createLspTool(inner))
    reportEditDiagnostics(inner, waitMs)
  })
}

function createLspTool(ctx: Context): ToolDefinition {
  return createTool({
    name: 'lsp',
    aliases: { path: 'file_path', file: 'file_path', action: 'operation' },
    description:
      'Ask a language server. definition, references and hover need a line and a symbol as written on it. symbols outlines the file or, given symbol, searches its project. New problems are reported after edits without asking.',
    parameters: z.object({
      operation: z.enum(['definition', 'references', 'hover', 'symbols', 'diagnostics']),
      file_path: z.string().min(1),
      line: z.int().min(1).optional(),
      symbol: z.string().trim().max(200).optional(),
    }),
    output: { schema: z.string(), render: (_, text) => [createTextBlock(text || 'None found.')] },
    isConcurrencySafe: () => true,
    async execute(query, { agent, signal }) {
      const { runQuery: answer } = await import('./query.ts')
      return answer(ctx, query, { session: agent?.session, signal })
    },
    presentCall: ({ operation, file_path: path, line, symbol }) => ({
      card: 'generic',
      kind: 'search',
      title: `Find ${operation} ${symbol ? `for ${symbol} ` : ''}in ${path}`,
      locations: [{ path, line }],
    }),
    presentResult: () => ({ card: 'search' }),
  })
}
