import { createServer, request as forward } from 'node:http'
import { json } from 'node:stream/consumers'
import { listenOnLoopback } from '@dsh/testkit'
import { onTestFinished } from 'vitest'

/** Starts a loopback server that records each request as `host/path`. */
export async function startHttpServer(handler) {
  const receivedRequests = []
  const server = createServer((request, response) => {
    receivedRequests.push(`${request.headers.host}${request.url}`)
    handler(request, response)
  })
  const listening = await listenOnLoopback(server)
  onTestFinished(() => listening.close())
  return { server, receivedRequests, url: listening.url, port: new URL(listening.url).port }
}

/** `/to?<url>` redirects, and any other path is a small page. */
export const startSiteServer = () =>
  startHttpServer(({ url }, response) => {
    if (url.startsWith('/to?')) response.writeHead(302, { location: url.slice(4) }).end()
    else response.writeHead(url === '/gone' ? 404 : 200, { 'content-type': 'text/html' }).end('<h1>Hello</h1>')
  })

/** Starts a mock Search API with the documented validation rules. Other paths are proxied to the model server. */
export async function startSearchServer(testEnvironment, results, prefix = '') {
  const searches = []
  const key = testEnvironment.env.DEEPSEEK_API_KEY
  const { url } = await startHttpServer(async (request, response) => {
    const { method, headers } = request
    if (request.url !== `${prefix}/v1/tools/search`) {
      const upstreamRequest = forward(
        testEnvironment.model.url + request.url.slice(prefix.length),
        { method, headers },
        (upstreamResponse) =>
          upstreamResponse.pipe(response.writeHead(upstreamResponse.statusCode, upstreamResponse.headers)),
      )
      return void request.pipe(upstreamRequest)
    }
    const sendJson = (status, body) => response.writeHead(status).end(JSON.stringify(body))
    const { query, count = 10 } = await json(request)
    searches.push(query)
    if (method !== 'POST' || headers.authorization !== `Bearer ${key}`)
      return sendJson(401, { error: { message: 'No' } })
    if (!query || Array.from(query).length > 128 || count < 1 || count > 50)
      return sendJson(400, { error: { message: 'Out of range' } })
    if (query === 'busy') return sendJson(429, { error: { message: `Slow down, ${key}` } })
    if (query === 'moved') return response.writeHead(307, { location: request.url }).end()
    sendJson(200, query === 'odd' ? {} : { results: query === 'nothing' ? [] : results.slice(0, count) })
  })
  testEnvironment.env.DEEPSEEK_BASE_URL = `${url}${prefix}/v1`
  return searches
}
