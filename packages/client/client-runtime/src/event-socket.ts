import type { Cursor, Frame, Reset, Watch } from '@dsh/api'
import type { Connection } from './connection.ts'

const FIRST_RETRY_MS = 250
const MAX_RETRY_MS = 3000

export interface EventHandlers {
  /** Frames may be duplicated, but the frames of one session arrive in order. */
  onFrame(frame: Frame): void
  /** Called on the first connection and after missed frames: all state must be fetched again. */
  reset(): void
  /** Returns the watched session ids and the lowest `seq` that any of them has applied. */
  getWatchedSessions(): { ids: string[]; seq: number }
}

/** The client's single event socket. It reconnects automatically and resumes from `cursor`. */
export class EventSocket {
  private readonly connection: Connection
  private readonly handlers: EventHandlers
  private socket: WebSocket | undefined
  private cursor: Cursor | undefined
  private retryMs = FIRST_RETRY_MS
  private timer: ReturnType<typeof setTimeout> | undefined

  constructor(connection: Connection, handlers: EventHandlers) {
    this.connection = connection
    this.handlers = handlers
    this.connect()
  }

  /** Sends the ids of the currently watched sessions to the server. */
  watch(since = Infinity): void {
    if (this.socket?.readyState !== WebSocket.OPEN) return
    const after = this.cursor && { ...this.cursor, seq: Math.min(this.cursor.seq, since) }
    this.socket.send(JSON.stringify({ sessionIds: this.handlers.getWatchedSessions().ids, after } satisfies Watch))
  }

  close(): void {
    const { socket } = this
    this.socket = undefined
    clearTimeout(this.timer)
    socket?.close()
  }

  private connect(): void {
    const { state } = this.connection
    if (state.getSnapshot() === 'signed-out') return
    const socket = (this.socket = this.connection.socket('/api/events'))
    socket.onopen = () => {
      this.retryMs = FIRST_RETRY_MS
      state.set('online')
      this.watch(this.handlers.getWatchedSessions().seq)
    }
    socket.onmessage = ({ data }: MessageEvent<string>) => this.handleMessage(JSON.parse(data) as Frame | Reset)
    socket.onclose = () => {
      if (this.socket !== socket || state.getSnapshot() === 'signed-out') return
      // WebSocket errors hide the cause. `reset` sends HTTP requests, which report it or load the initial state.
      if (state.getSnapshot() === 'connecting') this.handlers.reset()
      state.set('offline')
      this.timer = setTimeout(() => this.connect(), this.retryMs)
      this.retryMs = Math.min(this.retryMs * 2, MAX_RETRY_MS)
    }
  }

  private handleMessage(message: Frame | Reset): void {
    if (message.type === 'reset') {
      this.cursor = message.cursor
      return this.handlers.reset()
    }
    const isNew = message.seq > (this.cursor?.seq ?? 0)
    if (isNew && this.cursor) this.cursor = { ...this.cursor, seq: message.seq }
    if (isNew || message.type === 'session') this.handlers.onFrame(message)
  }
}
