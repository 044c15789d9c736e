import type { Context } from 'cordis'
import { Servers } from './servers.tsx'
import { registerTexts } from './strings.ts'
import './mcp.css'

export const inject = ['slots', 'locale', 'router', 'sessions', 'remote']

/** Registers the settings section only while a server is configured or a config file is unreadable. */
export function apply(ctx: Context): void {
  const t = registerTexts(ctx)
  const { revisions } = ctx.sessions
  let disposeSection: (() => unknown) | undefined
  let lastRevision: number | undefined

  async function syncSection(): Promise<void> {
    const revision = revisions.getSnapshot().mcp
    if (revision === lastRevision) return
    lastRevision = revision
    const result = await ctx.remote.mcp.status()
    if (!result.ok || lastRevision !== revision) return
    if (result.value.servers.length || result.value.problem) {
      disposeSection ??= ctx.slots.register(
        { name: 'settings.section', id: 'mcp', order: -2.5, label: () => t('title') },
        Servers,
      )
    } else {
      disposeSection?.()
      disposeSection = undefined
    }
  }

  // Fetch only on the settings route, to avoid a request on the initial page load.
  const { path } = ctx.router
  function syncOnSettingsRoute(): void {
    if (path.getSnapshot().startsWith('/settings')) void syncSection()
    else lastRevision = undefined
  }
  syncOnSettingsRoute()
  ctx.effect(() => path.subscribe(syncOnSettingsRoute))
  ctx.effect(() => revisions.subscribe(syncOnSettingsRoute))
  ctx.effect(() => () => (lastRevision = undefined))
}
