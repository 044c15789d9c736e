import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { chromium, type Page } from 'playwright-core'
import { createTextResponse, DSH, createSseFrame } from './agent.ts'
import { sampleMedian, reportResult, createTempDirectory, measureDuration } from './measure.ts'
import { writeSession } from './sessions.ts'

const STREAM_SECONDS = 8
const LONG_RESPONSE_DELTAS = 500_000
const END_MARKER = 'Finished.'
const MARKDOWN =
  '## A heading\n\nSome **prose** with `code` and a [link](https://example.com), which runs on for a while.\n\n- one item\n- another\n\n```ts\nconst value = compute(1, 2)\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n'.match(
    /[^]{1,4}/g,
  )!

interface Server {
  url: string
  link: string
  call: (endpoint: string, args: object) => Promise<unknown>
  stop: () => Promise<unknown>
}

export async function benchWeb(): Promise<void> {
  const home = createTempDirectory()
  const model = await startModel()
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    DSH_HOME: `${home}/dsh`,
    DEEPSEEK_API_KEY: 'bench',
    DEEPSEEK_BASE_URL: model.url,
  }
  // Each turn has a prompt, a reply and a result.
  const long = writeSession(env.DSH_HOME, home, 1667)
  const measureStartup = async (): Promise<number> => {
    const startTime = performance.now()
    const server = await startServer(home, env)
    const ms = performance.now() - startTime
    await server.stop()
    return ms
  }
  reportResult('Web: server startup', await sampleMedian(5, measureStartup))

  const server = await startServer(home, env)
  await server.call('sessions/list', {})
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim()
  const browser = await chromium.launch({ executablePath })
  const page = await browser.newPage()
  await benchLoad(page, server)
  reportResult('Web: open a session of 5,000 messages', await sampleMedian(5, () => openSession(page, long)))
  model.deltasPerSecond = 1000
  await benchStream(page, server)
  model.deltasPerSecond = LONG_RESPONSE_DELTAS
  await benchLongResponse(page, server)
  await browser.close()
  model.deltasPerSecond = 100
  await benchConcurrentSessions(server, home)
  await server.stop()
  model.close()
}

async function benchLoad(page: Page, { link }: Server): Promise<void> {
  const listFetchedResources = (): Promise<{ name: string; transferSize: number }[]> =>
    page.evaluate(
      `performance.getEntriesByType('resource').filter(({ name, transferSize }) => transferSize && !name.includes('/api/')).map((entry) => entry.toJSON())`,
    )
  await page.goto(link, { waitUntil: 'networkidle' })
  const first = await listFetchedResources()
  const script = first
    .filter(({ name }) => name.includes('.js'))
    .reduce((bytes, { transferSize }) => bytes + transferSize, 0)
  reportResult('Web: compressed JavaScript on first load', script / 1000, 'KB')
  reportResult('Web: requests on first load, including the HTML', first.length + 1, '')
  await page.reload({ waitUntil: 'networkidle' })
  reportResult('Web: requests on reload, excluding the HTML', (await listFetchedResources()).length, '')
}

/** Measures the time from the click to the frame that renders the session's last turn. */
async function openSession(page: Page, id: string): Promise<number> {
  await page.evaluate(`history.pushState(null, '', '/'), dispatchEvent(new PopStateEvent('popstate'))`)
  await sleep(300)
  return page.evaluate(`new Promise((resolve) => {
    const startTime = performance.now()
    document.querySelector('a[href="/s/${id}"]').click()
    const pollRender = () => (document.querySelector('main').textContent.length > 2000 ? resolve(performance.now() - startTime) : requestAnimationFrame(pollRender))
    pollRender()
  })`)
}

async function writePrompt(page: Page, url: string): Promise<void> {
  await page.goto(url, { waitUntil: 'networkidle' })
  await page.getByRole('textbox', { name: 'Message' }).fill('Stream.')
}

