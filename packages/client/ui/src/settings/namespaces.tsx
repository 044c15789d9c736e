import { Slot, useClient, useRemote } from '@dsh/client-runtime'
import { Badge, EmptyState } from '@dsh/ui-kit'
import { Blocks } from 'lucide-react'
import { SchemaForm } from './form.tsx'
import { Heading, QueryResult } from './components.tsx'
import { useText } from './strings.ts'

/** These namespaces have dedicated forms, which require confirmation to send a key or grant a permission. */
const EXCLUDED_NAMESPACES = new Set(['providers', 'permissions'])

export function Namespaces() {
  const t = useText()
  const { remote } = useClient()
  const query = useRemote(() => remote.settings.list(), [], 'settings')
  return (
    <>
      <Heading title={t('plugins')}>{t('pluginsHint')}</Heading>
      <QueryResult query={query}>
        {(allEntries) => {
          const entries = allEntries.filter(({ ns }) => !EXCLUDED_NAMESPACES.has(ns))
          if (!entries.length) return <EmptyState icon={<Blocks />} title={t('noNamespaces')} />
          return entries.map((entry) => (
            <section key={entry.ns} className="settings-card settings-namespace">
              <h3>
                <span className="dsh-mono">{entry.ns}</span>
                {entry.applies === 'restart' && <Badge>{t('needsRestart')}</Badge>}
              </h3>
              <Slot name="settings.plugin.item" only={entry.ns} fallback={<SchemaForm entry={entry} />} />
            </section>
          ))
        }}
      </QueryResult>
      <Slot name="settings.plugin.card" />
    </>
  )
}
