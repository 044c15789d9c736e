import type { Session } from '@dsh/session'
import { CodedError } from '@dsh/util'
import type {} from 'cordis'

/** `line` and `column` are 1-based. `column` counts UTF-16 code units, excluding a byte order mark. */
export interface SourceLocation {
  /** Absolute in a result. In a request it may be relative to the workspace. */
  path: string
  line: number
  column: number
}

export interface CodeSymbol extends SourceLocation {
  name: string
  /** Such as `class` or `method`. */
  kind: string
  container?: string
}

export interface Diagnostic extends SourceLocation {
  severity: 'error' | 'warning'
  message: string
}

/** `session` determines the workspace and the sandbox policy. */
export interface Caller {
  session: Session | undefined
  signal?: AbortSignal
}

/** Queries language servers about files on disk. The service is provided only while `lsp.enabled` is true. */
export interface Lsp {
  /** Whether a server is configured for the extension of `path`. The server may not be installed. */
  supportsFile(path: string): boolean
  definition(position: SourceLocation, caller: Caller): Promise<SourceLocation[]>
  references(position: SourceLocation, caller: Caller): Promise<SourceLocation[]>
  hover(position: SourceLocation, caller: Caller): Promise<string>
  /** Returns the symbols of `path` or, if `query` is set, the matching symbols in its project. */
  symbols(path: string, query: string | undefined, caller: Caller): Promise<CodeSymbol[]>
  diagnostics(path: string, caller: Caller): Promise<Diagnostic[]>
  /** Returns the diagnostics that the file texts in `before` did not have. Skips files whose server fails. */
  getNewDiagnostics(before: ReadonlyMap<string, string>, caller: Caller): Promise<Diagnostic[]>
}

export class LspError extends CodedError<
  'LSP_NO_SERVER' | 'LSP_SERVER_FAILED' | 'LSP_TIMEOUT' | 'LSP_UNSUPPORTED' | 'LSP_BAD_PLACE'
> {}

declare module 'cordis' {
  interface Context {
    lsp: Lsp
  }
}
