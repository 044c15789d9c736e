import { Slot, type Translate, useClient, useSlot, useStore } from '@dsh/client-runtime'
import { Button, EmptyState, IconButton, Logo, Spinner } from '@dsh/ui-kit'
import { Compass, PanelLeft } from 'lucide-react'
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useRef } from 'react'
import type { Layout } from './state.ts'

export function Frame({ t, layout }: { t: Translate; layout: Layout }): ReactNode {
  const { isOpen, isDrawer } = useStore(layout.sidebar)
  const hasSidebar = useSlot('sidebar').length > 0
  const main = useRef<HTMLElement>(null)
  const toggle = useRef<HTMLButtonElement>(null)
  const isDrawerOpen = hasSidebar && isDrawer && isOpen
  useEffect(() => void (main.current!.inert = isDrawerOpen), [isDrawerOpen])

  function skipToMain(event: MouseEvent): void {
    event.preventDefault()
    main.current!.focus()
  }

  function closeOnEscape(event: KeyboardEvent): void {
    // Menus and dialogs in the sidebar handle Escape themselves.
    if (event.key !== 'Escape' || !isDrawerOpen || (event.target as Element).closest('dialog, [popover]')) return
    layout.showSidebar(false)
    toggle.current!.focus()
  }

  return (
    <div className="layout" data-open={isOpen} data-drawer={isDrawer}>
      <a className="layout-skip" href="#main" onClick={skipToMain}>
        {t('skip')}
      </a>
      {hasSidebar && (
        <aside className="layout-side" aria-label={t('sidebar')} onKeyDown={closeOnEscape}>
          <div className="layout-head">
            <span className="layout-brand">
              <Logo size={20} />
              dsh
            </span>
            <IconButton
              ref={toggle}
              label={t(isOpen ? 'hide' : 'show')}
              side="right"
              aria-expanded={isOpen}
              onClick={() => layout.showSidebar(!isOpen)}
            >
              <PanelLeft />
            </IconButton>
          </div>
          <div className="layout-sidebar" hidden={!isOpen}>
            <Slot name="sidebar" />
          </div>
        </aside>
      )}
      {isDrawerOpen && <div className="layout-backdrop" onClick={() => layout.showSidebar(false)} />}
      <main ref={main} id="main" className="layout-main" tabIndex={-1}>
        <OfflineBanner t={t} />
        <Page t={t} />
      </main>
      <Slot name="shell.overlay" />
    </div>
  )
}

function Page({ t }: { t: Translate }): ReactNode {
  const { router } = useClient()
  const path = useStore(router.path)
  const homeButton = path !== '/' && <Button onClick={() => router.navigate('/')}>{t('home')}</Button>
  const notFoundPage = (
    <EmptyState className="layout-missing" icon={<Compass />} title={t('notFound')} action={homeButton}>
      {t('notFoundHint')}
    </EmptyState>
  )
  return (
    <div className="layout-page">
      <Slot name="main" path={path} fallback={notFoundPage} />
    </div>
  )
}

function OfflineBanner({ t }: { t: Translate }): ReactNode {
  const isOffline = useStore(useClient().connection.state, (state) => state === 'offline')
  // The live region is always mounted, because screen readers announce changes only in an existing region.
  return (
    <div aria-live="polite">
      {isOffline && (
        <p className="layout-offline">
          <Spinner />
          {t('offline')}
        </p>
      )}
    </div>
  )
}
