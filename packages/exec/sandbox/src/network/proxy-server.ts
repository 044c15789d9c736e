import { once } from 'node:events'
import { createServer, request, type ClientRequestArgs, type IncomingMessage, type ServerResponse } from 'node:http'
import type { Socket } from 'node:net'
import { pipeline, type Duplex } from 'node:stream'
import { getErrorCode, getErrorMessage } from '@dsh/util'
import { addBrackets, parseEndpoint, type Endpoint } from './endpoint.ts'
import { pipeSockets } from './pipe.ts'

/** Opens the outgoing side of a `client` connection. Rejects with `SANDBOX_DENIED` if it is not allowed. */
export interface Connector {
  openTunnel(client: Socket, endpoint: Endpoint): Promise<Duplex>
  getRequestOptions(client: Socket, endpoint: Endpoint): Promise<ClientRequestArgs>
  /** Reports a failure after `getRequestOptions`, and returns the error for the client. */
  reportFailure(client: Socket, endpoint: Endpoint, error: unknown): Promise<Error>
}

export interface ProxyServer {
  /** Serves a connection to the proxy port, which accepts HTTP, CONNECT and SOCKS 5. */
  handleConnection(client: Socket): Promise<void>
  /** Serves a direct connection to a port that stands for the same port on the host's loopback interface. */
  handleHostPort(client: Socket, port: number): Promise<void>
}

const SOCKS = { version: 5, connect: 1, ipv4: 1, domain: 3, succeeded: 0, denied: 2, unreachable: 4, unsupported: 7 }
const HOP_BY_HOP_HEADERS = /^(connection|keep-alive|proxy-.*)$/i

const isDenial = (error: unknown): boolean => getErrorCode(error) === 'SANDBOX_DENIED'

export function createProxyServer(connector: Connector): ProxyServer {
  const server = createServer({ requestTimeout: 0 }, (incoming, response) => {
    forwardRequest(connector, incoming, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy()
      else response.writeHead(isDenial(error) ? 403 : 502).end(`${getErrorMessage(error)}\n`)
    })
  })
  server.on('connect', ({ url, socket }: IncomingMessage, _, head: Buffer) => {
    socket.unshift(head)
    void serveConnect(connector, socket, url!)
  })
  const handleConnection = async (client: Socket): Promise<void> => {
    const firstByte = await readBytes(client, 1)
    if (firstByte[0] === SOCKS.version) return serveSocks(connector, client)
    client.unshift(firstByte)
    server.emit('connection', client)
    client.resume()
  }
  return { handleConnection, handleHostPort: (client, port) => serveHostPort(connector, client, port) }
}

async function serveHostPort(connector: Connector, client: Socket, port: number): Promise<void> {
  try {
    pipeSockets(client, await connector.openTunnel(client, { host: 'localhost', port }))
  } catch (error) {
    // A package manager would retry a reset connection for over a minute, but not this status.
    if (isDenial(error)) client.end('HTTP/1.1 403 Forbidden\r\nconnection: close\r\ncontent-length: 0\r\n\r\n').resume()
    else client.destroy()
  }
}

async function forwardRequest(
  connector: Connector,
  incoming: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const url = URL.parse(incoming.url!)
  const endpoint = url?.protocol === 'http:' && parseEndpoint(`${url.hostname}:${url.port || 80}`)
  if (!endpoint) return void response.writeHead(400).end('The proxy expects an absolute http:// URL, or CONNECT.\n')
  const options = await connector.getRequestOptions(incoming.socket, endpoint)
  // The Host header is replaced, so that it cannot select another site on the same server.
  const headers = { ...omitHopByHopHeaders(incoming), host: url.host }
  const outgoing = request(url, { ...options, method: incoming.method, headers })
  if (incoming.socket.destroyed) return void outgoing.on('error', () => {}).destroy()
  response.on('close', () => outgoing.destroy())
  incoming.pipe(outgoing)
  const reply = await new Promise<IncomingMessage>((resolve, reject) =>
    outgoing.on('response', resolve).on('error', reject),
  ).catch(async (error: unknown) => {
    throw response.destroyed ? error : await connector.reportFailure(incoming.socket, endpoint, error)
  })
  response.writeHead(reply.statusCode!, omitHopByHopHeaders(reply))
  pipeline(reply, response, () => {})
}

function omitHopByHopHeaders({ headers }: IncomingMessage): IncomingMessage['headers'] {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP_HEADERS.test(name)))
}

async function serveConnect(connector: Connector, client: Socket, authority: string): Promise<void> {
  const endpoint = parseEndpoint(authority)
  const sendError = (status: string): void =>
    void client.end(`HTTP/1.1 ${status}\r\ncontent-length: 0\r\n\r\n`).resume()
  if (!endpoint) return sendError('400 Bad Request')
  try {
    const upstream = await connector.openTunnel(client, endpoint)
    client.write('HTTP/1.1 200 Connection Established\r\n\r\n')
    pipeSockets(client, upstream)
  } catch (error) {
    sendError(isDenial(error) ? '403 Forbidden' : '502 Bad Gateway')
  }
}

/** Implements the CONNECT command of RFC 1928 without authentication. The version byte has been read. */
async function serveSocks(connector: Connector, client: Socket): Promise<void> {
  const createReply = (status: number): Buffer => Buffer.of(SOCKS.version, status, 0, SOCKS.ipv4, 0, 0, 0, 0, 0, 0)
  const sendError = (status: number): void => void client.end(createReply(status)).resume()
  await readPrefixedBytes(client)
  client.write(Buffer.of(SOCKS.version, 0))
  const [, command, , addressType] = await readBytes(client, 4)
  const host = await readSocksHost(client, addressType!)
  const endpoint = parseEndpoint(`${host}:${(await readBytes(client, 2)).readUInt16BE()}`)
  if (command !== SOCKS.connect || !endpoint) return sendError(SOCKS.unsupported)
  try {
    const upstream = await connector.openTunnel(client, endpoint)
    client.write(createReply(SOCKS.succeeded))
    pipeSockets(client, upstream)
  } catch (error) {
    sendError(isDenial(error) ? SOCKS.denied : SOCKS.unreachable)
  }
}

async function readSocksHost(client: Socket, addressType: number): Promise<string> {
  if (addressType === SOCKS.ipv4) return (await readBytes(client, 4)).join('.')
  if (addressType === SOCKS.domain) return addBrackets(String(await readPrefixedBytes(client)))
  return addBrackets((await readBytes(client, 16)).toString('hex').match(/.{4}/g)!.join(':'))
}

async function readPrefixedBytes(client: Socket): Promise<Buffer> {
  const [byteCount] = await readBytes(client, 1)
  return byteCount ? readBytes(client, byteCount) : Buffer.alloc(0)
}

async function readBytes(client: Socket, byteCount: number): Promise<Buffer> {
  for (;;) {
    const bytes = client.read(byteCount) as Buffer | null
    if (bytes?.length === byteCount) return bytes
    if (bytes || client.readableEnded) throw new Error(`The connection ended before ${byteCount} more bytes.`)
    await once(client, 'readable')
  }
}
