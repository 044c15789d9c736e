import { getErrorCode, getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import type * as wire from 'vscode-languageserver-types'
import { toDiagnostics, toHoverText, toLocations, toSymbols, type WireLocations, type WireSymbol } from './wire.ts'
import { type Caller, type CodeSymbol, type Diagnostic, type Lsp, LspError, type SourceLocation } from './index.ts'
import { type FileDiagnostics, findNewDiagnostics } from './diagnostic-diff.ts'
import { ServerPool } from './pool.ts'
import { type Server, toUri } from './server.ts'
import { findServer, type ServerSpec } from './servers.ts'
import { SourceReader } from './sources.ts'

/** Routes each request to the language server for its file. */
export class LspClient implements Omit<Lsp, 'supportsFile'> {
  private readonly ctx: Context
  private readonly servers: readonly ServerSpec[]
  private readonly pool: ServerPool
  private readonly warned = new Set<ServerSpec>()

  constructor(ctx: Context, servers: readonly ServerSpec[]) {
    this.ctx = ctx
    this.servers = servers
    this.pool = new ServerPool(ctx)
  }

  async definition(location: SourceLocation, caller: Caller): Promise<SourceLocation[]> {
    return toLocations(await this.requestAtLocation<WireLocations>('definition', location, caller))
  }

  async references(location: SourceLocation, caller: Caller): Promise<SourceLocation[]> {
    const context = { includeDeclaration: true }
    return toLocations(await this.requestAtLocation<WireLocations>('references', location, caller, { context }))
  }

  async hover(location: SourceLocation, caller: Caller): Promise<string> {
    return toHoverText(await this.requestAtLocation<wire.Hover>('hover', location, caller))
  }

  symbols(file: string, query: string | undefined, caller: Caller): Promise<CodeSymbol[]> {
    return this.withDocument(file, caller, async ({ connection }, path) => {
      const method = query ? 'workspace/symbol' : 'textDocument/documentSymbol'
      const params = query ? { query } : { textDocument: { uri: toUri(path) } }
      return toSymbols(await connection.request<WireSymbol[]>(method, params, caller.signal), path)
    })
  }

  diagnostics(file: string, caller: Caller): Promise<Diagnostic[]> {
    return this.withDocument(file, caller, async (server, path) =>
      toDiagnostics(await server.getDiagnostics(path, caller.signal), path),
    )
  }

  async getNewDiagnostics(before: ReadonlyMap<string, string>, caller: Caller): Promise<Diagnostic[]> {
    const sources = new SourceReader(this.ctx, caller)
    const groups = new Map<ServerSpec, Map<string, string>>()
    for (const [file, text] of before) {
      const path = await sources.resolvePath(file)
      const spec = findServer(this.servers, path)
      if (spec) groups.set(spec, (groups.get(spec) ?? new Map<string, string>()).set(path, text))
    }
    const results = [...groups].map(([spec, texts]) =>
      this.pool
        .withServer(spec, sources, (server) => compareDiagnostics(server, sources, texts, caller.signal))
        .catch((error: unknown) => {
          if (!caller.signal?.aborted) this.warnOnce(spec, error)
          return []
        }),
    )
    return (await Promise.all(results)).flat()
  }

  /** The check is automatic, so `LSP_NO_SERVER` is not logged as a warning. */
  private warnOnce(spec: ServerSpec, error: unknown): void {
    if (getErrorCode(error) === 'LSP_NO_SERVER' || this.warned.has(spec)) return
    this.warned.add(spec)
    this.ctx.logger.warn('An edit was not checked by the %s language server: %s', spec.id, getErrorMessage(error))
  }

  private requestAtLocation<T>(
    method: string,
    { path: file, line, column }: SourceLocation,
    caller: Caller,
    extraParams = {},
  ): Promise<T | null> {
    return this.withDocument(file, caller, ({ connection }, path) => {
      const params = {
        textDocument: { uri: toUri(path) },
        position: { line: line - 1, character: column - 1 },
        ...extraParams,
      }
      return connection.request<T>(`textDocument/${method}`, params, caller.signal)
    })
  }

  private async withDocument<T>(
    file: string,
    caller: Caller,
    operation: (server: Server, path: string) => Promise<T>,
  ): Promise<T> {
    const sources = new SourceReader(this.ctx, caller)
    // No server is started for a file that cannot be read.
    await sources.read(file)
    const path = await sources.resolvePath(file)
    const spec = findServer(this.servers, path)
    if (!spec) {
      const hint = 'The user can add one under lsp.servers in settings.yaml.'
      throw new LspError('LSP_NO_SERVER', `No language server is configured for the file type of ${file}. ${hint}`)
    }
    return this.pool.withServer(spec, sources, async (server) => {
      await server.syncDocuments(sources, [path])
      return operation(server, path)
    })
  }
}

/** Sends the server the old texts and then the new texts, so that no request is needed before an edit. */
async function compareDiagnostics(
  server: Server,
  sources: SourceReader,
  oldTexts: ReadonlyMap<string, string>,
  signal?: AbortSignal,
): Promise<Diagnostic[]> {
  async function collectDiagnostics(overrides?: typeof oldTexts): Promise<Map<string, FileDiagnostics>> {
    signal?.throwIfAborted()
    const texts = await server.syncDocuments(sources, [...oldTexts.keys()], overrides)
    const checked = new Map<string, FileDiagnostics>()
    const checkFile = async ([path, text]: [string, string]): Promise<unknown> =>
      checked.set(path, { text, diagnostics: toDiagnostics(await server.getDiagnostics(path, signal), path) })
    // Check edited files first: a push-based server processes the other files in the meantime.
    await Promise.all([...texts].filter(([path]) => oldTexts.has(path)).map(checkFile))
    await Promise.all([...texts].filter(([path]) => !oldTexts.has(path)).map(checkFile))
    return checked
  }
  const before = await collectDiagnostics(oldTexts)
  const after = await collectDiagnostics()
  return [...after].flatMap(([path, current]) => findNewDiagnostics(current, before.get(path) ?? current))
}
