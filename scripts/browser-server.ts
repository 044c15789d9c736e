// Vitest's global setup: one Chromium for all test files, launched when the first test requests it.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { BrowserServer } from 'playwright-core'
import type { TestProject } from 'vitest/node'
import { LAUNCH_OPTIONS } from '../packages/host/testkit/src/chromium.ts'

const HOST = '127.0.0.1'

export async function setup(project: TestProject): Promise<() => Promise<void>> {
  // The endpoint gives control of the browser, so other local users must not be able to guess this path.
  const path = `/${randomUUID()}`
  let browserServer: Promise<BrowserServer> | undefined

  async function launchBrowserServer(): Promise<BrowserServer> {
    const { chromium } = await import('playwright-core')
    const launched = await chromium.launchServer({ ...LAUNCH_OPTIONS, host: HOST })
    // After a crash, the next request launches a new browser.
    return launched.on('close', () => (browserServer = undefined))
  }

  const server = createServer((request, response) => {
    if (request.url !== path) return void response.writeHead(404).end()
    browserServer ??= launchBrowserServer()
    browserServer.then(
      (launched) => response.end(launched.wsEndpoint()),
      (error: unknown) => response.writeHead(500).end(String(error)),
    )
  }).listen(0, HOST)
  await once(server, 'listening')
  project.provide('browserEndpointUrl', `http://${HOST}:${(server.address() as AddressInfo).port}${path}`)

  return async () => {
    server.close()
    // A launch error was already reported by the tests that requested the browser.
    const launched = await browserServer?.catch(() => undefined)
    await launched?.close()
  }
}
