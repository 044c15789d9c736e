import type {} from '@dsh/session'
import type { ToolExecution } from '@dsh/tools'
import { CodedError, type Disposer } from '@dsh/util'
import type {} from 'cordis'

export class ExtensionError extends CodedError<
  'NOT_FOUND' | 'PLUGIN_INVALID' | 'PLUGIN_DENIED' | 'PLUGIN_FAILED' | 'FOLDER_EXISTS'
> {}

export interface InspectEntry {
  name: string
  /** One line, for the index. */
  summary: string
  detail(): string
}

/** One topic that an agent can inspect. It must have no side effects and expose no secret. */
export interface InspectProvider {
  id: string
  description: string
  entries(): InspectEntry[] | Promise<InspectEntry[]>
}

export interface CordisInspect {
  /** Pass the disposer to `ctx.effect`. */
  register(provider: InspectProvider): Disposer
  list(): InspectProvider[]
  /** A provider's index or, with a name, one entry in full. Rejects with `NOT_FOUND`. */
  query(provider: string, name?: string): Promise<string>
}

/** One immutable version of a plugin. */
export interface PluginVersion {
  name: string
  /** Counts from 1. */
  version: number
  description: string
  /** The body of a function that returns `{ inject?, apply(ctx) }`. */
  code: string
}

export interface DynamicPlugin {
  name: string
  versions: readonly PluginVersion[]
  running?: number
  /** What its latest runs logged or threw, oldest first. */
  output: readonly string[]
}

/** The plugins that one session has written. Methods that take a name throw `NOT_FOUND`. */
export interface DynamicCordisRunner {
  list(): DynamicPlugin[]
  /** The latest version, unless one is named. */
  get(name: string, version?: number): PluginVersion
  /** Checks the syntax and stores the next version, running none of it. Throws `PLUGIN_INVALID`. */
  define(source: Omit<PluginVersion, 'version'>): PluginVersion
  /**
   * Requests user approval, then replaces the running version, which is restored if the new one fails to start.
   * Rejects with `PLUGIN_DENIED` or `PLUGIN_FAILED`.
   */
  run(name: string, version: number | undefined, call: ApprovalCall): Promise<{ version: number; tools: string[] }>
  /** Keeps the code. Resolves to whether it was running. */
  stop(name: string): Promise<boolean>
  /** Stops the plugin and deletes every version. */
  undefine(name: string): Promise<void>
}

/** The tool call for which approval is requested. */
export type ApprovalCall = Pick<ToolExecution, 'name' | 'callId' | 'signal'>

declare module 'cordis' {
  interface Context {
    /** @core */
    cordisInspect: CordisInspect
    /** @core */
    dynamicCordisRunner: DynamicCordisRunner
  }
  interface Events {
    /** Bail. True if the session runs a dynamic plugin, which unloading its agent would stop. */
    'extension/in-use'(sessionId: string): true | undefined
  }
}

declare module '@dsh/session' {
  interface SessionEventMap {
    'extension/defined': PluginVersion
    'extension/started': { name: string; version: number }
    'extension/stopped': { name: string }
    'extension/undefined': { name: string }
  }
}
