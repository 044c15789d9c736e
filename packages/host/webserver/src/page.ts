import { readFile } from 'node:fs/promises'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { getErrorCode } from '@dsh/util'
import type { Context } from 'cordis'
import { Asset } from './asset.ts'
import { createErrorReply, isUnder, parseRequestUrl, acceptsHtml } from './request-guard.ts'
import { type IndexItem, injectItems, createContentSecurityPolicy } from './injection.ts'
import { sendReply, createNotFoundReply } from './server.ts'

export const name = 'web-page'
export const inject = ['webServer']

/** The built page is next to the built dsh, so the relative path differs when running from source. */
const BUILD_DIRECTORY = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../../../../apps/cli/dist/web' : 'web', import.meta.url),
)

export function apply(ctx: Context): void {
  const assets = new Map<string, Asset>()

  async function serveAsset(request: IncomingMessage, response: ServerResponse, file: string): Promise<void> {
    if (!assets.has(file)) {
      const content = await readBuiltFile(join('assets', file))
      if (!content) return sendReply(response, createNotFoundReply('/assets'))
      assets.set(file, new Asset(file, content))
    }
    await assets.get(file)!.send(request, response)
  }

  async function servePage(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const template = await readBuiltFile('index.html')
    if (!template)
      return sendReply(response, createErrorReply('/', 503, 'not-built', 'The page is not built. Run "npm run build".'))
    const items: IndexItem[] = []
    // A failing listener must not prevent serving the page.
    await ctx.parallel('webserver/index-inject', items).catch((error: unknown) => ctx.logger.warn(error))
    const body = ctx.webServer.applyTaps(injectItems(template.toString(), items))
    const policy = createContentSecurityPolicy(body, request.headers.host!)
    sendReply(response, {
      status: 200,
      headers: { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': policy },
      body,
    })
  }

  ctx.webServer.register({
    kind: 'prefix',
    path: '/',
    handler(request, response) {
      const path = parseRequestUrl(request).pathname
      const file = /^\/assets\/(\w[\w.-]{0,200})$/.exec(path)?.[1]
      if (file) return serveAsset(request, response, file)
      if (path === '/' || (acceptsHtml(request) && !isUnder(path, '/api'))) return servePage(request, response)
      return sendReply(response, createNotFoundReply(path))
    },
  })
}

function readBuiltFile(path: string): Promise<Buffer | undefined> {
  return readFile(join(BUILD_DIRECTORY, path)).catch((error: unknown) => {
    if (getErrorCode(error) !== 'ENOENT') throw error
    return undefined
  })
}
