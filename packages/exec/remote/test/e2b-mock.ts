import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { createTempDirectory } from '@dsh/testkit'
import type { components } from 'e2b'
import { onTestFinished } from 'vitest'

const KEY = `e2b_${'0'.repeat(40)}`
const TOKEN = 'envd-token'
const SANDBOX: components['schemas']['Sandbox'] = {
  templateID: 'base',
  sandboxID: 'sandbox1',
  clientID: 'client',
  envdVersion: '0.6.0',
  envdAccessToken: TOKEN,
}

/** A message of a Connect stream: a flag, a length and JSON. */
function encodeEnvelope(message, flag = 0) {
  const json = Buffer.from(JSON.stringify(message))
  const head = Buffer.from([flag, 0, 0, 0, 0])
  head.writeUInt32BE(json.length, 1)
  return Buffer.concat([head, json])
}

/** Mocks the subset of E2B's API and process service that dsh uses. Commands run locally. */
export async function startE2b() {
  const home = createTempDirectory({}, '/var/tmp')
  const children = new Map()
  const calls = []
  const requestBodies = []

  function startProcess({ process: { cmd, args } }, response) {
    const child = spawn(cmd, args, { cwd: home, env: { HOME: home, PATH: process.env.PATH } })
    const sendEvent = (event) => response.write(encodeEnvelope({ event }))
    children.set(child.pid, child)
    response.writeHead(200, { 'content-type': 'application/connect+json' })
    sendEvent({ start: { pid: child.pid } })
    child.stdin.on('error', () => {})
    for (const name of ['stdout', 'stderr'])
      child[name].on('data', (bytes) => sendEvent({ data: { [name]: bytes.toString('base64') } }))
    child.on('close', (exitCode) => {
      sendEvent({ end: { exitCode, exited: true } })
      response.end(encodeEnvelope({}, 2))
    })
  }

  const server = createServer(async (request, response) => {
    const { url, headers } = request
    const body = await buffer(request)
    const sendReply = (status, value?) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value))
    const method = /^\/process\.Process\/(\w+)$/.exec(url)?.[1]
    const isAllowed = method ? headers['x-access-token'] === TOKEN : headers['x-api-key'] === KEY
    if (!isAllowed) return sendReply(401, { code: 401, message: 'Invalid API key' })
    if (method === 'Start') return startProcess(JSON.parse(body.subarray(5)), response)
    if (method) {
      const { process: selector, input } = JSON.parse(body)
      const { stdin } = children.get(selector.pid)
      if (method === 'SendInput') stdin.write(Buffer.from(input.stdin, 'base64'))
      else stdin.end()
      return sendReply(200, {})
    }
    calls.push(url)
    requestBodies.push(String(body))
    if (url === '/v2/sandboxes' || url === '/v2/sandboxes/sandbox1/connect') return sendReply(201, SANDBOX)
    return /^\/sandboxes\/sandbox1\/(pause|timeout)$/.test(url)
      ? sendReply(204)
      : sendReply(404, { code: 404, message: url })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    for (const child of children.values()) child.stdin.end()
    server.close().closeAllConnections()
  })
  const url = `http://127.0.0.1:${server.address().port}`
  return { home, calls, requestBodies, env: { E2B_API_URL: url, E2B_SANDBOX_URL: url, E2B_API_KEY: KEY } }
}
