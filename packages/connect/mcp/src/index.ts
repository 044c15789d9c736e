import type { Agent } from '@dsh/agent'
import { CodedError, type Disposer } from '@dsh/util'
import type {} from 'cordis'
import type { McpStatus } from './status.ts'

export type * from './status.ts'

interface CommonConfig {
  /** The tools that run without approval: `true` for all, or a list of names. */
  allow?: boolean | string[]
  disabled?: boolean
  /** How long after the server starts a model request waits for it, in milliseconds. */
  waitMs?: number
  /** The timeout of a call, in milliseconds. A progress notification resets it. */
  timeoutMs?: number
}

/** One entry of `mcpServers`. Strings may reference an environment variable or a stored credential as `${NAME}`. */
export type ServerConfig = CommonConfig &
  (
    | { command: string; args?: string[]; env?: Record<string, string>; cwd?: string }
    | { url: string; headers?: Record<string, string> }
  )

/** Connects to Model Context Protocol servers, and offers their tools, resources and prompts. */
export interface Mcp {
  /** The user's `mcpServers` file, which need not exist. */
  readonly file: string
  /** Starts the configured servers and applies edits to `file`, without waiting for them. Runs before each turn. */
  refresh(): Promise<void>
  /**
   * Starts more servers, replacing any of the same name. With `agent`, they are scoped to that agent and stop with
   * it. An invalid entry does not affect the others. A server's working directory is resolved against `cwd`.
   */
  add(servers: Record<string, ServerConfig>, options?: { agent?: Agent; cwd?: string }): Promise<Disposer>
  /** Like `add`, for an `mcpServers` file. The servers run in its directory. Throws if `file` cannot be read. */
  addFile(file: string): Promise<Disposer>
  /** Adds a server to `file`, by default the user's, without starting it. */
  save(name: string, config: ServerConfig, file?: string): Promise<void>
  /** Removes a server from `file`, by default the user's. */
  forget(name: string, file?: string): Promise<void>
  status(agent?: Agent): McpStatus
  /** Stops a server and starts it again. Resolves once it is ready or has failed. */
  restart(name: string, agent?: Agent): Promise<void>
  /** Resolves once no server is connecting. */
  settled(agent?: Agent): Promise<void>
}

export class McpError extends CodedError<'MCP_CONFIG' | 'MCP_DENIED' | 'MCP_FAILED' | 'MCP_UNKNOWN'> {}

declare module 'cordis' {
  interface Context {
    mcp: Mcp
  }
  interface Events {
    /** A server was added or removed, or its state, tools or prompts changed. */
    'mcp/change'(): void
  }
}
