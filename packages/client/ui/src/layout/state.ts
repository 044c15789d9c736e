import { createPreference, createSnapshotStore, type ReadonlyStore } from '@dsh/client-runtime'
import type { Context } from 'cordis'

declare module 'cordis' {
  interface Context {
    layout: Layout
  }
}

interface SidebarState {
  isOpen: boolean
  /** True on narrow viewports, where the sidebar overlays the page. */
  isDrawer: boolean
}

export interface Layout {
  sidebar: ReadonlyStore<SidebarState>
  showSidebar: (isOpen: boolean) => void
}

/** The collapsed state persists in the browser. A drawer is initially closed, and closes on navigation. */
export function createLayout(ctx: Context): Layout {
  const preference = createPreference('sidebar')
  const narrowViewport = matchMedia('(max-width: 767px)')
  const getInitialState = (): SidebarState => ({
    isDrawer: narrowViewport.matches,
    isOpen: !narrowViewport.matches && preference.getSnapshot() !== 'collapsed',
  })
  const sidebar = createSnapshotStore(getInitialState())
  const resetSidebar = (): void => sidebar.set(getInitialState())
  ctx.effect(() => ctx.router.path.subscribe(() => narrowViewport.matches && resetSidebar()))
  ctx.effect(() => {
    narrowViewport.addEventListener('change', resetSidebar)
    return () => narrowViewport.removeEventListener('change', resetSidebar)
  })
  return {
    sidebar,
    showSidebar(isOpen) {
      if (!narrowViewport.matches) preference.set(isOpen ? 'open' : 'collapsed')
      sidebar.set({ isOpen, isDrawer: narrowViewport.matches })
    },
  }
}
