import { json as readJson } from 'node:stream/consumers'
import type { Address, Connections } from '@dsh/llm'
import { isRecord } from '@dsh/util'

const TIMEOUT_MS = 3000

export type JsonObject = Record<string, unknown>

/** Queries a self-hosted server's metadata. A failure yields `undefined`: the model request that follows reports the cause. */
export class ServerClient {
  constructor(
    private readonly connections: Connections,
    private readonly address: Address,
  ) {}

  /** The entries of the OpenAI-compatible model list. */
  async listModels(): Promise<JsonObject[] | undefined> {
    const basePath = this.address.baseURL.pathname.replace(/(\/chat\/completions)?\/*$/, '')
    const list = await this.fetchJson(`${basePath}/models`)
    return list && toRecords(list.data)
  }

  /** `path` is relative to the server's root, where the native APIs are. With `body`, the method is POST. */
  fetchNative(path: string, body?: object): Promise<JsonObject | undefined> {
    return this.fetchJson(getRootPath(this.address.baseURL) + path, body)
  }

  private async fetchJson(path: string, body?: object): Promise<JsonObject | undefined> {
    const { baseURL, key, headers } = this.address
    const url = new URL(baseURL.origin + path)
    const endpoint = { url, headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers } }
    const route = await this.connections.resolveRoute(url)
    const request = this.connections.send(route, endpoint, body && [Buffer.from(JSON.stringify(body))])
    const timer = setTimeout(() => request.abort(new Error(`${url.host} timed out`)), TIMEOUT_MS)
    try {
      const response = await request.response
      const value = await readJson(response)
      return response.statusCode === 200 && isRecord(value) ? value : undefined
    } catch {
      return undefined
    } finally {
      clearTimeout(timer)
    }
  }
}

export const getRootPath = ({ pathname }: URL): string => pathname.replace(/(\/v1(\/chat\/completions)?)?\/*$/, '')

export const toRecords = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isRecord) : [])
