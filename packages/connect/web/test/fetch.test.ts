import { connect } from 'node:net'
import { createServer as createTlsServer } from 'node:https'
import { gzipSync } from 'node:zlib'
import { listenOnLoopback } from '@dsh/testkit'
import * as fc from 'fast-check'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { isReachable } from '@dsh/sandbox/addresses'
import { convertInWorker } from '../src/convert.ts'
import { fetchPage } from '../src/fetch.ts'
import { convertHtmlToMarkdown } from '../src/markdown.ts'
import { startHttpServer, startSiteServer } from './servers.ts'

// 127.0.0.1 simulates the public internet, and the other loopback addresses simulate a private network.
const NAMES = { 'site.test': ['127.0.0.1'], 'inner.test': ['127.0.0.2'], 'both.test': ['127.0.0.1', '127.0.0.2'] }
const OPTIONS = { maxBytes: 10_000, timeoutMs: 20_000, privateRanges: ['127.0.0.1/32'], proxyResolves: false }
const fetchUrl = (url, options = {}, signal?: AbortSignal) =>
  fetchPage({ url }, { ...OPTIONS, resolve: async (name) => NAMES[name] ?? [], ...options }, signal)

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined)
})
afterEach(() => void vi.unstubAllEnvs())

test('classifies every representation of an IP address identically', async () => {
  for (const range of [
    '10.0.0.0',
    '172.16.0.0',
    '192.168.0.0',
    '169.254.0.0',
    '100.64.0.0',
    '0.0.0.0',
    'fc00::',
    'fe80::',
    '::1',
    '::7f00:1',
    '2002:7f00:1::',
  ])
    expect(isReachable(range, []), range).toBe(false)
  expect([isReachable('11.0.0.0', []), isReachable('2a00::', [])]).toEqual([true, true])
  const isClassifiedConsistently = (ip) =>
    ['::ffff:', '64:ff9b::'].every((form) => isReachable(form + ip, []) === isReachable(ip, []))
  await fc.assert(fc.property(fc.ipV4(), isClassifiedConsistently), { seed: 1 })
})

test('rejects private addresses in any notation and at every redirect', async () => {
  const { port, receivedRequests } = await startSiteServer()
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'site.test'])
    await expect(fetchUrl(`http://${host}:${port}/`, { privateRanges: [] })).rejects.toThrow('not a public address')
  expect(receivedRequests).toEqual([])
  for (const host of ['inner.test', 'both.test', '127.0.0.2'])
    await expect(fetchUrl(`http://site.test:${port}/to?http://${host}:${port}/`)).rejects.toThrow(
      'resolves to 127.0.0.2',
    )
  expect(receivedRequests).toHaveLength(3)
})

test('resolves a host name once, after admit succeeds', async () => {
  const { port, receivedRequests } = await startSiteServer()
  const resolve = vi.fn().mockResolvedValueOnce(['127.0.0.1']).mockResolvedValue(['127.0.0.2'])
  const url = `http://site.test:${port}/`
  const rejectUrl = () => Promise.reject(new Error('refused'))
  await expect(fetchPage({ url, admit: rejectUrl }, { ...OPTIONS, resolve })).rejects.toThrow('refused')
  expect(await fetchUrl(url, { resolve })).toEqual({ url, status: 200, content: '# Hello' })
  expect([resolve.mock.calls.length, receivedRequests]).toEqual([1, [`site.test:${port}/`]])
})