async function benchLongResponse(page: Page, { url }: Server): Promise<void> {
  const measureRender = (begin: () => Promise<unknown>): Promise<number> =>
    measureDuration(() => begin().then(() => page.getByText(END_MARKER, { exact: true }).waitFor()))
  await writePrompt(page, url)
  reportResult(
    `Web: render a response with ${LONG_RESPONSE_DELTAS} deltas`,
    await measureRender(() => page.keyboard.press('Enter')),
  )
  reportResult('Web: render the same response after a reload', await measureRender(() => page.reload()))
}

async function benchStream(page: Page, { url }: Server): Promise<void> {
  await writePrompt(page, url)
  await page.evaluate(
    `window.longTasks = [], new PerformanceObserver((list) => longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe({ type: 'longtask' })`,
  )
  await page.keyboard.press('Enter')
  // Sleep instead of polling, because polling would add main-thread tasks.
  await sleep(STREAM_SECONDS * 1000 + 2000)
  const tasks = await page.evaluate<number[]>('longTasks')
  await page.getByText(END_MARKER, { exact: true }).waitFor()
  reportResult(
    'Web: tasks over 50 ms while streaming 1,000 deltas/s',
    tasks.length,
    tasks.length ? `(max ${Math.max(...tasks)} ms)` : '',
  )
}

async function benchConcurrentSessions({ call: callRemote }: Server, cwd: string): Promise<void> {
  const ids: unknown[] = []
  for (let index = 0; index < 50; index++) ids.push(await callRemote('sessions/create', { cwd }))
  await Promise.all(ids.map((id) => callRemote('chat/send', { id, prompt: { text: 'Stream.' } })))
  const samples: number[] = []
  for (const end = performance.now() + (STREAM_SECONDS - 2) * 1000; performance.now() < end; await sleep(10)) {
    const isList = samples.length % 2
    samples.push(
      await measureDuration(() =>
        isList ? callRemote('sessions/list', {}) : callRemote('chat/open', { id: ids[samples.length % 50] }),
      ),
    )
  }
  reportResult(
    'Web: call latency with 50 streaming sessions, p99',
    samples.sort((a, b) => a - b)[Math.floor(samples.length * 0.99)]!,
  )
}

/** Streams Markdown at a steady rate. */
async function startModel(): Promise<{ url: string; deltasPerSecond: number; close(): void }> {
  const server = createServer(async (request, response) => {
    const body = Buffer.concat((await request.toArray()) as Buffer[])
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    if (!body.includes('"tools"')) return void response.end(createTextResponse(2))
    const startTime = performance.now()
    const total = Math.min(model.deltasPerSecond * STREAM_SECONDS, LONG_RESPONSE_DELTAS)
    for (let sent = 0; sent < total; await sleep(5)) {
      const due = Math.min(((performance.now() - startTime) / 1000) * model.deltasPerSecond, total)
      for (; sent < due; sent++) response.write(createSseFrame({ content: MARKDOWN[sent % MARKDOWN.length] }))
    }
    response.end(createSseFrame({ content: `\n\`\`\`\n\n${END_MARKER}` }) + createTextResponse(0))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const closeServer = (): void => server.close().closeAllConnections()
  const model = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    deltasPerSecond: 0,
    close: closeServer,
  }
  return model
}

async function startServer(cwd: string, env: NodeJS.ProcessEnv): Promise<Server> {
  const child = spawn(process.execPath, [DSH, 'web', '--no-open', '--port', '0'], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  process.once('exit', () => child.kill())
  const link = /http:\S+/.exec(String(await once(child.stdout, 'data')))![0]
  const { origin: url, searchParams } = new URL(link)
  const headers = { authorization: `Bearer ${searchParams.get('token')}`, 'content-type': 'application/json' }
  async function callRemote(endpoint: string, args: object): Promise<unknown> {
    const response = await fetch(`${url}/api/${endpoint}`, { method: 'POST', headers, body: JSON.stringify({ args }) })
    const result = (await response.json()) as { ok: boolean; value?: unknown }
    if (!result.ok) throw new Error(`${endpoint}: ${JSON.stringify(result)}`)
    return result.value
  }
  return { url, link, call: callRemote, stop: () => (child.kill(), once(child, 'exit')) }
}
