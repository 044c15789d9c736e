import { spawn, type ChildProcess } from 'node:child_process'
import type { Server, Socket } from 'node:net'

/** Above the range of ephemeral ports, so that neither a server nor a client in the sandbox selects it. */
export const PROXY_PORT = 61080
const CHANNEL_FD = 3

/**
 * Listens on the proxy port, and replaces itself with its arguments at the first connection or request.
 * It starts in about a millisecond, so a sandbox that uses no network never starts Node.
 */
const ACTIVATOR_SCRIPT = String.raw`
$^F = 255;
socket(my $server, 2, 1, 0) or die $!;
bind($server, pack("S n C4 x8", 2, ${PROXY_PORT}, 127, 0, 0, 1)) && listen($server, 511) or die $!;
syswrite(STDOUT, "ready");
my $readable = "";
vec($readable, fileno($server), 1) = 1;
vec($readable, ${CHANNEL_FD}, 1) = 1;
select($readable, undef, undef, undef);
exec(@ARGV, fileno($server));
`

/** Creates sockets in the network namespace, and passes them to dsh. It handles no traffic. */
const RELAY_SCRIPT = String.raw`
const net = require('node:net')
function listen(id, options) {
  // A connection that arrives before the server is transferred must not be lost.
  const server = net.createServer({ pauseOnConnect: true }, (socket) => process.send({ id, isAccepted: true }, socket))
  server.on('error', ({ code }) => process.send({ id, code }))
  server.listen(options, () => {
    if (!id) require('node:fs').writeSync(1, 'ready')
    process.send({ id }, server, () => server.close())
  })
}
function connect(id, options) {
  const socket = new net.Socket({ allowHalfOpen: true }).pause()
  socket.on('error', ({ code }) => process.send({ id, code }))
  socket.connect(options, () => process.send({ id }, socket))
}
process.on('message', ({ id, action, options }) => ({ listen, connect })[action](id, options))
process.on('disconnect', () => process.exit())
listen(0, process.argv[1] ? { fd: Number(process.argv[1]) } : { host: '127.0.0.1', port: ${PROXY_PORT} })
`

interface RelayMessage {
  id: number
  code?: string
  isAccepted?: boolean
}

type ConnectionListener = (socket: Socket) => void

/** A process in a sandbox's network namespace only. Commands cannot see or signal it. */
export class SocketRelay {
  /** Resolves when the proxy port accepts connections, or the relay has failed. */
  readonly ready: Promise<unknown>
  private readonly child: ChildProcess
  private readonly requests = new Map<number, PromiseWithResolvers<Server | Socket>>()
  private readonly listeners = new Map<number, ConnectionListener>()
  private lastId = 0
  private proxyServer: Server | undefined

  /** `enterArgv` enters the namespace. Without `perl`, Node starts immediately. */
  constructor(enterArgv: string[], perl: string | undefined, onProxyConnection: ConnectionListener) {
    const activator = perl ? [perl, '-e', ACTIVATOR_SCRIPT, '--'] : []
    const [program, ...args] = [...enterArgv, ...activator, process.execPath, '-e', RELAY_SCRIPT]
    // `ctx.subprocess` has no IPC channel. The relay exits when the channel closes, even if dsh crashed.
    this.child = spawn(program!, args, {
      cwd: '/',
      env: {},
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
    })
    this.listeners.set(0, onProxyConnection)
    this.child.on('message', (message: RelayMessage, handle) => this.receive(message, handle as Server | Socket))
    this.ready = new Promise((resolve) => {
      this.child.stdout!.on('data', resolve)
      this.child.on('error', resolve).on('exit', resolve)
    })
    this.child.on('disconnect', () => {
      for (const { reject } of this.requests.values()) reject(new Error('the socket relay exited'))
    })
  }

  get pid(): number {
    return this.child.pid!
  }

  get isRunning(): boolean {
    return this.child.connected
  }

  listen(host: string, port: number, onConnection: ConnectionListener): Promise<Server> {
    this.listeners.set(this.lastId + 1, onConnection)
    return this.request('listen', { host, port }) as Promise<Server>
  }

  connect(host: string, port: number): Promise<Socket> {
    return this.request('connect', { host, port }) as Promise<Socket>
  }

  close(): void {
    this.proxyServer?.close()
    this.child.kill('SIGKILL')
  }

  private request(action: 'listen' | 'connect', options: object): Promise<Server | Socket> {
    const id = ++this.lastId
    const request = Promise.withResolvers<Server | Socket>()
    this.requests.set(id, request)
    this.child.send({ id, action, options }, (error) => error && request.reject(error))
    return request.promise.finally(() => this.requests.delete(id))
  }

  private receive({ id, code, isAccepted }: RelayMessage, handle: Server | Socket | undefined): void {
    const listener = this.listeners.get(id)
    if (!handle) return this.requests.get(id)?.reject(new Error(code))
    if (isAccepted) return listener!(handle as Socket)
    if (listener) (handle as Server).on('connection', listener)
    // A failed accept or a reset affects only that connection.
    handle.on('error', () => {})
    if (id === 0) this.proxyServer = handle as Server
    this.requests.get(id)?.resolve(handle)
  }
}
