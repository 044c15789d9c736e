import type { Address, Connections, ModelSpec } from '@dsh/llm'
import { discoverModel } from './discovery.ts'
import { ServerClient } from './server-client.ts'

/** Short, because a user who is told to raise the window restarts the server, not dsh. */
const CACHE_MS = 5000

/** The models of a self-hosted server, as the server itself describes them. */
export class LocalServer {
  private readonly cache = new Map<string, { model: Promise<ModelSpec>; expiresAt: number }>()

  constructor(
    private readonly providerId: string,
    private readonly connections: Connections,
    private readonly resolveAddress: () => Promise<Address>,
  ) {}

  async listModelIds(): Promise<string[]> {
    const entries = (await (await this.createClient())?.listModels()) ?? []
    return entries.flatMap(({ id }) => (typeof id === 'string' ? id : []))
  }

  describeModel(configured: ModelSpec): Promise<ModelSpec> {
    const cached = this.cache.get(configured.id)
    if (cached && cached.expiresAt > Date.now()) return cached.model
    const model = this.queryModel(configured, cached?.model)
    this.cache.set(configured.id, { model, expiresAt: Date.now() + CACHE_MS })
    return model
  }

  private async queryModel(configured: ModelSpec, previous: Promise<ModelSpec> | undefined): Promise<ModelSpec> {
    const client = await this.createClient()
    const model = client ? await discoverModel(client, this.providerId, configured) : configured
    // A busy server's timeout must not switch a session to a protocol that truncates.
    return model === configured && previous ? previous : model
  }

  /** The model request reports an invalid address or a missing key. */
  private async createClient(): Promise<ServerClient | undefined> {
    const address = await this.resolveAddress().catch(() => undefined)
    return address && new ServerClient(this.connections, address)
  }
}
