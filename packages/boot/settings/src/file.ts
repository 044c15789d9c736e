import { unwatchFile, watchFile } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { checkValue, ConfigError, suggestName, type StandardSchema } from '@dsh/boot'
import { withLock } from '@dsh/files'
import { getErrorMessage, dedupeMessages, freezeJson, type Disposer } from '@dsh/util'
import { type Context, type Events, Service } from 'cordis'
import * as z from 'zod'
import {
  SettingsConflictError,
  type Section,
  type Settings,
  type SettingsDescription,
  type SettingsOp,
  type SettingsOptions,
  type SettingsScope,
} from './definition.ts'
import { editMapping, readMapping, type Mapping } from './document.ts'
import { omitSecrets } from './redaction/secret-fields.ts'
import { applyOp, mergeDeep, createPatchOps } from './section.ts'

const Config = z.strictObject({ file: z.string().min(1) })

const POLL_MS = 500
/** Debounce delay, because an editor may truncate the file before it writes the new content. */
const DEBOUNCE_MS = 100

type Namespace = SettingsDescription & Pick<SettingsOptions<unknown>, 'validate'>

/** Stores settings in one YAML file, which users may also edit. */
export default class FileSettings extends Service implements Settings {
  static readonly Config = Config

  private readonly namespaces = new Map<string, Namespace>()
  /** Each page load rereads the file, which would repeat the same warning. */
  private readonly warnOnce = dedupeMessages((message) => this.ctx.logger.warn('%s', message))
  private stored: Mapping

  constructor(ctx: Context, { file }: z.output<typeof Config>) {
    super(ctx, 'settings')
    this.stored = { file, value: {} }
  }

  async [Service.init](): Promise<void> {
    this.stored = await readMapping(this.stored.file)
  }

  register<T>(ns: string, schema: StandardSchema<T>, options: SettingsOptions<T> = {}): SettingsScope<T> {
    const { ctx, namespaces } = this
    if (!/^[a-z][a-z0-9-]*$/.test(ns)) throw new TypeError(`The settings namespace "${ns}" must be in kebab-case.`)
    if (namespaces.has(ns)) throw new Error(`The settings namespace "${ns}" is already registered.`)
    this.checkIndentation(ns)
    const user = this.getSection(ns)
    const namespace = { applies: 'live', ...options, ns, schema, user, revision: 0, value: undefined } as Namespace
    namespace.value = this.resolveValue(namespace, user)
    if (!user) this.warnIfMisspelled(ns)
    ctx.effect(() => {
      namespaces.set(ns, namespace)
      return () => namespaces.delete(ns)
    })
    return {
      get: () => namespace.value as T,
      watch: (listener) =>
        ctx.on('settings/updated', (name, next, previous) => name === ns && listener(next as T, previous as T)),
      update: (patch) => this.update(ns, patch),
      replace: (section) => this.replace(ns, section),
    }
  }

  get(ns: string): unknown {
    return this.namespaces.get(ns)?.value
  }

  describe({ redactSecrets = false } = {}): SettingsDescription[] {
    const descriptions = [...this.namespaces.values()].map(({ validate, ...description }) => description)
    return redactSecrets ? descriptions.map(omitSecrets) : descriptions
  }

  async refresh(): Promise<void> {
    await this.reload('provider').catch((error: unknown) => this.warnOnce(getErrorMessage(error)))
  }

  update(ns: string, patch: Section, revision?: number): Promise<void> {
    return this.write(ns, (section) => createPatchOps(patch, section), revision)
  }

  replace(ns: string, section: Section, revision?: number): Promise<void> {
    return this.mutate(ns, [{ op: 'set', path: [], value: section }], revision)
  }

  mutate(ns: string, ops: readonly SettingsOp[], revision?: number): Promise<void> {
    return this.write(ns, () => ops, revision)
  }

