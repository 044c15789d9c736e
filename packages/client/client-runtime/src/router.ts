import type { Context } from 'cordis'
import { createSnapshotStore, type ReadonlyStore } from './store.ts'

declare module 'cordis' {
  interface Context {
    router: Router
  }
}

export interface Router {
  /** The URL path, such as `/s/<id>`, without the query string. */
  path: ReadonlyStore<string>
  navigate: (to: string, options?: { replace?: boolean }) => void
}

export function router(ctx: Context): void {
  const path = createSnapshotStore(location.pathname)
  const syncPath = (): void => path.set(location.pathname)
  ctx.effect(() => {
    addEventListener('popstate', syncPath)
    return () => removeEventListener('popstate', syncPath)
  })
  ctx.provide('router', {
    path,
    navigate(to, { replace = to === location.pathname + location.search } = {}) {
      history[replace ? 'replaceState' : 'pushState'](null, '', to)
      syncPath()
    },
  } satisfies Router)
}
