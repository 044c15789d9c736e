import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { createServer, request as httpRequest } from 'node:http'
import { connect, createServer as createTcpServer } from 'node:net'
import { join } from 'node:path'
import { createServer as createTlsServer } from 'node:tls'
import { once } from 'node:events'
import { listenOnLoopback, Machine } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { resolveProxy } from '../../llm/src/proxy.ts'
import { startMockServer, startProviders, stubEnv } from './setup.ts'

const VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()])
const setProxies = (variables) =>
  stubEnv({ ...Object.fromEntries(VARIABLES.map((name) => [name, undefined])), ...variables })
const getPort = ({ url }) => Number(new URL(url).port)

function forwardSocket(socket, port) {
  const upstream = connect(port, '127.0.0.1')
  for (const end of [socket, upstream]) end.on('error', () => {})
  socket.pipe(upstream).pipe(socket)
  onTestFinished(() => void [socket, upstream].map((end) => end.destroy()))
}

async function listenTcp(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return server.address().port
}

/** Requires the password `s3cret` and forwards every request to loopback `port`, so `model.test` needs no DNS. */
async function startProxy(port) {
  const requests = []
  const authorizeRequest = ({ url, headers }) =>
    requests.push({ url, headers }) && headers['proxy-authorization'] === `Basic ${btoa('me:s3cret')}`
  const server = createServer((incoming, response) => {
    const { method, url, headers } = incoming
    if (!authorizeRequest(incoming)) return void response.writeHead(407).end('The password wrong-one is wrong.')
    const options = { host: '127.0.0.1', port, method, headers, path: new URL(url).pathname }
    incoming.pipe(
      httpRequest(options, (upstreamResponse) =>
        upstreamResponse.pipe(response.writeHead(upstreamResponse.statusCode)),
      ),
    )
  })
  server.on('connect', (incoming, socket) => {
    if (!authorizeRequest(incoming)) return void socket.end('HTTP/1.1 407 No\r\n\r\n')
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    forwardSocket(socket, port)
  })
  const proxy = await listenOnLoopback(server)
  onTestFinished(() => proxy.close())
  return { seen: requests, host: new URL(proxy.url).host }
}

test.each([
  [{ https_proxy: 'http://p.test:1' }, 'https://a.test', 'http://p.test:1/'],
  [{ HTTPS_PROXY: 'p.test:1' }, 'https://a.test', 'http://p.test:1/'],
  [{ HTTPS_PROXY: 'https://p.test:1' }, 'https://a.test', 'https://p.test:1/'],
  [{ HTTP_PROXY: 'http://p.test:1' }, 'https://a.test', undefined],
  [{ all_proxy: 'socks5://p.test:1' }, 'http://a.test', 'socks5://p.test:1'],
  [{ ALL_PROXY: 'p.test:1', no_proxy: 'b.test, a.test' }, 'https://api.a.test', undefined],
  [{ ALL_PROXY: 'p.test:1', NO_PROXY: '.a.test' }, 'https://api.a.test', undefined],
  [{ ALL_PROXY: 'p.test:1', NO_PROXY: 'a.test' }, 'https://data.test', 'http://p.test:1/'],
  [{ ALL_PROXY: 'p.test:1' }, 'http://localhost:1', undefined],
  [{ ALL_PROXY: 'p.test:1' }, 'http://127.0.0.1:1', undefined],
  [{ ALL_PROXY: 'p.test:1' }, 'http://[::1]:1', undefined],
])('with %j, %s goes through %s', async (variables, url, proxy) => {
  setProxies(variables)
  expect((await resolveProxy(new URL(url)))?.href).toBe(proxy)
})

