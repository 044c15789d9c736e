import type { LoaderEntry, Row } from '@dsh/boot'
import type {} from '@dsh/hmr'
import { type ConfigRedactor, getConfigSchema, createConfigRedactor } from '@dsh/settings'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import { errorChain } from '@dsh/util'
import type { Context } from 'cordis'
import type {} from './events.ts'
import type { Json } from './index.ts'

export type PluginState = 'waiting' | 'loading' | 'active' | 'failed' | 'disabled' | 'unloaded'

export interface PluginEntry {
  id: string
  module: string
  state: PluginState
  /** The injected services that are missing. */
  waitsFor: string[]
  error?: string
  /** The unevaluated config, with secrets redacted. An expression is `{'!!js': source}`. */
  config: Json
  /** The layer that inserted it, then those that patched it. */
  layers: string[]
  /** The file, and the line if known, that last set `config`. */
  configuredAt?: string
  disabledAt?: string
}

/** Indexed by Cordis's `fiber.state`. */
const STATES: PluginState[] = ['waiting', 'loading', 'active', 'failed']

/** Lists the rows of the running plugin tree. */
export default class PluginsApi extends TypertRemoteService {
  static readonly inject = ['apiEvents', 'credentials', 'loader']

  constructor(ctx: Context) {
    super(ctx, 'pluginsApi', { namespace: 'plugins' })
    const { apiEvents, loader } = ctx
    const publishChange = () => apiEvents.publish({ type: 'changed', topic: 'plugins' })
    // Ignore the plugins that sessions start, which are not rows.
    ctx.on(
      'internal/status',
      (fiber) => loader.rows.some((loaderEntry) => loaderEntry.fiber === fiber) && publishChange(),
      {
        global: true,
      },
    )
    ctx.on('hmr/change', publishChange)
  }

  @Remote
  async list(): Promise<PluginEntry[]> {
    const redactor = await createConfigRedactor(this.ctx)
    return this.ctx.loader.rows.map((loaderEntry) => toPluginEntry(loaderEntry, redactor))
  }

  /** Why the latest file changes have not been applied to the tree, or null if they have. */
  @Remote
  async lag(): Promise<{ kind: 'failed' | 'untrusted' | 'waiting'; text: string } | null> {
    const lag = this.ctx.get('hmr')?.lag
    return lag ? { kind: lag.kind, text: (await createConfigRedactor(this.ctx)).redact(lag.text) } : null
  }
}

function toPluginEntry(loaderEntry: LoaderEntry, redactor: ConfigRedactor): PluginEntry {
  const { id, row, fiber, error, disabledAt } = loaderEntry
  const inactiveState = error ? 'failed' : disabledAt ? 'disabled' : 'unloaded'
  const state = (fiber && STATES[fiber.state]) ?? inactiveState
  const injectedServices = state === 'waiting' ? Object.keys(fiber!.inject) : []
  return {
    id,
    module: row.fields.name ?? '',
    state,
    waitsFor: injectedServices.filter((service) => fiber!.ctx.get(service) === undefined),
    error: state === 'failed' && error ? redactor.redact(errorChain(error)) : undefined,
    config: redactor.redactConfig(row.fields.config, getConfigSchema(loaderEntry)),
    layers: row.layers,
    configuredAt: row.fieldLocations.config && formatLocation(row.fieldLocations.config),
    disabledAt: disabledAt && formatLocation(disabledAt),
  }
}

function formatLocation({ source, path }: Row['location']): string {
  const line = source.lines?.[path.join('/')]
  return line ? `${source.file}:${line}` : source.file
}
