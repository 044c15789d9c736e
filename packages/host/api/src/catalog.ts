import type { ProviderInfo } from '@dsh/llm'
import type {} from '@dsh/presets'
import type {} from '@dsh/settings'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import type { Context } from 'cordis'

export interface CatalogProvider {
  id: string
  name: string
  /** Whether its API key is configured or not required. */
  isReady: boolean
  models: { id: string; name: string; efforts: string[] }[]
}

export interface CatalogPreset {
  id: string
  name: string
  description?: string
  /** The error message, if the preset is invalid. */
  problem?: string
}

/** Lists the providers and presets for the composer's pickers. */
export default class CatalogApi extends TypertRemoteService {
  static readonly inject = ['agentPresets', 'credentials', 'llm']

  constructor(ctx: Context) {
    super(ctx, 'catalogApi', { namespace: 'catalog' })
  }

  @Remote
  async providers(): Promise<CatalogProvider[]> {
    return Promise.all(this.ctx.llm.listProviders().map((info) => this.describeProvider(info)))
  }

  @Remote
  async presets(): Promise<CatalogPreset[]> {
    const presets = await this.ctx.agentPresets.list()
    return presets.map(({ id, name, description, problem }) => ({ id, name, description, problem }))
  }

  private async describeProvider({ id, name, keyRef }: ProviderInfo): Promise<CatalogProvider> {
    const { credentials, llm } = this.ctx
    // A failure of `listModels` in one provider must not fail the entire list.
    const models = await llm.listModels(id).catch(() => [])
    return {
      id,
      name,
      isReady: keyRef === undefined || (await credentials.describe(keyRef)).configured,
      models: models.map((model) => ({
        id: model.id,
        name: model.name,
        efforts: model.reasoning?.efforts.map((effort) => effort.id) ?? [],
      })),
    }
  }
}
