import { ConfigError } from '@dsh/boot'
import { createUserMessage, createTextBlock, getProviderVariable, type ProviderInfo } from '@dsh/llm'
import { createConfigRedactor, type CredentialState, type SettingsOp } from '@dsh/settings'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import { CodedError, getErrorCode } from '@dsh/util'
import type { Context } from 'cordis'
import type {} from './events.ts'
import {
  createConflictError,
  mergeEdits,
  toProviderServer,
  type ProviderServer,
  type StoredProvider,
} from './providers-edit.ts'

export interface ProviderKey extends CredentialState {
  /** The name of the key's variable. Redacted if it looks like a key instead of a name. */
  ref: string
  required: boolean
}

export interface ProviderEntry {
  id: string
  name: string
  /** A well-known provider, one that the user added, or one that a plugin's row configures. */
  kind: 'known' | 'custom' | 'plugin'
  key?: ProviderKey
  server: ProviderServer
  models: { id: string; name: string; efforts: string[] }[]
}

export interface DefaultModel {
  provider: string
  model: string
  effort?: string
}

export type ProviderTest = { ok: true } | { ok: false; code: string; message: string }

const DEFAULT_MODEL = 'agent-default-model'
/** A local server may have to load its model first. */
const TEST_TIMEOUT_MS = 90_000

/** Manages providers, their keys and the default model. Keys are write-only. */
export default class ProvidersApi extends TypertRemoteService {
  static readonly inject = ['agentDefaultModel', 'apiEvents', 'credentials', 'llm', 'settings']
  /** The latest key test, keyed by variable name. */
  private readonly keyTests = new Map<string, Promise<unknown>>()

  constructor(ctx: Context) {
    super(ctx, 'providersApi', { namespace: 'providers' })
    const publishChange = (): void => ctx.apiEvents.publish({ type: 'changed', topic: 'settings' })
    ctx.on('credentials/reference-updated', publishChange)
    ctx.on('llm/adapters-updated', publishChange)
    ctx.on('settings/updated', (ns) => ns === DEFAULT_MODEL && publishChange())
  }

  @Remote
  async list(): Promise<{ providers: ProviderEntry[]; chosen: DefaultModel }> {
    const { llm, agentDefaultModel, settings } = this.ctx
    await settings.refresh()
    const { redact } = await createConfigRedactor(this.ctx)
    const { provider, model, reasoningEffort: effort } = agentDefaultModel.currentSelection()
    const providers = await Promise.all(llm.listProviders().map((info) => this.describeProvider(info, redact)))
    return { providers, chosen: { provider, model, effort } }
  }

  @Remote
  async setKey(provider: string, key: string): Promise<void> {
    await this.ctx.credentials.set(this.requireKeyRef(provider), key)
  }

  @Remote
  async removeKey(provider: string): Promise<void> {
    await this.ctx.credentials.unset(this.requireKeyRef(provider))
  }

  /** Sends one small request. `key` stays stored only if the request succeeds. */
  @Remote
  async test(provider: string, model: string, key?: string, signal?: AbortSignal): Promise<ProviderTest> {
    if (!key) return this.sendTestRequest(provider, model, signal)
    const ref = this.requireKeyRef(provider)
    // Serialise the tests, or the second would restore the first one's temporary key.
    const keyTest = Promise.allSettled([this.keyTests.get(ref)]).then(() =>
      this.testWithKey(ref, key, () => this.sendTestRequest(provider, model, signal)),
    )
    this.keyTests.set(ref, keyTest)
    return keyTest
  }

  @Remote
  async setDefault(chosen: DefaultModel): Promise<void> {
    const { provider, model, effort } = chosen
    await this.ctx.llm.resolveModelInfo(provider, model)
    await this.writeSettings(DEFAULT_MODEL, toSettingsOps([], { provider, model, reasoningEffort: effort }))
  }

  /**
   * Adds or changes a provider. Only what differs from `seen`, the form's initial values, is written.
   * Throws `KEY_WOULD_MOVE` if a key would go to a new address without `sendKey`.
   */
  @Remote
  async save(id: string, server: ProviderServer, sendKey: boolean, seen?: ProviderServer): Promise<void> {
    if (!/^[a-z]/.test(id)) throw new CodedError('INVALID_SETTINGS', 'An id starts with a lower-case letter.')
    const { credentials, llm, settings } = this.ctx
    const { redact } = await createConfigRedactor(this.ctx)
    const before = seen ?? toProviderServer(this.getStoredProvider(id), redact)
    await settings.refresh()
    const stored = this.getStoredProvider(id)
    const fields = mergeEdits(before, server, stored, redact)
    if (!stored.baseURL && this.getKind(id) === 'plugin' && llm.listProviders().some((info) => info.id === id))
      throw new CodedError('INVALID_SETTINGS', `A plugin provides "${id}". Choose another id.`)
    if ('baseURL' in fields) {
      const ref = stored.apiKeyEnv ?? getProviderVariable(id, 'API_KEY')
      const [conflictingId] = this.listProvidersSharingKey(ref, id)
      if (conflictingId && !stored.baseURL && !stored.apiKeyEnv)
        throw new CodedError(
          'INVALID_SETTINGS',
          `"${id}" would share the key ${ref} with "${conflictingId}". Choose another id.`,
        )
      if (!sendKey && (await credentials.describe(ref)).configured)
        throw new CodedError(
          'KEY_WOULD_MOVE',
          `The key in ${ref} would be sent to the new address. Allow that, or remove it.`,
        )
    }
    if (Object.keys(fields).length) await this.writeSettings('providers', toSettingsOps([id], fields))
  }

