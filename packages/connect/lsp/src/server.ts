import { basename } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { getErrorCode } from '@dsh/util'
import type * as wire from 'vscode-languageserver-types'
import type { Connection } from './connection.ts'
import { getLanguageId, type ServerSpec } from './servers.ts'
import { diffSnapshots, type Snapshot } from './snapshot.ts'
import type { SourceReader } from './sources.ts'

/** Limits the cost of re-reading every open file before a request and checking it after an edit. */
const MAX_OPEN_DOCUMENTS = 12
/** A push-based server may omit unchanged diagnostics, and may send them in several notifications. */
const PUSH_MS = { opened: 15_000, changed: 3000, quiet: 250 }

const CAPABILITIES = {
  general: { positionEncodings: ['utf-16'] },
  workspace: { workspaceFolders: true, symbol: {}, didChangeWatchedFiles: {} },
  textDocument: {
    synchronization: { didSave: true },
    hover: { contentFormat: ['markdown', 'plaintext'] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    publishDiagnostics: { versionSupport: true },
    diagnostic: {},
  },
}

interface Document {
  text: string
  version: number
  pushed?: wire.Diagnostic[]
  /** Resolves when diagnostics are published for `version`. Undefined after it has been awaited. */
  push?: Promise<void>
  onPush?: () => void
}

export const toUri = (path: string): string => pathToFileURL(path).href
/** Returns other URIs unchanged, because some servers return locations without a path, such as archive entries. */
export const uriToPath = (uri: string): string => (uri.startsWith('file:') ? fileURLToPath(uri) : uri)

/** One running language server and its open documents. */
export class Server {
  readonly connection: Connection
  /** Keyed by path, in least-recently-used order. */
  private readonly documents = new Map<string, Document>()
  private readonly spec: ServerSpec
  private capabilities: { diagnosticProvider?: unknown } = {}
  private lastVersion = 0
  private snapshot: Snapshot | undefined

  constructor(spec: ServerSpec, connection: Connection) {
    this.spec = spec
    this.connection = connection
  }

  async initialize(root: string): Promise<void> {
    const { connection } = this
    const workspaceFolders = [{ uri: toUri(root), name: basename(root) }]
    // Any other request, such as `workspace/applyEdit`, is rejected.
    connection.messages.onRequest('workspace/workspaceFolders', () => workspaceFolders)
    connection.messages.onRequest('workspace/configuration', ({ items }: { items: unknown[] }) => items.map(() => null))
    for (const method of ['client/registerCapability', 'window/workDoneProgress/create'])
      connection.messages.onRequest(method, () => null)
    connection.messages.onNotification('textDocument/publishDiagnostics', this.onPush)
    const response = await connection.request<{ capabilities?: object }>('initialize', {
      // dsh's pid is not visible in the sandbox, so the server would assume that its parent had exited.
      processId: null,
      rootUri: toUri(root),
      workspaceFolders,
      capabilities: CAPABILITIES,
      initializationOptions: this.spec.initializationOptions,
    })
    this.capabilities = response?.capabilities ?? {}
    connection.notify('initialized', {})
  }

  /** Notifies the server of changed files. Its own watcher is too slow for a request directly after a command. */
  async notifyFileChanges(sources: SourceReader): Promise<void> {
    const current = await sources.takeSnapshot()
    const changes = diffSnapshots(this.snapshot ?? current, current).map(({ path, type }) => ({
      uri: toUri(path),
      type,
    }))
    this.snapshot = current
    if (changes.length > 0) this.connection.notify('workspace/didChangeWatchedFiles', { changes })
  }

  /** Opens `paths` and updates all open documents, preferring `overrides` to the disk. Returns their texts. */
  async syncDocuments(
    sources: SourceReader,
    paths: string[],
    overrides?: ReadonlyMap<string, string>,
  ): Promise<Map<string, string>> {
    const others = [...this.documents.keys()].filter((path) => !paths.includes(path))
    const retainedPaths = [...others, ...paths].slice(-Math.max(MAX_OPEN_DOCUMENTS, paths.length))
    const texts = new Map<string, string>()
    for (const path of retainedPaths) {
      const text = overrides?.get(path) ?? (await sources.readIfExists(path).catch(() => undefined))
      if (text !== undefined) texts.set(path, text)
    }
    for (const path of this.documents.keys()) if (!texts.has(path)) this.closeDocument(path)
    for (const [path, text] of texts) this.updateDocument(path, text, !overrides?.has(path))
    return texts
  }

  /** Returns an empty array unless `path` is open. */
  async getDiagnostics(path: string, signal?: AbortSignal): Promise<wire.Diagnostic[]> {
    const { connection } = this
    const document = this.documents.get(path)
    if (!document) return []
    if (this.capabilities.diagnosticProvider) {
      const params = { textDocument: { uri: toUri(path) } }
      const report = await connection.request<{ items?: wire.Diagnostic[] }>('textDocument/diagnostic', params, signal)
      return report?.items ?? []
    }
    const { push } = document
    if (!push) return document.pushed ?? []
    try {
      await connection.waitForResult(document.pushed ? PUSH_MS.changed : PUSH_MS.opened, signal, () => push)
      await sleep(PUSH_MS.quiet)
    } catch (error) {
      if (getErrorCode(error) !== 'LSP_TIMEOUT') throw error
    }
    document.push = undefined
    return (document.pushed ??= [])
  }

  private updateDocument(path: string, text: string, isSaved: boolean): void {
    const { connection, documents } = this
    const existing = documents.get(path)
    const document = existing ?? { text, version: 0 }
    documents.delete(path)
    documents.set(path, document)
    if (existing?.text === text) return

    const textDocument = { uri: toUri(path), version: ++this.lastVersion }
    document.text = text
    document.version = textDocument.version
    document.push = new Promise((resolve) => (document.onPush = resolve))
    if (!existing) {
      const languageId = getLanguageId(this.spec, path)
      return connection.notify('textDocument/didOpen', { textDocument: { ...textDocument, languageId, text } })
    }
    connection.notify('textDocument/didChange', { textDocument, contentChanges: [{ text }] })
    if (isSaved) connection.notify('textDocument/didSave', { textDocument: { uri: textDocument.uri } })
  }

  private closeDocument(path: string): void {
    this.documents.delete(path)
    this.connection.notify('textDocument/didClose', { textDocument: { uri: toUri(path) } })
  }

  private readonly onPush = (push: { uri: string; version?: number; diagnostics: wire.Diagnostic[] }): void => {
    const document = this.documents.get(uriToPath(push.uri))
    if (!document || (push.version ?? document.version) !== document.version) return
    document.pushed = push.diagnostics
    document.onPush?.()
  }
}
