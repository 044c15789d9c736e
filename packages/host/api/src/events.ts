import { randomUUID } from 'node:crypto'
import type {} from '@dsh/webserver'
import type { Context } from 'cordis'
import type { WebSocket, WebSocketServer } from 'ws'
import * as z from 'zod'
import type { Cursor, FrameBody, Reset } from './index.ts'

declare module 'cordis' {
  interface Context {
    apiEvents: EventStream
  }
}

export const name = 'api-events'
export const inject = ['webServer']

/** Size limit of the replay buffer for clients that reconnect. */
const MAX_REPLAY_BYTES = 8 * 2 ** 20
/** Sending to a client pauses while its `bufferedAmount` is at least this. */
const MAX_UNSENT_BYTES = 2 ** 20
const PING_MS = 25_000

const Watch = z.object({
  sessionIds: z.array(z.string()).max(100),
  after: z.object({ epoch: z.string(), seq: z.int() }).optional(),
})

interface Subscription {
  ids: ReadonlySet<string>
  /** The `seq` of the last frame that was sent to the client or skipped. */
  seq: number
}

interface BufferedFrame {
  sessionId: string | undefined
  text: string
}

/** Broadcasts sequenced frames to every connected page. */
export class EventStream {
  private readonly epoch = randomUUID()
  private readonly replayBuffer = new Map<number, BufferedFrame>()
  private replayBytes = 0
  private seq = 0
  private readonly subscriptions = new Map<WebSocket, Subscription>()

  get cursor(): Cursor {
    return { epoch: this.epoch, seq: this.seq }
  }

  publish(body: FrameBody): void {
    const seq = ++this.seq
    const frame = {
      sessionId: body.type === 'session' ? body.sessionId : undefined,
      text: JSON.stringify({ ...body, seq }),
    }
    this.replayBuffer.set(seq, frame)
    this.replayBytes += frame.text.length
    for (const socket of this.subscriptions.keys()) this.sendPendingFrames(socket)
    for (let oldest = seq - this.replayBuffer.size + 1; this.replayBytes > MAX_REPLAY_BYTES; oldest++) {
      this.replayBytes -= this.replayBuffer.get(oldest)!.text.length
      this.replayBuffer.delete(oldest)
    }
  }

  /** `socket` receives no frames until it sends a `Watch` message. */
  accept(socket: WebSocket): void {
    let isAlive = true
    // Pings also prevent proxies from closing an idle socket.
    const ping = setInterval(() => {
      if (!isAlive) return socket.terminate()
      isAlive = false
      socket.ping()
    }, PING_MS)
    socket.on('pong', () => (isAlive = true))
    socket.on('error', () => socket.terminate())
    socket.on('close', () => {
      clearInterval(ping)
      this.subscriptions.delete(socket)
    })
    socket.on('message', (data: Buffer) => {
      try {
        this.subscribeSocket(socket, Watch.parse(JSON.parse(data.toString())))
      } catch {
        socket.close(1008, 'Expected {sessionIds, after?}.')
      }
    })
  }

  private subscribeSocket(socket: WebSocket, { sessionIds, after }: z.output<typeof Watch>): void {
    this.subscriptions.set(socket, { ids: new Set(sessionIds), seq: after?.epoch === this.epoch ? after.seq : -1 })
    this.sendPendingFrames(socket)
  }

  /** Clients share the replay buffer and store only a `seq`, so a slow client uses no additional memory. */
  private sendPendingFrames(socket: WebSocket): void {
    const subscription = this.subscriptions.get(socket)
    if (!subscription) return
    const sendText = (text: string): void => socket.send(text, () => this.sendPendingFrames(socket))
    while (
      subscription.seq !== this.seq &&
      socket.readyState === socket.OPEN &&
      socket.bufferedAmount < MAX_UNSENT_BYTES
    ) {
      const frame = this.replayBuffer.get(subscription.seq + 1)
      subscription.seq = frame ? subscription.seq + 1 : this.seq
      if (!frame) sendText(JSON.stringify({ type: 'reset', cursor: this.cursor } satisfies Reset))
      else if (frame.sessionId === undefined || subscription.ids.has(frame.sessionId)) sendText(frame.text)
    }
  }
}

export function apply(ctx: Context): void {
  const stream = new EventStream()
  let server: WebSocketServer | undefined
  ctx.effect(() => () => server?.clients.forEach((socket) => socket.terminate()))
  ctx.webServer.registerUpgrade({
    path: '/api/events',
    async handler(request, socket, head) {
      const { WebSocketServer } = await import('ws')
      // The other subprotocol that the page offers is its token, which must not be echoed.
      server ??= new WebSocketServer({ noServer: true, maxPayload: 16_384, handleProtocols: () => 'dsh' })
      server.handleUpgrade(request, socket, head, (client) => stream.accept(client))
    },
  })
  ctx.provide('apiEvents', stream)
}