  /** Also deletes the stored key, so that a later provider with the same `id` does not inherit it. */
  @Remote
  async remove(id: string): Promise<void> {
    const { agentDefaultModel, credentials, settings } = this.ctx
    await settings.refresh()
    if (agentDefaultModel.currentSelection().provider === id)
      throw new CodedError('PROVIDER_IN_USE', 'It serves the default model. Choose another default first.')
    if (this.getKind(id) !== 'custom') throw new CodedError('NOT_REMOVABLE', `"${id}" is not a server that you added.`)
    const ref = getProviderVariable(id, 'API_KEY')
    // A key named by `apiKeyEnv` may be shared with another provider.
    const isExclusiveKey = !this.getStoredProvider(id).apiKeyEnv && !this.listProvidersSharingKey(ref, id).length
    await this.writeSettings('providers', [{ op: 'unset', path: [id] }])
    if (isExclusiveKey && (await credentials.list()).includes(ref)) await credentials.unset(ref)
  }

  private async testWithKey(ref: string, key: string, runTest: () => Promise<ProviderTest>): Promise<ProviderTest> {
    const { credentials } = this.ctx
    const before = await credentials.resolve(ref)
    await credentials.set(ref, key)
    let result: ProviderTest | undefined
    try {
      return (result = await runTest())
    } finally {
      if (!result?.ok) await (before?.source === 'file' ? credentials.set(ref, before.value) : credentials.unset(ref))
    }
  }

  private async sendTestRequest(provider: string, model: string, callerSignal?: AbortSignal): Promise<ProviderTest> {
    const signal = AbortSignal.any([AbortSignal.timeout(TEST_TIMEOUT_MS), ...(callerSignal ? [callerSignal] : [])])
    const source = { kind: 'plugin', plugin: 'api' } as const
    const messages = [createUserMessage({ content: [createTextBlock('Say OK.')], source })]
    for await (const chunk of this.ctx.llm.stream({ provider, model, messages, maxTokens: 16, signal })) {
      if (chunk.type !== 'finish' || !('failure' in chunk.reason)) continue
      const { code, message } = chunk.reason.failure
      // A reasoning model may produce no text within `maxTokens`.
      if (code === 'EMPTY_RESPONSE') break
      if (signal.aborted) return { ok: false, code: 'TIMEOUT', message: `No reply in ${TEST_TIMEOUT_MS / 1000} s.` }
      return { ok: false, code, message: (await createConfigRedactor(this.ctx)).redact(message) }
    }
    return { ok: true }
  }

  private async describeProvider(info: ProviderInfo, redact: (text: string) => string): Promise<ProviderEntry> {
    const { id, keyRef } = info
    const { llm, credentials } = this.ctx
    const ref = this.getKeyRef(id)
    // A failure of `listModels` in one provider must not fail the entire list.
    const modelInfos = await llm.listModels(id).catch(() => [])
    return {
      id,
      name: info.name,
      kind: this.getKind(id),
      key:
        ref === undefined
          ? undefined
          : { ref: redact(ref), required: keyRef !== undefined, ...(await credentials.describe(ref)) },
      server: toProviderServer(this.getStoredProvider(id), redact),
      models: modelInfos.map((model) => ({
        id: model.id,
        name: model.name,
        efforts: model.reasoning?.efforts.map((effort) => effort.id) ?? [],
      })),
    }
  }

  private getKind(id: string): ProviderEntry['kind'] {
    const entry = this.ctx.llm.listConfigurableProviders().find(({ provider }) => provider === id)
    if (entry?.settingsNs === 'providers' && !entry.declared) return 'known'
    return this.getStoredProvider(id).baseURL ? 'custom' : 'plugin'
  }

  private getKeyRef(id: string): string | undefined {
    const { keyRef } = this.ctx.llm.listProviders().find((info) => info.id === id) ?? {}
    return keyRef ?? (this.getKind(id) === 'plugin' ? undefined : getProviderVariable(id, 'API_KEY'))
  }

  private requireKeyRef(id: string): string {
    const ref = this.getKeyRef(id)
    if (ref === undefined) throw new CodedError('NO_KEY', `There is no provider "${id}" that takes a key.`)
    return ref
  }

  private getStoredProvider(id: string): StoredProvider {
    const providers = (this.ctx.settings.get('providers') ?? {}) as Record<string, StoredProvider>
    return Object.hasOwn(providers, id) ? providers[id]! : {}
  }

  private listProvidersSharingKey(ref: string, id: string): string[] {
    const ids = this.ctx.llm.listProviders().map((info) => info.id)
    return ids.filter((other) => other !== id && this.getKeyRef(other) === ref)
  }

  /** Throws `SETTINGS_CONFLICT` if the section `ns` changed in the file since it was last read. */
  private async writeSettings(ns: string, ops: SettingsOp[]): Promise<void> {
    const { settings } = this.ctx
    const { revision } = settings.describe().find((described) => described.ns === ns) ?? {}
    await settings.mutate(ns, ops, revision).catch((error: unknown) => {
      if (getErrorCode(error) === 'SETTINGS_CONFLICT') throw createConflictError()
      if (!(error instanceof ConfigError)) throw error
      const isInSection = ({ message }: { message: string }): boolean => message.startsWith(ns)
      const messages = error.diagnostics.map(
        (diagnostic) => (isInSection(diagnostic) ? '' : `${diagnostic.location}: `) + diagnostic.message,
      )
      throw new CodedError('INVALID_SETTINGS', messages.join('\n'))
    })
  }
}

function toSettingsOps(parent: string[], fields: Record<string, unknown>): SettingsOp[] {
  return Object.entries(fields).map(([name, value]) =>
    value ? { op: 'set', path: [...parent, name], value } : { op: 'unset', path: [...parent, name] },
  )
}
