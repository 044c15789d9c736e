import { once } from 'node:events'
import { EXIT } from '@dsh/boot'
import { getErrorMessage } from '@dsh/util'
import { isLoopback } from '@dsh/webserver'
import type { Context } from 'cordis'
import type {} from './startup.ts'

export const name = 'web-app'
export const inject = ['launch', 'webServer', 'webRuntime', 'webStartup']

/** Prints the sign-in link after every row has started, and serves until `signal` aborts. */
export function apply(ctx: Context): void {
  const { webServer, webRuntime, webStartup } = ctx
  ctx.effect(() =>
    ctx.launch.app(async (signal) => {
      const links = new Set([
        webServer.createLink(),
        ...webRuntime.lanAddresses.map((host) => webServer.createLink({ host })),
      ])
      const lines = [...links].map((link) => `  ${link}\n`).join('')
      process.stdout.write(
        `dsh is running. This link signs a browser in, so keep it private:\n\n${lines}\nCtrl+C stops it.\n`,
      )
      if (!isLoopback(webServer.host)) {
        ctx.logger.warn(
          'Other machines can connect, and plain HTTP is not encrypted. Prefer an SSH tunnel or an HTTPS proxy.',
        )
      }
      if (webStartup.open && hasDesktop()) {
        openBrowser(webServer.createLink({ once: true })).catch((error: unknown) => {
          ctx.logger.warn('Could not open a browser: %s', getErrorMessage(error))
        })
      }
      if (!signal.aborted) await once(signal, 'abort')
      return EXIT.completed
    }),
  )
}

/** Without a desktop, `open` would start a text browser in the terminal, or a browser on the SSH server's display. */
function hasDesktop(): boolean {
  const { SSH_CONNECTION, DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME, BROWSER } = process.env
  if (DISPLAY || WAYLAND_DISPLAY || WSL_DISTRO_NAME || BROWSER) return true
  return process.platform !== 'linux' && !SSH_CONNECTION
}

async function openBrowser(link: string): Promise<void> {
  const { default: open } = await import('open')
  await once(await open(link), 'exit')
}
