import type { Policy } from '@dsh/sandbox'
import { errorChain, toSingleLine, escapeControls, takeTail } from '@dsh/util'
import {
  Client,
  InsufficientScopeError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type RequestOptions,
  type Transport,
} from '@modelcontextprotocol/client'
import type { Context } from 'cordis'
import { getDisplayTarget, type Entry } from './entry.ts'
import { isExposed, removeWorkspaceFromPath, getProgramPaths } from './exposure.ts'
import { McpError, type ServerStatus } from './index.ts'
import { readCatalog, type ServerCatalog } from './catalog.ts'
import { Secrets, type Program } from './secrets.ts'
import { StdioTransport } from './stdio.ts'

/** Long enough for a first run that downloads the server. */
const STARTUP_OPTIONS = { timeout: 60_000 }
const PATH_NOTE = 'Workspace directories are removed from its PATH. To use a program there, specify its absolute path.'
const EMPTY_CATALOG: ServerCatalog = { tools: [], prompts: [], hasResources: false, notes: [] }

/** One connection attempt and its client. */
interface Connection {
  client: Client
  transport?: Transport
  /** Never rejects. */
  started?: Promise<void>
}

/** One MCP server. After a crash it keeps its catalog, so model requests are stable, and the next call restarts it. */
export class Server {
  readonly name: string
  readonly entry: Entry
  readonly secrets: Secrets
  state: ServerStatus['state'] = 'connecting'
  errorMessage: string | undefined
  catalog = EMPTY_CATALOG
  /** The time after which a model request no longer waits for the server to connect. */
  waitDeadline = 0
  /** A path used by the server that a sandboxed session has had write access to. */
  exposedPath: string | undefined

  private paths: string[] = []
  private isPathFiltered = false
  private connection: Connection | undefined
  private closing: Promise<unknown> = Promise.resolve()
  private readonly ctx: Context
  private readonly onChange: () => void

  constructor(ctx: Context, entry: Entry, onChange: () => void) {
    this.ctx = ctx
    this.name = entry.name
    this.entry = entry
    this.onChange = onChange
    this.secrets = new Secrets(() => ctx.get('credentials'))
    this.errorMessage = entry.errorMessage
    if (!entry.settings) this.state = 'failed'
    else if (entry.settings.disabled) this.state = 'disabled'
    else this.connect()
  }

  get status(): ServerStatus {
    const { name, state, errorMessage, entry, catalog } = this
    return {
      name,
      target: getDisplayTarget(entry),
      state,
      problem: errorMessage,
      notes: [...entry.notes, ...catalog.notes, ...(state === 'failed' && this.isPathFiltered ? [PATH_NOTE] : [])],
      tools: catalog.tools.map(({ originalName, description }) => ({
        name: originalName,
        description: toSingleLine(description, 200),
        isAllowed: this.isToolAllowed(originalName),
      })),
      prompts: catalog.prompts.map((prompt) => prompt.name),
      hasResources: catalog.hasResources,
    }
  }

  isToolAllowed(tool: string): boolean {
    const { allow = false } = this.entry.settings ?? {}
    return Array.isArray(allow) ? allow.includes(tool) : allow
  }

  recordExposure(policy: Policy): void {
    this.exposedPath ??= this.paths.find((path) => isExposed(policy, path))
  }

  async waitForStartup(): Promise<void> {
    await this.connection?.started
  }

  async restart(): Promise<void> {
    if (!this.entry.settings || this.state === 'disabled') return
    this.disconnect()
    this.connect()
    this.onChange()
    await this.waitForStartup()
  }

  async stop(): Promise<void> {
    this.state = 'disabled'
    this.disconnect()
    await this.closing
  }

  /** Runs `operation` with the client. A thrown error includes the server name, with secrets redacted. */
  async withClient<T>(
    signal: AbortSignal,
    operation: (client: Client, options: RequestOptions) => Promise<T>,
  ): Promise<T> {
    for (let isRetry = false; ; isRetry = true) {
      if (this.state === 'failed') await this.restart()
      await this.waitForStartup()
      const { connection } = this
      if (!connection) throw this.createError(this.errorMessage ?? 'it has been stopped')
      const timeout = this.entry.settings!.timeoutMs
      try {
        return await operation(connection.client, { signal, timeout, resetTimeoutOnProgress: true })
      } catch (error) {
        signal.throwIfAborted()
        const status = getHttpStatus(error)
        const wasInSession = Boolean(connection.transport?.sessionId)
        if (status || (error as NodeJS.ErrnoException).syscall) this.handleFailure(connection, error)
        // The session has expired on the server, so the request was not executed and is safe to retry.
        if (status === 404 && wasInSession && !isRetry) continue
        throw this.createError(this.describeError(connection, error))
      }
    }
  }

