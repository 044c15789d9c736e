import * as wire from 'vscode-languageserver-types'
import type { CodeSymbol, Diagnostic, SourceLocation } from './index.ts'
import { uriToPath } from './server.ts'

export type WireLocations = wire.Location | (wire.Location | wire.LocationLink)[]
export type WireSymbol = wire.DocumentSymbol | wire.WorkspaceSymbol

const KINDS = new Map<number, string>(Object.entries(wire.SymbolKind).map(([name, kind]) => [kind, name.toLowerCase()]))

function toLocation(path: string, range: wire.Range | undefined): SourceLocation {
  return { path, line: (range?.start.line ?? 0) + 1, column: (range?.start.character ?? 0) + 1 }
}

export function toLocations(response: WireLocations | null): SourceLocation[] {
  return [response ?? []]
    .flat()
    .map((location) =>
      'uri' in location
        ? toLocation(uriToPath(location.uri), location.range)
        : toLocation(uriToPath(location.targetUri), location.targetSelectionRange),
    )
}

export function toHoverText(response: wire.Hover | null): string {
  const parts = [response?.contents ?? []].flat().map((part) => (typeof part === 'string' ? part : part.value))
  return parts.join('\n\n').trim()
}

export function toSymbols(response: WireSymbol[] | null | undefined, path: string, container?: string): CodeSymbol[] {
  return (response ?? []).flatMap((symbol) => {
    const { name } = symbol
    const kind = KINDS.get(symbol.kind) ?? 'symbol'
    if ('location' in symbol) {
      const { uri, range } = symbol.location as Partial<wire.Location> & { uri: string }
      return { ...toLocation(uriToPath(uri), range), name, kind, container: symbol.containerName || undefined }
    }
    // Omit local declarations from the outline.
    const members = ['function', 'method', 'constructor'].includes(kind) ? [] : symbol.children
    return [{ ...toLocation(path, symbol.selectionRange), name, kind, container }, ...toSymbols(members, path, name)]
  })
}

/** Omits diagnostics with information or hint severity. */
export function toDiagnostics(response: wire.Diagnostic[], path: string): Diagnostic[] {
  return response.flatMap(({ severity = 1, range, message }) => {
    if (severity > 2) return []
    const text = typeof message === 'string' ? message : message.value
    return { ...toLocation(path, range), severity: severity === 1 ? 'error' : 'warning', message: text }
  })
}
