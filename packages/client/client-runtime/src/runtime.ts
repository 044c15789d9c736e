import type { Context } from 'cordis'
import { connection } from './connection.ts'
import { Locale } from './locale.ts'
import { remote } from './remote.ts'
import { router } from './router.ts'
import { sessions } from './sessions.ts'
import { Slots } from './slots.ts'
import { theme } from './theme.ts'

/** Mounts the services available to every client plugin. `ctx` is the client's root context. */
export async function startRuntime(ctx: Context): Promise<void> {
  for (const service of [Slots, Locale, theme, connection, router, remote, sessions]) await ctx.plugin(service)
  ctx.locale.register('runtime', {
    en: { failed: 'The plugin {plugin} failed: {errorMessage}', retry: 'Try again' },
    zh: { failed: '插件 {plugin} 出错：{errorMessage}', retry: '重试' },
  })
}
