import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import type { Duplex } from 'node:stream'
import { EXIT, ExitError } from '@dsh/boot'
import { CodedError, getErrorCode, type Disposer, getErrorMessage } from '@dsh/util'
import { type Context, Service } from 'cordis'
import * as z from 'zod'
import { createErrorReply, RequestGuard, isUnder, type Reply, parseRequestUrl } from './request-guard.ts'
import { formatUrlHost, isWildcard, listLanAddresses, parseHost, type WebRuntime } from './hosts.ts'
import { Secret } from './secret.ts'

declare module 'cordis' {
  interface Context {
    webServer: WebServer
    webRuntime: WebRuntime
  }
}

export interface Route {
  kind: 'exact' | 'prefix'
  path: string
  /** If it returns true for a path, this prefix route takes precedence over longer prefixes. */
  reservesPath?: (path: string) => boolean
  handler: (request: IncomingMessage, response: ServerResponse) => unknown
}

export interface UpgradeRoute {
  path: string
  handler: (request: IncomingMessage, socket: Duplex, head: Buffer) => unknown
}

export const DEFAULT_PORT = 3080

const Config = z
  .strictObject({
    host: z.string().min(1).default('127.0.0.1'),
    port: z.int().min(0).max(65_535).default(DEFAULT_PORT),
    trustedHosts: z.array(z.string().refine(parseHost, 'expected a host name, with an optional port')).default([]),
  })
  .prefault({})

const SAFE_HEADERS = new Map([
  ['content-security-policy', "frame-ancestors 'none'"],
  ['x-content-type-options', 'nosniff'],
  ['referrer-policy', 'same-origin'],
  ['cross-origin-resource-policy', 'same-origin'],
])

/** `ctx.webServer`. Every route requires authentication, and is unregistered with its plugin. */
export class WebServer extends Service {
  static inject = ['launch']
  static Config = Config

  readonly host: string
  port: number
  private readonly routes = { exact: new Map<string, Route>(), prefix: new Map<string, Route>() }
  private readonly upgrades = new Map<string, UpgradeRoute>()
  private readonly taps = new Set<{ tap: (html: string) => string }>()
  private readonly secret: Secret
  private readonly guard: RequestGuard
  private started: Promise<void> | undefined

  constructor(ctx: Context, { host, port, trustedHosts }: z.output<typeof Config>) {
    super(ctx, 'webServer')
    this.host = host
    this.port = port
    const runtime = { lanAddresses: listLanAddresses(host), trustedHosts }
    this.secret = new Secret(join(ctx.launch.home, '.web-secret'))
    this.guard = new RequestGuard(this.secret, runtime)
    ctx.provide('webRuntime', runtime)
  }

