import { redactSecrets } from '@dsh/settings'
import { takeHead, toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import { type Caller, LspError, type SourceLocation } from './index.ts'
import { formatLocations, formatDiagnostics } from './format.ts'
import { splitLines, SourceReader } from './sources.ts'

const MAX_LOCATIONS = 200
const MAX_HOVER_LENGTH = 4000

export interface LspQuery {
  operation: 'definition' | 'references' | 'hover' | 'symbols' | 'diagnostics'
  file_path: string
  line?: number
  symbol?: string
}

/** Runs `query` and formats the result for the model. Returns an empty string if there are no matches. */
export async function runQuery(ctx: Context, query: LspQuery, caller: Caller): Promise<string> {
  const { lsp } = ctx
  const { operation, file_path: path, symbol } = query
  const sources = new SourceReader(ctx, caller)
  const root = await sources.resolvePath('.')
  const redactText = (text: string): string => redactSecrets(ctx, text)

  if (operation === 'diagnostics')
    return formatDiagnostics(await lsp.diagnostics(path, caller), root, MAX_LOCATIONS, redactText)
  if (operation === 'symbols') {
    return formatLocations(await lsp.symbols(path, symbol, caller), root, MAX_LOCATIONS, ({ kind, container, name }) =>
      redactText(`${kind} ${container ? `${container}.` : ''}${name}`),
    )
  }
  const position = resolvePosition(query, await sources.read(path), redactText)
  if (operation === 'hover') return takeHead(redactText(await lsp.hover(position, caller)), MAX_HOVER_LENGTH)

  const files = new Map<string, string[]>()
  return formatLocations(await lsp[operation](position, caller), root, MAX_LOCATIONS, async (location) => {
    if (!files.has(location.path))
      files.set(location.path, splitLines(await sources.read(location.path).catch(() => '')))
    return redactText(files.get(location.path)![location.line - 1] ?? '')
  })
}

/** Finds the column of `symbol`, because models count columns unreliably. For `a.b`, returns the column of `b`. */
function resolvePosition(
  { operation, file_path: path, line, symbol }: LspQuery,
  text: string,
  redactText: (text: string) => string,
): SourceLocation {
  if (!line || !symbol) throw new LspError('LSP_BAD_PLACE', `${operation} needs a line and a symbol.`)
  const lines = splitLines(text)
  const source = lines[line - 1]
  if (source === undefined) throw new LspError('LSP_BAD_PLACE', `${path} ends before line ${line}.`)
  const escaped = RegExp.escape(symbol)
  const findSymbolIndex = (identifierPattern: string): number =>
    source.search(new RegExp(`(?<!${identifierPattern})${escaped}(?!${identifierPattern})`, 'u'))
  // In JavaScript `user$` is not `user`, while in PHP `$user` may be.
  const start = [findSymbolIndex('[\\p{ID_Continue}$]'), findSymbolIndex('\\p{ID_Continue}')].find(
    (position) => position >= 0,
  )
  if (start === undefined)
    throw new LspError(
      'LSP_BAD_PLACE',
      `${symbol} is not on line ${line}, which is: ${toSingleLine(redactText(source), 200)}`,
    )
  const lastName = [...symbol.matchAll(/\p{ID_Continue}+/gu)].at(-1)
  return { path, line, column: start + (lastName?.index ?? 0) + 1 }
}
