import type {} from '@dsh/interaction'
import type {} from '@dsh/llm'
import type {} from '@dsh/settings'
import type { Context } from 'cordis'
import type { WebSocketServer } from 'ws'
import * as z from 'zod'
import type {} from './connection.ts'
import type {} from './views.ts'

export const name = 'api-halves'
export const inject = ['connection', 'sessionViews', 'settings', 'webServer']

/** A socket whose `bufferedAmount` exceeds this is terminated. */
const MAX_UNSENT_BYTES = 2 ** 20

/** Serves the endpoints that only installed client plugins use. */
export function apply(ctx: Context): void {
  forwardEvents(ctx)
  serveToolResults(ctx)
}

/** Forwards the events of `remote.$on`, with names but no values. A page connects only if a client plugin listens. */
function forwardEvents(ctx: Context): void {
  let server: WebSocketServer | undefined
  ctx.effect(() => () => server?.clients.forEach((socket) => socket.terminate()))
  ctx.webServer.registerUpgrade({
    path: '/api/host-events',
    async handler(request, socket, head) {
      const { WebSocketServer } = await import('ws')
      server ??= new WebSocketServer({ noServer: true, maxPayload: 1, handleProtocols: () => 'dsh' })
      server.handleUpgrade(request, socket, head, (client) => client.on('error', () => client.terminate()))
    },
  })

  function forwardEvent(event: string, ...args: unknown[]): void {
    for (const socket of server?.clients ?? []) {
      if (socket.bufferedAmount > MAX_UNSENT_BYTES) socket.terminate()
      else socket.send(JSON.stringify({ event, args }))
    }
  }

  ctx.on('commands/change', () => forwardEvent('commands/change'))
  ctx.on('llm/adapters-updated', () => forwardEvent('llm/adapters-updated'))
  ctx.on('credentials/reference-updated', (ref) => {
    forwardEvent('credentials/reference-updated', ref)
    forwardEvent('credentials/updated', ref)
  })
  ctx.on('settings/updated', (ns) => {
    if (!server?.clients.size) return
    forwardEvent('settings/document-updated', ns, ctx.settings.describe().find((entry) => entry.ns === ns)?.revision)
  })
}

/** A chat item has only a call's text output, but a client plugin's view renders the result's `meta`. */
function serveToolResults(ctx: Context): void {
  const Call = z.object({ sessionId: z.string(), callId: z.string(), seq: z.int().min(0) })
  ctx.connection.rpc.handle(
    '/dsh/tool-result',
    async (_endpoint, payload) => {
      const { sessionId, callId, seq } = Call.parse(payload)
      const { events } = await ctx.sessionViews.getSession(sessionId)
      for (let index = seq; index < events.length; index++) {
        const { type, data, time } = events[index]!
        if (type !== 'tool/result') continue
        const { source } = data.message
        if (source.kind === 'tool' && source.callId === callId)
          return { ok: true, value: { seq: index, time, meta: data.meta, error: data.error } }
      }
      return { ok: true, value: {} }
    },
    { authority: 'trusted-host' },
  )
}
