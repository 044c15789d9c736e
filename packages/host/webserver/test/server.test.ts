import { statSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { runInNewContext } from 'node:vm'
import { createTempDirectory } from '@dsh/testkit'
import { Context } from 'cordis'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { WebServer } from '../src/index.ts'
import { injectItems } from '../src/injection.ts'

const UPGRADE = { connection: 'upgrade', upgrade: 'websocket' }
const createTextHandler = (text) => (_request, response) => response.end(text)

async function startServer(config = {}, home = createTempDirectory()) {
  const ctx = new Context()
  ctx.provide('launch', { home })
  await ctx.plugin(WebServer, { port: 0, ...config })
  onTestFinished(() => ctx.fiber.dispose())
  const server = ctx.webServer
  const sendRequest = (path, headers = {}) =>
    new Promise((resolve, reject) => {
      request({ host: '127.0.0.1', port: server.port, path, headers, agent: false }, async (response) => {
        resolve({ status: response.statusCode, headers: response.headers, body: (await response.toArray()).join('') })
      })
        .on('error', reject)
        .end()
    })
  for (const path of ['/api', '/plugin', '/']) {
    server.register({ kind: 'prefix', path, handler: createTextHandler(path) })
    server.registerUpgrade({ path, handler: (_request, socket) => socket.end('HTTP/1.1 200 OK\r\n\r\n') })
  }
  const token = new URL(server.createLink()).searchParams.get('token')
  const getStatus = async (...args) => (await sendRequest(...args)).status
  return { ctx, server, home, sendRequest, getStatus, token, bearer: { authorization: `Bearer ${token}` } }
}

test.each([{}, UPGRADE])(
  'the token authorises every path, and the cookie every path except /api (%o)',
  async (kind) => {
    const { sendRequest, getStatus, token, bearer, server } = await startServer()
    const { headers } = await sendRequest(`/?token=${token}`)
    expect(headers.location).toBe(`/#token=${token}`)
    expect(headers['set-cookie'][0]).toMatch(new RegExp(`^dsh-${server.port}=.*HttpOnly; SameSite`))
    const cookie = headers['set-cookie'][0].split(';')[0]
    expect(cookie).not.toContain(token)

    const getStatuses = (authHeaders) =>
      Promise.all(['/api', '/plugin', '/plugin/../api'].map((path) => getStatus(path, { ...kind, ...authHeaders })))
    expect(await getStatuses({})).toEqual([401, 401, 401])
    expect(await getStatuses({ authorization: `Bearer ${cookie.split('=')[1]}` })).toEqual([401, 401, 401])
    expect(await getStatuses({ cookie: `other=1; ${cookie}` })).toEqual([401, 200, 401])
    expect(await getStatuses(bearer)).toEqual([200, 200, 200])
    expect(await getStatuses({ 'sec-websocket-protocol': `dsh, token.${token}` })).toEqual([200, 200, 200])
  },
)

test.each([
  [403, { host: 'other.example' }],
  [403, { host: 'localhost.other.example' }],
  [403, { host: 'other.example@localhost' }],
  [403, { host: 'box:9000' }],
  [403, { origin: 'http://other.example' }],
  [403, { origin: 'null' }],
  [403, { host: 'localhost:3080', origin: 'http://localhost:5173' }],
  [403, { host: 'dsh.example', origin: 'https://dsh.example:8080' }],
  [403, { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'image' }],
  [403, { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' }],
  [200, { host: 'LOCALHOST:9000', origin: 'http://localhost:9000' }],
  [200, { host: '[::1]:9000' }],
  [200, { host: 'dsh.example:443', origin: 'https://dsh.example' }],
  [200, { host: 'box:8443', origin: 'https://box:8443' }],
  [200, { origin: 'https://dsh.example' }],
])('Host and Origin are checked before the secret: %d for %o', async (status, headers) => {
  const { getStatus, bearer } = await startServer({ trustedHosts: ['dsh.example', 'box:8443'] })
  for (const kind of [{}, UPGRADE]) {
    expect(await getStatus('/plugin', { ...kind, ...headers, ...bearer })).toBe(status)
    expect(await getStatus('/plugin', { ...kind, ...headers })).toBe(status === 403 ? 403 : 401)
  }
})

test('a rejection names the remedy, and another site may link to the page', async () => {
  const { sendRequest, getStatus, token } = await startServer()
  expect((await sendRequest('/', { host: 'box' })).body).toContain('--trusted-host box')
  expect(await sendRequest('/?token=wrong', { accept: 'text/html' })).toMatchObject({
    status: 401,
    body: expect.stringContaining('<h1>Sign in'),
  })
  expect(JSON.parse((await sendRequest('/api/x')).body).error.code).toBe('unauthorized')
  expect(await getStatus(`/?token=${token}`, { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' })).toBe(
    303,
  )
})

test('the secret is private and persists across restarts, and a ticket is single-use', async () => {
  const { home, token, server, getStatus } = await startServer()
  expect(statSync(join(home, '.web-secret')).mode & 0o777).toBe(0o600)
  expect((await startServer({}, home)).token).toBe(token)
  expect((await startServer()).token).not.toBe(token)
  const { search } = new URL(server.createLink({ once: true }))
  expect([await getStatus(`/${search}`), await getStatus(`/${search}`)]).toEqual([303, 401])
  await expect(startServer({}, createTempDirectory({ '.web-secret': '' }))).rejects.toThrow(
    'does not contain a valid secret',
  )
})

test('an exact route takes precedence, then the longest prefix, and routes are unregistered with their plugin', async () => {
  const { ctx, server, sendRequest, bearer } = await startServer()
  const plugin = await ctx.inject(['webServer'], ({ webServer }) => {
    webServer.register({ kind: 'prefix', path: '/plugin/a/', handler: createTextHandler('long') })
    webServer.register({ kind: 'exact', path: '/plugin/a', handler: createTextHandler('exact') })
    webServer.register({ kind: 'exact', path: '/broken', handler: () => Promise.reject(new Error('no')) })
    webServer.tapIndex((html) => `${html}!`)
  })
  const fetchBodies = () =>
    Promise.all(
      ['/plugin/a?x', '/plugin/a/b', '/plugin/ab'].map(async (path) => (await sendRequest(path, bearer)).body),
    )
  expect(await fetchBodies()).toEqual(['exact', 'long', '/plugin'])
  expect((await sendRequest('/broken', bearer)).status).toBe(400)
  expect(server.applyTaps('page')).toBe('page!')
  expect(() => server.register({ kind: 'exact', path: '/plugin/a', handler: createTextHandler('') })).toThrow(
    '/plugin/a',
  )
  await plugin.dispose()
  expect(await fetchBodies()).toEqual(['/plugin', '/plugin', '/plugin'])
  expect(server.applyTaps('page')).toBe('page')
})

test('any injected text round-trips, and cannot escape its script element', async () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom('</script>', '<!--', '</head>', '$&', "$'", '\u2028'))
  const property = fc.property(fc.array(piece), (pieces) => {
    const value = pieces.join('')
    const [, code] = /^<script>([^<]*)<\/script>\n<\/head>$/.exec(
      injectItems('</head>', [{ kind: 'global', name: 'x', value }]),
    )
    const window = {}
    runInNewContext(code, { window })
    expect(window.x).toBe(value)
  })
  await fc.assert(property, { seed: 1 })
})
