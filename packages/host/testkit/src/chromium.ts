import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { LaunchOptions } from 'playwright-core'

declare module 'vitest' {
  interface ProvidedContext {
    /** A GET request to this URL returns the WebSocket endpoint of the test run's shared Chromium. */
    browserEndpointUrl?: string
  }
}

export const CHROMIUM_PATH =
  process.env.CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((directory) => join(directory, name)))
    .find((path) => existsSync(path))

const DISABLED_FEATURES = [
  // Each browser context would load the address bar's popups in an extra renderer process.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  // Chromium reads only the last --disable-features, so these repeat Playwright's: input timing and context lifetime,
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'PaintHolding',
  // and requests that the test did not make.
  'AimEnabled',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PreconnectToSearch',
]

export const LAUNCH_OPTIONS: LaunchOptions = {
  executablePath: CHROMIUM_PATH,
  args: ['--disable-gpu', `--disable-features=${DISABLED_FEATURES.join(',')}`],
}
