// First, so that every other style sheet comes after the kit's.
import '@dsh/ui-kit'
import { ClientContext, startRuntime } from '@dsh/client-runtime'
import { Context } from 'cordis'
import { createRoot } from 'react-dom/client'
import { type BootEntry, Plugins } from './plugins.ts'
import { Shell, SHELL_TEXTS } from './shell.tsx'

declare global {
  interface Window {
    __DSH_BOOT__?: { entries: BootEntry[] }
  }
}

const LOG_WARNINGS = 1

async function main(): Promise<void> {
  const entries = window.__DSH_BOOT__?.entries ?? []
  const ctx = new Context()
  ctx.logger.exporter({ levels: { default: LOG_WARNINGS }, export: ({ args }) => console.error(...args) })
  await startRuntime(ctx)
  ctx.locale.register('shell', SHELL_TEXTS)

  const plugins = new Plugins(ctx)
  const isSignedIn = ctx.connection.state.getSnapshot() !== 'signed-out'
  if (isSignedIn) await plugins.startFeatures(entries)
  createRoot(document.getElementById('root')!).render(
    <ClientContext value={ctx}>
      <Shell />
    </ClientContext>,
  )
  // Installed plugins start after the first render, so a slow one cannot block it.
  if (isSignedIn) await plugins.startInstalled(entries)
}

void main()