test('consecutive plain HTTP requests use the proxy', async () => {
  const { seen: requests, host } = await startProxy(getPort(await startMockServer('local')))
  setProxies({ http_proxy: `http://me:s3cret@${host}` })
  const { runStep } = await startProviders({ mine: { baseURL: 'http://model.test/v1' } })
  expect([(await runStep('mine')).kind, (await runStep('mine')).kind]).toEqual(['stop', 'stop'])
  expect(requests.map(({ url }) => url)).toEqual([
    'http://model.test/v1/models',
    ...Array(2).fill('http://model.test/v1/chat/completions'),
  ])
})

test('a SOCKS proxy is given the host name', async () => {
  const model = await startMockServer('local')
  let connectRequest
  const port = await listenTcp(
    createTcpServer(async (socket) => {
      await once(socket, 'data')
      socket.write(Buffer.of(5, 0))
      connectRequest = String(await once(socket, 'data'))
      socket.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0))
      forwardSocket(socket, getPort(model))
    }),
  )
  setProxies({ ALL_PROXY: `socks5h://127.0.0.1:${port}` })
  const { sendRequest } = await startProviders({ mine: { baseURL: 'http://model.test' } })
  expect([(await sendRequest('mine')).kind, connectRequest]).toEqual(['stop', expect.stringContaining('model.test')])
})

test.skipIf(process.platform === 'win32')(
  'the command uses one HTTPS tunnel, which hides the key from the proxy',
  async () => {
    const testEnvironment = new Machine({ a: 'text' })
    const model = await testEnvironment.play([{ calls: [{ name: 'read', args: { file_path: 'a' } }] }])
    const options =
      '-x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=model.test -addext subjectAltName=DNS:model.test'
    execFileSync('openssl', ['req', ...options.split(' ')], { cwd: testEnvironment.root, stdio: 'ignore' })
    const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(testEnvironment.root, name)))
    const { seen: requests, host } = await startProxy(
      await listenTcp(createTlsServer({ key, cert }, (socket) => forwardSocket(socket, getPort(model)))),
    )
    Object.assign(testEnvironment.env, {
      DEEPSEEK_BASE_URL: 'https://model.test',
      HTTPS_PROXY: `http://me:s3cret@${host}`,
      NODE_EXTRA_CA_CERTS: join(testEnvironment.root, 'cert'),
    })

    const { stdout, stderr } = await testEnvironment.headless('Hi')
    expect(stdout || stderr).toBe('done\n')
    expect(requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([['model.test:443', undefined]])
    expect(model.requests.map(({ headers }) => headers['proxy-authorization'])).toEqual([undefined, undefined])
  },
)

test.each([
  ['http', 'http://me:wrong-one@HOST', /proxy 127.* answered 407/],
  ['https', 'http://me:wrong-one@HOST', /proxy 127.* answered 407/],
  ['https', 'ftp://me:wrong-one@HOST', /HTTPS_PROXY or ALL_PROXY must be/],
  ['https', 'http://me:wrong-one@CLOSED', /through the proxy 127.*ECONNREFUSED/],
  ['https', 'socks5h://me:wrong-one@CLOSED', /through the proxy 127.*ECONNREFUSED/],
])('%s through %s fails with its cause, and without the password', async (scheme, proxy, cause) => {
  const closed = await listenOnLoopback(createServer())
  const { host } = await startProxy(getPort(closed))
  await closed.close()
  setProxies({ ALL_PROXY: proxy.replace('HOST', host).replace('CLOSED', new URL(closed.url).host) })
  const { message } = await (await startProviders({ mine: { baseURL: `${scheme}://model.test` } })).sendRequest('mine')
  expect(message).toMatch(cause)
  expect(message).not.toContain('wrong-one')
})

test('an unresponsive proxy triggers idleTimeoutMs', async () => {
  const port = await listenTcp(createTcpServer((socket) => onTestFinished(() => void socket.resetAndDestroy())))
  setProxies({ HTTPS_PROXY: `127.0.0.1:${port}` })
  const { sendRequest } = await startProviders({ mine: { baseURL: 'https://model.test', idleTimeoutMs: 100 } })
  expect((await sendRequest('mine')).code).toBe('TIMEOUT')
})
