import { getSlotLabel, Slot, useClient, useSlot } from '@dsh/client-runtime'
import { IconButton } from '@dsh/ui-kit'
import { Blocks, KeyRound, ListTree, Plug, Puzzle, SlidersHorizontal, X } from 'lucide-react'
import { type MouseEvent, type ReactNode } from 'react'
import { useText } from './strings.ts'

const ICONS = new Map([
  ['general', <SlidersHorizontal />],
  ['providers', <KeyRound />],
  ['mcp', <Plug />],
  ['plugins', <Blocks />],
  ['tree', <ListTree />],
])

export function SettingsPage({ matched, close }: { matched: string; close: () => void }): ReactNode {
  const t = useText()
  const { router } = useClient()
  const sections = useSlot('settings.section')
  const current = sections.find(({ id = '' }) => encodeURIComponent(id) === matched) ?? sections[0]

  function handleLinkClick(event: MouseEvent<HTMLAnchorElement>): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return
    event.preventDefault()
    router.navigate(event.currentTarget.pathname, { replace: true })
  }

  return (
    <div className="settings">
      <div className="settings-head">
        <h1>{t('title')}</h1>
        <IconButton label={t('close')} onClick={close}>
          <X />
        </IconButton>
      </div>
      <nav className="settings-nav" aria-label={t('sections')}>
        {sections.map((section) => (
          <a
            key={section.uid}
            href={`/settings/${encodeURIComponent(section.id ?? '')}`}
            aria-current={section === current ? 'page' : undefined}
            onClick={handleLinkClick}
          >
            {ICONS.get(section.id ?? '') ?? <Puzzle />}
            {getSlotLabel(section)}
          </a>
        ))}
      </nav>
      <div className="settings-body" key={current?.uid}>
        <div className="settings-column">
          {current && <Slot name="settings.section" only={current.id} close={close} />}
        </div>
      </div>
    </div>
  )
}
