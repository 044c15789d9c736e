import type {} from '@dsh/interaction'
import type { Context } from 'cordis'
import * as z from 'zod'
import { WritablePaths } from './writable-paths.ts'
import { ReloadLock } from './reload-lock.ts'
import { type Lag, Reloader } from './reloader.ts'

declare module 'cordis' {
  interface Context {
    /** `lag` is set while the running tree is out of date with its files, and gives the reason. */
    hmr: { readonly lag: Lag | undefined }
  }
  interface Events {
    /** Edits were applied, or `ctx.hmr.lag` changed. */
    'hmr/change'(): void
  }
}

export const name = 'hmr'
// No injected service can be removed by a reload.
export const inject = ['launch', 'loader']

export const Config = z
  .strictObject({
    /** Directories that reload without confirmation even if an agent can write there, which bypasses the sandbox. */
    trust: z.array(z.string().regex(/^(~[/\\]|[/\\]|[A-Za-z]:)/, 'must be absolute or start with ~/')).default([]),
    /** Rows that cannot restart while dsh runs, such as the app's. An edit that would restart one is rejected. */
    pinned: z.array(z.string()).default(['web-app']),
  })
  .prefault({})

/** Polling also detects a save by rename, a changed symlink and a directory that a build recreates. */
const POLL_INTERVAL_MS = 200

export function apply(ctx: Context, { trust, pinned }: z.output<typeof Config>): void {
  const { loader } = ctx
  if (!loader.origin) return
  const reloader = new Reloader(ctx, loader.origin, {
    pinned,
    lock: new ReloadLock(ctx),
    writablePaths: new WritablePaths(ctx, trust),
  })
  ctx.provide('hmr', reloader)
  ctx.effect(() => {
    const timer = setInterval(() => reloader.poll(), POLL_INTERVAL_MS).unref()
    return () => clearInterval(timer)
  })

  ctx.inject(['commands'], ({ commands }) => {
    commands.register({
      name: 'reload',
      description: 'Apply edited patches and plugins, even those that an agent could have written',
      handler: () => reloader.confirm(),
    })
  })
}
