import { ConfigError } from '@dsh/boot'
import { createConfigRedactor, toFormSchema, type JsonSchema, SECRET_MASK } from '@dsh/settings'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import { CodedError, getErrorCode, getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import type {} from './events.ts'
import type { Json } from './index.ts'

export interface SettingsEntry {
  ns: string
  schema: JsonSchema
  value: Json
  base: Json
  /** The values that the user has set. */
  user: Json
  revision: number
  applies: 'live' | 'restart'
}

export type SettingsChange = { op: 'set'; path: string[]; value: Json } | { op: 'unset'; path: string[] }

export interface SettingsDiagnostic {
  /** The field's keys joined by dots, or empty for the entire section. */
  path: string
  message: string
}

/** The user's settings, with secrets redacted. */
export default class SettingsApi extends TypertRemoteService {
  static readonly inject = ['apiEvents', 'credentials', 'settings']

  constructor(ctx: Context) {
    super(ctx, 'settingsApi', { namespace: 'settings' })
    ctx.on('settings/updated', () => this.publishChange())
  }

  @Remote
  async list(): Promise<SettingsEntry[]> {
    await this.ctx.settings.refresh()
    const redactor = await createConfigRedactor(this.ctx)
    return this.ctx.settings.describe().map(({ ns, revision, applies, ...described }) => {
      const schema = toFormSchema(described.schema)
      const redactValue = (value: unknown): Json => redactor.redactConfig(value, schema)
      const { value, base, user } = described
      return {
        ns,
        schema,
        value: redactValue(value),
        base: redactValue(base),
        user: redactValue(user),
        revision,
        applies,
      }
    })
  }

  /** Stores `changes` atomically, or resolves to validation errors. A stale `revision` throws `SETTINGS_CONFLICT`. */
  @Remote
  async mutate(ns: string, changes: SettingsChange[], revision?: number): Promise<SettingsDiagnostic[]> {
    if (ns === 'providers')
      throw new CodedError('GUARDED_SETTINGS', 'Change providers with providers/save, which guards their keys.')
    const maskedChanges = changes.filter((change) => JSON.stringify(change).includes(SECRET_MASK))
    const message = 'This would overwrite a hidden secret. Type the secret in full, or edit settings.yaml.'
    if (maskedChanges.length) return maskedChanges.map(({ path }) => ({ path: path.join('.'), message }))
    try {
      await this.ctx.settings.mutate(ns, changes, revision)
      return []
    } catch (error) {
      const { redact } = await createConfigRedactor(this.ctx)
      // A plugin's validation error may quote any field.
      if (!(error instanceof ConfigError))
        throw new CodedError(getErrorCode(error) ?? 'INVALID_SETTINGS', redact(getErrorMessage(error)))
      return error.diagnostics.map(({ location, message: diagnosticMessage }) => {
        const [, path, cause] = new RegExp(`^${ns}\\b\\.?(.*?): (.*)`, 's').exec(diagnosticMessage) ?? []
        return { path: path ?? '', message: redact(cause ?? `${location}: ${diagnosticMessage}`) }
      })
    } finally {
      // `revision` can increase without a value change, and a conflict means that the page's copy is stale.
      this.publishChange()
    }
  }

  private publishChange(): void {
    this.ctx.apiEvents.publish({ type: 'changed', topic: 'settings' })
  }
}
