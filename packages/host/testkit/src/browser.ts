import type { Browser, Page } from 'playwright-core'
import { inject, onTestFinished, test } from 'vitest'
import { CHROMIUM_PATH, LAUNCH_OPTIONS } from './chromium.ts'
import type { Machine, Run } from './machine.ts'
import { waitUntil } from './wait.ts'

const NO_CHROMIUM = 'there is no Chromium on PATH. Install one, or set CHROMIUM to its path'

/** Defines a test that needs Chromium. Without Chromium, it is skipped with a warning, or fails in CI. */
export function browserTest(name: string, body: () => Promise<void>): void {
  test(name, async ({ skip }) => {
    if (!CHROMIUM_PATH && !process.env.CI) {
      process.stderr.write(`Skipping "${name}": ${NO_CHROMIUM}.\n`)
      skip(NO_CHROMIUM)
    }
    await body()
  })
}

export interface Web {
  /** Has no trailing slash. */
  url: string
  /** The sign-in link. */
  link: string
  token: string
  run: Run
  stop(signal?: NodeJS.Signals): Promise<Run>
  /** Stops it if it is running, and starts it again on the same port. */
  restart(): Promise<void>
}

/** Starts `dsh web` on an unused port. `args` come first, so they may start with launcher options. */
export async function startWeb(machine: Machine, args: string[] = []): Promise<Web> {
  async function startServer(port: string): Promise<Pick<Web, 'url' | 'link' | 'token' | 'run'>> {
    const run = machine.start(['web', ...args, '--no-open', '--port', port])
    const findLink = (): string | undefined => /http:\S+(?=\n)/.exec(run.stdout)?.[0]
    await waitUntil(() => findLink() !== undefined || run.code !== undefined)
    const link = findLink()
    if (!link) throw new Error(`dsh web exited with ${run.code}: ${run.stderr}`)
    const { origin, searchParams } = new URL(link)
    return { url: origin, link, token: searchParams.get('token')!, run }
  }
  const web: Web = {
    ...(await startServer('0')),
    stop(signal = 'SIGTERM') {
      web.run.child.kill(signal)
      return web.run.ended
    },
    async restart() {
      await web.stop()
      Object.assign(web, await startServer(new URL(web.url).port))
    },
  }
  return web
}

export interface PageOptions {
  /** The value of `prefers-color-scheme`. */
  theme?: 'light' | 'dark'
  width?: number
  /** The browser's language, such as `zh-CN`. */
  locale?: string
}

export interface OpenPage {
  page: Page
  /** Console errors and uncaught exceptions so far. */
  errors: string[]
  /** Runs axe, and describes each serious or critical finding. */
  runAxe: () => Promise<string[]>
}

/** Opens `link` in a new browser context, which closes when the test ends. */
export async function openPage(link: string, options: PageOptions = {}): Promise<OpenPage> {
  const { theme = 'light', width = 1280, locale = 'en-US' } = options
  const browser = await connectBrowser()
  onTestFinished(() => browser.close())
  // With `reducedMotion`, axe cannot measure the contrast of an element during a fade-in.
  const context = await browser.newContext({
    colorScheme: theme,
    locale,
    viewport: { width, height: 800 },
    reducedMotion: 'reduce',
  })
  context.setDefaultTimeout(20_000)
  const page = await context.newPage()
  const errors: string[] = []
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
  page.on('pageerror', (error) => errors.push(error.message))
  await page.goto(link)

  async function runAxe(): Promise<string[]> {
    const { AxeBuilder } = await import('@axe-core/playwright')
    const { violations } = await new AxeBuilder({ page })
      // The default mode opens a second page for each run, only to support cross-origin frames.
      .setLegacyMode()
      .options({ resultTypes: ['violations'] })
      .analyze()
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`))
  }
  return { page, errors, runAxe }
}

/** Connects to the test run's shared Chromium, or launches one if the Vitest config provides none. */
async function connectBrowser(): Promise<Browser> {
  if (!CHROMIUM_PATH) throw new Error(NO_CHROMIUM)
  const { chromium } = await import('playwright-core')
  const endpointUrl = inject('browserEndpointUrl')
  if (!endpointUrl) return chromium.launch(LAUNCH_OPTIONS)
  const response = await fetch(endpointUrl)
  if (!response.ok) throw new Error(`Launching ${CHROMIUM_PATH} failed: ${await response.text()}`)
  return chromium.connect(await response.text())
}