  // Polling detects a file that is created later, replaced by an editor or accessed through a symlink.
  watchStore(): Disposer {
    const { file } = this.stored
    return this.ctx.effect(() => {
      // The initial refresh loads changes that were saved before polling started.
      const debounceTimer = setTimeout(() => void this.refresh(), DEBOUNCE_MS).unref()
      const onChange = (): void => void debounceTimer.refresh()
      watchFile(file, { interval: POLL_MS, persistent: false }, onChange)
      return () => {
        unwatchFile(file, onChange)
        clearTimeout(debounceTimer)
      }
    })
  }

  private async write(
    ns: string,
    createOps: (section: unknown) => readonly SettingsOp[],
    revision?: number,
  ): Promise<void> {
    const namespace = this.namespaces.get(ns)
    if (!namespace) throw new Error(`There is no settings namespace "${ns}".`)
    const { file } = this.stored
    await withLock(file, async () => {
      await this.reload('provider')
      if (revision !== undefined && revision !== namespace.revision)
        throw new SettingsConflictError(ns, revision, namespace.revision)
      const ops = freezeJson(createOps(this.getSection(ns)))
      this.resolveValue(
        namespace,
        ops.reduce((section: unknown, op) => applyOp(section, op), this.getSection(ns)),
      )
      await editMapping(
        file,
        ops.map((op) => ({ ...op, path: [ns, ...op.path] })),
      )
      await this.reload('update')
    })
  }

  /** A section that became invalid keeps its last valid value. */
  private async reload(cause: 'update' | 'provider'): Promise<void> {
    this.stored = await readMapping(this.stored.file)
    for (const namespace of this.namespaces.values()) {
      const { ns, value: previous } = namespace
      const user = this.getSection(ns)
      if (!user) this.warnIfMisspelled(ns)
      if (isDeepStrictEqual(user, namespace.user)) continue
      try {
        Object.assign(namespace, { value: this.resolveValue(namespace, user), user, revision: namespace.revision + 1 })
        this.emitEvent('settings/document-updated', ns, namespace.revision)
        if (!isDeepStrictEqual(previous, namespace.value))
          this.emitEvent('settings/updated', ns, namespace.value, previous, cause)
      } catch (error) {
        this.warnOnce(getErrorMessage(error))
      }
    }
    this.emitEvent('settings/reloaded')
  }

  /** A failing listener does not affect the other listeners. */
  private emitEvent<K extends keyof Events & `settings/${string}`>(name: K, ...args: Parameters<Events[K]>): void {
    const { ctx } = this
    ctx.parallel(name, ...args).catch((error: unknown) => ctx.logger.error(error))
  }

  private resolveValue({ ns, schema, base, validate }: Namespace, user: unknown): unknown {
    const value = checkValue(schema, mergeDeep(base ?? {}, user), { source: this.stored, path: [ns] }, { name: ns })
    validate?.(value)
    return value
  }

  private getSection(ns: string): Section | undefined {
    const { value } = this.stored
    return Object.hasOwn(value, ns) ? ((value[ns] as Section | null) ?? undefined) : undefined
  }

  /** Unindented entries leave the section `ns` empty, and would be silently ignored. */
  private checkIndentation(ns: string): void {
    const { file, value, lines } = this.stored
    const names = Object.keys(value)
    const next = names[names.indexOf(ns) + 1]
    if (value[ns] !== null || next === undefined || typeof value[next] === 'object') return
    throw new ConfigError({ location: `${file}:${lines?.[next]}`, message: `"${next}" must be indented under "${ns}"` })
  }

  // An unknown section may belong to another profile's plugin, so warn only if its name is similar to `ns`.
  private warnIfMisspelled(ns: string): void {
    const { file, value, lines } = this.stored
    const misspelledName = Object.keys(value).find(
      (name) => name !== ns && !this.namespaces.has(name) && suggestName(name, [ns]),
    )
    if (misspelledName)
      this.warnOnce(`${file}:${lines?.[misspelledName]}: nothing reads "${misspelledName}". Did you mean "${ns}"?`)
  }
}