  async [Service.init](): Promise<void> {
    const server = createServer((request, response) => void this.serveRequest(request, response))
    server.on('upgrade', (request, socket, head) => void this.serveUpgrade(request, socket, head))
    // Node's connection tracking excludes upgraded sockets.
    const sockets = new Set<Duplex>()
    server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))))
    this.ctx.effect(() => async () => {
      const closed = new Promise((resolve) => server.close(resolve))
      for (const socket of sockets) socket.destroy()
      await closed
    })
    await once(server.listen(this.port, this.host), 'listening').catch((error: unknown) => {
      const message =
        getErrorCode(error) === 'EADDRINUSE'
          ? `port ${this.port} is in use. Stop the process that uses it, or choose another with --port.`
          : `cannot listen on ${this.host}, port ${this.port}: ${getErrorMessage(error)}`
      throw new ExitError(EXIT.usage, message)
    })
    this.port = (server.address() as AddressInfo).port
  }

  /** An exact route takes precedence, then the longest prefix that ends at a `/`. A handler error responds with 400. */
  register(route: Route): Disposer {
    if (!Object.hasOwn(this.routes, route.kind))
      throw new CodedError('ROUTE_INVALID', `The route "${route.path}" needs the kind "exact" or "prefix".`)
    return this.addRoute(this.routes[route.kind], route)
  }

  registerUpgrade(route: UpgradeRoute): Disposer {
    return this.addRoute(this.upgrades, route)
  }

  /** Rewrites the page each time it is served. */
  tapIndex(tap: (html: string) => string): Disposer {
    const entry = { tap }
    return this.ctx.effect(() => {
      this.taps.add(entry)
      return () => void this.taps.delete(entry)
    })
  }

  applyTaps(html: string): string {
    return [...this.taps].reduce((page, { tap }) => tap(page), html)
  }

  /** Returns the sign-in link. Set `once` for a single-use link on a command line, which other users can read. */
  createLink({ host = isWildcard(this.host) ? '127.0.0.1' : this.host, once = false } = {}): string {
    return `http://${formatUrlHost(host)}:${this.port}/?token=${once ? this.secret.createTicket() : this.secret.token}`
  }

  private addRoute<T extends { path: string }>(table: Map<string, T>, route: T): Disposer {
    if (!route.path.startsWith('/'))
      throw new CodedError('ROUTE_INVALID', `The route "${route.path}" must start with "/".`)
    const path = table === (this.routes.prefix as unknown) ? route.path.replace(/(?<=.)\/$/, '') : route.path
    if (table.has(path)) throw new CodedError('ROUTE_TAKEN', `Another plugin has registered the route ${path}.`)
    return this.ctx.effect(() => {
      table.set(path, route)
      return () => void table.delete(path)
    })
  }

  private findRoute(path: string): Route | undefined {
    const longestFirst = [...this.routes.prefix]
      .filter(([prefix]) => isUnder(path, prefix))
      .sort(([a], [b]) => b.length - a.length)
      .map(([, route]) => route)
    return (
      this.routes.exact.get(path) ?? longestFirst.find(({ reservesPath }) => reservesPath?.(path)) ?? longestFirst[0]
    )
  }

  private async serveRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = parseRequestUrl(request).pathname
    for (const [name, value] of SAFE_HEADERS) response.setHeader(name, value)
    try {
      // After a restart, an open page may send requests before every route is registered.
      await (this.started ??= this.ctx.get('loader')?.await())
      // Routes are unregistered before the server closes. Drop the connection instead of reporting a missing method.
      if (this.ctx.get('loader')?.closed) return void response.destroy()
      const route = this.findRoute(path)
      const reply = this.guard.checkRequest(request, route?.path === '/')
      if (reply || !route) return sendReply(response, reply ?? createNotFoundReply(path))
      await route.handler(request, response)
    } catch (error) {
      this.ctx.logger.warn('The route %s failed: %s', path, getErrorMessage(error))
      if (response.headersSent) response.destroy()
      else
        sendReply(
          response,
          createErrorReply(path, 400, 'bad-request', "The request failed. See dsh's output for the cause."),
        )
    }
  }

  private async serveUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    // Node removes its error listener on upgrade, so a connection reset would otherwise crash the process.
    socket.on('error', () => socket.destroy())
    const path = parseRequestUrl(request).pathname
    try {
      const route = this.upgrades.get(path)
      const reply = this.guard.checkRequest(request, false)
      if (reply || !route) return rejectUpgrade(socket, reply ?? createNotFoundReply(path))
      await route.handler(request, socket, head)
    } catch (error) {
      this.ctx.logger.warn('The socket %s failed: %s', path, getErrorMessage(error))
      socket.destroy()
    }
  }
}

export const createNotFoundReply = (path: string): Reply =>
  createErrorReply(path, 404, 'not-found', 'No route matches this path.')

export function sendReply(response: ServerResponse, { status, headers, body }: Reply): void {
  response.writeHead(status, { ...headers, 'cache-control': 'no-store' }).end(body)
}

function rejectUpgrade(socket: Duplex, { status, headers, body }: Reply): void {
  const allHeaders = { ...headers, connection: 'close', 'content-length': Buffer.byteLength(body) }
  const lines = Object.entries(allHeaders).map(([name, value]) => `${name}: ${value}\r\n`)
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${lines.join('')}\r\n${body}`, () => socket.destroy())
}