test('sends the checked IP address to a proxy unless proxyResolves is set', async () => {
  const { port, receivedRequests } = await startSiteServer()
  const names = []
  const tls = await listenOnLoopback(
    createTlsServer({ SNICallback: (name, done) => (names.push(name), done(new Error('none'))) }),
  )
  onTestFinished(() => tls.close())
  const tlsPort = new URL(tls.url).port
  const proxy = await startHttpServer(({ url }, response) => response.end(`proxied ${url}`))
  const tunnels = []
  proxy.server.on('connect', ({ url }, client) => {
    tunnels.push(url)
    const server = connect(Number(url.split(':')[1]), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'))
    client
      .on('error', () => {})
      .pipe(server.on('error', () => {}))
      .pipe(client)
  })
  vi.stubEnv('ALL_PROXY', proxy.url)
  const url = `http://site.test:${port}/`
  expect((await fetchUrl(url)).content).toBe('# Hello')
  await expect(fetchUrl(`https://site.test:${tlsPort}/`)).rejects.toThrow('Could not fetch')
  await expect(fetchUrl(`http://inner.test:${port}/`)).rejects.toThrow('not a public address')
  await expect(fetchUrl(`http://unknown.test:${port}/`)).rejects.toThrow('proxyResolves')
  expect((await fetchUrl(url, { proxyResolves: true })).content).toBe(`proxied ${url}`)
  vi.stubEnv('NO_PROXY', 'site.test')
  await fetchUrl(url)
  expect(tunnels).toEqual([`127.0.0.1:${port}`, `127.0.0.1:${tlsPort}`])
  expect([names, receivedRequests[0]]).toEqual([['site.test'], `site.test:${port}/`])
})

test('rejects an invalid URL or an oversized, slow, looping or non-text response with a specific error', async () => {
  const { url } = await startHttpServer((request, response) => {
    const sendResponse = (headers, body = '', status = 200) => response.writeHead(status, headers).end(body)
    if (request.url === '/large') sendResponse({}, 'x'.repeat(10_001))
    if (request.url === '/packed') sendResponse({ 'content-encoding': 'gzip' }, gzipSync('x'.repeat(1e6)))
    if (request.url === '/loop') sendResponse({ location: '/loop' }, '', 301)
    if (request.url === '/ftp') sendResponse({ location: 'ftp://site.test/' }, '', 302)
    if (request.url === '/pdf') sendResponse({ 'content-type': 'application/pdf' })
    if (request.url === '/deep') sendResponse({ 'content-type': 'text/html' }, '<div>'.repeat(300))
    if (request.url === '/slow') response.write('x')
  })
  const expectedErrors = {
    large: '10000 bytes',
    packed: '10000 bytes',
    loop: '5 times',
    ftp: 'redirects to a URL',
    pdf: 'not text',
    deep: '256',
  }
  for (const [path, errorMessage] of Object.entries(expectedErrors))
    await expect(fetchUrl(`${url}/${path}`)).rejects.toThrow(errorMessage)
  await expect(fetchUrl(`${url}/slow`, { timeoutMs: 50 })).rejects.toThrow('timed out')
  await expect(fetchUrl('http://site.test/', { timeoutMs: 50, resolve: () => new Promise(() => {}) })).rejects.toThrow(
    'timed out',
  )
  await expect(fetchUrl(`${url}/slow`, {}, AbortSignal.timeout(50))).rejects.toMatchObject({ name: 'TimeoutError' })
  await expect(fetchUrl(url.replace('//', '//me:secret@'))).rejects.toThrow('password')
  await expect(fetchUrl('site.test')).rejects.toThrow('https://')
})

test('decodes a page with its declared charset', async () => {
  const body = gzipSync(Buffer.from('<meta charset=gbk><p>\xd6\xd0\xce\xc4', 'latin1'))
  const { url } = await startHttpServer((_, response) =>
    response.writeHead(200, { 'content-type': 'text/html', 'content-encoding': 'gzip' }).end(body),
  )
  expect((await fetchUrl(url)).content).toBe('中文')
})

test('Markdown conversion keeps only the main content', () => {
  const html = `<title>Guide</title><header>Site</header><main><nav>Menu</nav><script>run()</script><!-- note -->
    <p hidden>Hidden<p>See <a href="../b">this</a> and <a href="javascript:run()">that</a>.<img src="data:,">
    <pre><code class="language-js">a &lt; b</code></pre><table><tr><th>Key<tr><td>1</table></main>`
  expect(convertHtmlToMarkdown(html, new URL('https://site.test/docs/a/'))).toBe(
    '# Guide\n\nSee [this](https://site.test/docs/b) and that.\n\n```js\na < b\n```\n\n| Key |\n| - |\n| 1 |',
  )
})

test.each([
  ['2<sup>32</sup>, 2<sup>n+1</sup>, the 4<sup>th</sup>', '2^32, 2^(n+1), the 4th'],
  ['So <math alttext="x^2"><mi>x</mi></math>, <math><mi>y</mi><annotation>y_1</annotation></math>', 'So `x^2`, `y_1`'],
  ['<table><caption>In ms</caption><tr><th>1</table>', 'In ms\n\n| 1 |\n| - |'],
  ['<main> </main><p>Text', 'Text'],
  ['<main>One</main><p>Aside</p><main>Two</main>', 'One\n\nTwo'],
  ['<svg><title>Icon</title></svg><p>Text', 'Text'],
])('Markdown conversion preserves the meaning of %s', (html, markdown) => {
  expect(convertHtmlToMarkdown(html, new URL('https://site.test/'))).toBe(markdown)
})

test('a conversion in progress can be cancelled', async () => {
  const controller = new AbortController()
  const converted = convertInWorker('<p><b>word</b>'.repeat(50_000), new URL('https://site.test/'), controller.signal)
  setImmediate(() => controller.abort())
  await expect(converted).rejects.toMatchObject({ name: 'AbortError' })
})
