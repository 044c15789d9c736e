import { hash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { resolveExport, type InstalledPackage } from '@dsh/boot'
import { computeShortHash } from '@dsh/files'
import { type Disposer, getErrorMessage } from '@dsh/util'
import { type Context, Service } from 'cordis'
import { Asset } from './asset.ts'
import { parseRequestUrl } from './request-guard.ts'
import type {} from './injection.ts'
import { sendReply, createNotFoundReply } from './server.ts'

declare module 'cordis' {
  interface Context {
    clientModules: ClientModules
  }
}

/** A client plugin that the page should start. One with no `url` is in the page's own bundle, or has an `error`. */
interface BootEntry {
  id: string
  url?: string
  rev?: string
  error?: string
}

const ACTIVE = 2

/** Lists the client plugins of the active rows in `window.__DSH_BOOT__`, and serves them. */
export default class ClientModules extends Service {
  static inject = ['loader', 'webServer']

  private readonly features = new Set<BootEntry>()
  private readonly scripts = new Map<string, { rev: string; asset: Asset }>()

  constructor(ctx: Context) {
    super(ctx, 'clientModules')
    ctx.on('webserver/index-inject', async (items) => {
      const entries = [...this.features, ...(await this.listInstalledPlugins())]
      items.push({
        kind: 'global',
        name: '__DSH_BOOT__',
        value: { rev: computeShortHash(JSON.stringify(entries)), entries },
      })
    })
    ctx.webServer.register({
      kind: 'prefix',
      path: '/plugins',
      handler: async (request, response) => {
        const { pathname, searchParams } = parseRequestUrl(request)
        const id = /^\/plugins\/(.+)\/client\.js$/.exec(pathname)?.[1]
        const entry = (await this.listInstalledPlugins(id ?? '')).find(({ url }) => url)
        // The response is cached as immutable, so it must match the requested `rev`.
        if (!entry || (searchParams.get('rev') ?? entry.rev) !== entry.rev)
          return sendReply(response, createNotFoundReply(pathname))
        await this.scripts.get(entry.id)!.asset.send(request, response)
      },
    })
  }

  /** Enables a client plugin from the page's bundle until the calling plugin is disposed. */
  enable(id: string): Disposer {
    const entry = { id }
    return this.ctx.effect(() => {
      this.features.add(entry)
      return () => void this.features.delete(entry)
    })
  }

  /** Rereads the files for each page load, so that a reload uses a rebuilt client plugin. */
  private async listInstalledPlugins(packageName?: string): Promise<BootEntry[]> {
    const { loader } = this.ctx
    const running = loader.rows.filter(({ fiber }) => fiber?.state === ACTIVE)
    const packages = new Map<string, InstalledPackage>()
    for (const installed of await Promise.all(running.map(({ row }) => loader.findPackage(row)))) {
      if (installed?.manifest.dsh?.client && (packageName ?? installed.name) === installed.name)
        packages.set(installed.name, installed)
    }
    return Promise.all([...packages.values()].map((installed) => this.readBootEntry(installed)))
  }

  private async readBootEntry(installed: InstalledPackage): Promise<BootEntry> {
    const id = installed.name
    const target = resolveExport(installed, 'client')
    if (!target) return { id, error: 'its package.json declares dsh.client, but does not export "./client"' }
    try {
      const content = await readFile(join(installed.dir, target))
      const rev = hash('sha256', content).slice(0, 12)
      if (this.scripts.get(id)?.rev !== rev) this.scripts.set(id, { rev, asset: new Asset('client.js', content) })
      return { id, rev, url: `/plugins/${id}/client.js?rev=${rev}` }
    } catch (error) {
      return { id, error: getErrorMessage(error) }
    }
  }
}