  private connect(): void {
    const connection: Connection = {
      client: new Client({ name: 'dsh', version: this.ctx.get('launch')?.version ?? '0' }),
    }
    this.connection = connection
    this.state = 'connecting'
    this.errorMessage = undefined
    this.waitDeadline = Date.now() + this.entry.settings!.waitMs
    connection.started = this.start(connection).catch((error: unknown) => this.handleFailure(connection, error))
  }

  private async start(connection: Connection): Promise<void> {
    const { client } = connection
    // The previous process may hold a port or a lock that the new one needs.
    await this.closing
    const address = await this.secrets.resolveAddress(this.entry.settings!, this.entry.directory)
    const transport =
      'url' in address
        ? new (await import('./http.ts')).HttpTransport(address.url, address.headers)
        : this.createStdioTransport(address)
    if (connection !== this.connection) return
    connection.transport = transport
    await client.connect(transport, STARTUP_OPTIONS)
    // oxlint-disable-next-line unicorn/prefer-add-event-listener -- the SDK has no other way
    client.onclose = () => this.handleFailure(connection, 'it closed the connection')
    await this.watchCatalog(connection)
  }

  private createStdioTransport(program: Program): StdioTransport {
    const workspace = this.ctx.get('launch')?.cwd ?? process.cwd()
    const PATH = program.env.PATH ? undefined : removeWorkspaceFromPath(workspace, program.cwd)
    this.paths = getProgramPaths(program)
    this.isPathFiltered = PATH !== undefined
    return new StdioTransport(this.ctx.subprocess, {
      ...program,
      env: { ...program.env, ...(PATH !== undefined && { PATH }) },
    })
  }

  /** Reads the catalog, and reads it again on each `list_changed` notification. */
  private watchCatalog(connection: Connection): Promise<void> {
    let reading: Promise<void> | undefined
    let isStale = false
    const loadCatalog = async (): Promise<void> => {
      isStale = false
      const catalog = await readCatalog(
        connection.client,
        this.name,
        (text) => this.secrets.redact(text),
        STARTUP_OPTIONS,
      )
      if (connection !== this.connection) return
      this.catalog = catalog
      this.state = 'ready'
      this.onChange()
    }
    // Some servers add tools directly after initialisation, so the initial load includes one re-read.
    const refreshCatalog = async (): Promise<void> => {
      await loadCatalog()
      if (isStale) await loadCatalog()
      reading = undefined
      if (isStale) scheduleRefresh()
    }
    const scheduleRefresh = (): void => {
      isStale = true
      reading ??= refreshCatalog().catch((error: unknown) => this.handleFailure(connection, error))
    }
    connection.client.fallbackNotificationHandler = async ({ method }) => {
      if (/^notifications\/(tools|prompts)\/list_changed$/.test(method)) scheduleRefresh()
    }
    scheduleRefresh()
    return reading!
  }

  private handleFailure(connection: Connection, error: unknown): void {
    if (connection !== this.connection) return
    this.state = 'failed'
    this.errorMessage = this.describeError(connection, error)
    this.disconnect()
    this.onChange()
  }

  private disconnect(): void {
    const { connection } = this
    this.connection = undefined
    this.closing = Promise.allSettled([this.closing, connection?.transport?.close()])
  }

  /** Redacts before truncating, so that no partial secret remains. */
  private describeError({ transport }: Connection, error: unknown): string {
    const sanitizeText = (text: string): string => escapeControls(toSingleLine(this.secrets.redact(text), Infinity))
    if (transport instanceof StdioTransport && transport.exitReason) {
      const stderrText = sanitizeText(transport.stderr.replaceAll(/^\s+at .*$/gm, ''))
      return `${sanitizeText(transport.exitReason)}${stderrText && `: ${takeTail(stderrText, 500)}`}`
    }
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) return 'the request timed out'
    const status = getHttpStatus(error)
    if (status === 401 || status === 403) return `it returned HTTP ${status}. Set a valid key in "headers"`
    return toSingleLine(`${status ? `it returned HTTP ${status}: ` : ''}${sanitizeText(errorChain(error))}`, 2000)
  }

  private createError(errorMessage: string): McpError {
    return new McpError('MCP_FAILED', `the MCP server "${this.name}" failed: ${errorMessage}`)
  }
}

function getHttpStatus(error: unknown): number | undefined {
  if (error instanceof InsufficientScopeError) return 403
  return error instanceof SdkHttpError ? error.status : undefined
}
