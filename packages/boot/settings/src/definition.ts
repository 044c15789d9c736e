import type { StandardSchema } from '@dsh/boot'
import { CodedError, type Disposer } from '@dsh/util'
import type {} from 'cordis'

export type Section = Record<string, unknown>

export type SettingsOp = { op: 'set'; path: string[]; value: unknown } | { op: 'unset'; path: string[] }

export interface SettingsOptions<T> {
  /** Overrides the schema's defaults and is overridden by the user's values, such as a row's config. */
  base?: object
  applies?: 'live' | 'restart'
  /** Runs after schema validation. Throws if `value` is invalid. */
  validate?: (value: T) => void
}

/** One namespace, for the plugin that registered it. */
export interface SettingsScope<T> {
  get(): T
  watch(listener: (next: T, previous: T) => void): Disposer
  update(patch: Section): Promise<void>
  replace(section: Section): Promise<void>
}

export interface SettingsDescription {
  ns: string
  schema: StandardSchema
  value: unknown
  /** Increments when the user's section changes. Pass it to a write for optimistic concurrency control. */
  revision: number
  base?: object
  user?: Section
  applies: 'live' | 'restart'
  /** With `redactSecrets`: the omitted fields, and whether each has a value. */
  secrets?: { path: string[]; set: boolean }[]
}

/**
 * The user's settings, by namespace. A value merges the schema defaults, `base` and the user section, in order.
 * Objects merge deeply and arrays are replaced. A write that violates the schema is rejected and stores nothing.
 */
export interface Settings {
  /** Throws if the stored section is invalid. The registration ends with the plugin. */
  register<T>(ns: string, schema: StandardSchema<T>, options?: SettingsOptions<T>): SettingsScope<T>
  get(ns: string): unknown
  /** A secret is a schemastery field with `.role('secret')`. */
  describe(options?: { redactSecrets?: boolean }): SettingsDescription[]
  /** Reloads external edits. If they are invalid, logs a warning and keeps the last valid values. */
  refresh(): Promise<void>
  update(ns: string, patch: Section, revision?: number): Promise<void>
  replace(ns: string, section: Section, revision?: number): Promise<void>
  mutate(ns: string, ops: readonly SettingsOp[], revision?: number): Promise<void>
  /** Calls `refresh` whenever the store changes, until the calling plugin unloads. */
  watchStore?(): Disposer
}

export class SettingsConflictError extends CodedError<'SETTINGS_CONFLICT'> {
  readonly expected: number
  readonly actual: number

  constructor(ns: string, expected: number, actual: number) {
    super('SETTINGS_CONFLICT', `The settings "${ns}" have changed since they were read. Read them again.`)
    this.expected = expected
    this.actual = actual
  }
}

declare module 'cordis' {
  interface Context {
    settings: Settings
  }
  interface Events {
    /** A namespace's value changed: by a write of this process, or (`provider`) in the file. */
    'settings/updated'(ns: string, next: unknown, previous: unknown, cause: 'update' | 'provider'): void
    /** The user's section changed, though the value may be the same. */
    'settings/document-updated'(ns: string, revision: number): void
    /** The store was reloaded, so a registration that was rejected may now succeed. */
    'settings/reloaded'(): void
  }
}
