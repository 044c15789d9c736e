import type { Json } from '@dsh/api'
import type { PluginEntry } from '@dsh/api/remote'
import { useClient, useRemote } from '@dsh/client-runtime'
import { Badge, Collapsible, EmptyState, Input, Notice, StateDot } from '@dsh/ui-kit'
import { isRecord } from '@dsh/util'
import { Search } from 'lucide-react'
import { useState } from 'react'
import { Heading, QueryResult } from './components.tsx'
import { useText } from './strings.ts'

const DOT_STATES = {
  active: 'success',
  loading: 'running',
  waiting: 'warning',
  failed: 'error',
  disabled: 'idle',
  unloaded: 'idle',
} as const

export function Tree() {
  const t = useText()
  const { remote } = useClient()
  const query = useRemote(() => remote.plugins.list(), [], 'plugins')
  const { value: lag } = useRemote(() => remote.plugins.lag(), [], 'plugins')
  const [search, setSearch] = useState('')
  const searchTerms = search.toLowerCase().split(/\s+/)
  function matchesSearch({ id, module, state, layers, config }: PluginEntry): boolean {
    const text = [id, module, t(state), ...layers, ...formatYamlLines(config)].join(' ').toLowerCase()
    return searchTerms.every((term) => text.includes(term))
  }
  return (
    <>
      <Heading title={t('tree')}>{t('treeHint')}</Heading>
      {lag && <Notice tone={lag.kind === 'failed' ? 'error' : 'warning'}>{lag.text}</Notice>}
      <Input
        type="search"
        icon={<Search />}
        aria-label={t('searchRows')}
        placeholder={t('searchRows')}
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <QueryResult query={query}>{(rows) => <Layers rows={rows.filter(matchesSearch)} />}</QueryResult>
    </>
  )
}

/** Groups `rows` by the layer that inserted them. */
function Layers({ rows }: { rows: PluginEntry[] }) {
  const t = useText()
  if (!rows.length) return <EmptyState icon={<Search />} title={t('noRows')} />
  return [...new Set(rows.map(({ layers }) => layers[0]))].map((layer) => {
    const layerRows = rows.filter(({ layers }) => layers[0] === layer)
    return (
      <section key={layer} className="settings-layer">
        <h3>
          <span className="dsh-mono">{layer}</span> <Badge>{layerRows.length}</Badge>
        </h3>
        <div className="settings-card settings-list settings-tree">
          {layerRows.map((row) => (
            <Row key={row.id} row={row} />
          ))}
        </div>
      </section>
    )
  })
}

function Row({ row }: { row: PluginEntry }) {
  const t = useText()
  const { id, module, state, waitsFor, error, config, layers, configuredAt, disabledAt } = row
  const details = [
    ['module', module],
    ['waitsFor', waitsFor.join(', ')],
    ['insertedBy', layers[0]],
    ['patchedBy', layers.slice(1).join('\n')],
    ['configuredAt', configuredAt],
    ['disabledAt', disabledAt],
  ] as const
  const title = (
    <>
      <StateDot state={DOT_STATES[state]} />
      <span className="settings-name dsh-truncate">{id}</span>
      <span className="settings-module dsh-mono dsh-truncate">{module}</span>
      {layers.length > 1 && <Badge tone="info">{t('patched')}</Badge>}
      <span className="settings-end">{t(state)}</span>
    </>
  )
  return (
    <Collapsible title={title}>
      <div className="settings-form" role="group" aria-label={id}>
        {error && <Notice tone="error">{error}</Notice>}
        <dl className="settings-facts">
          {details.map(
            ([name, detail]) =>
              detail && (
                <div key={name}>
                  <dt>{t(name)}</dt>
                  <dd className="dsh-mono">{detail}</dd>
                </div>
              ),
          )}
        </dl>
        {config !== null && <pre className="settings-config dsh-mono">{formatYamlLines(config).join('\n')}</pre>}
      </div>
    </Collapsible>
  )
}

/** Formats `value` as YAML lines in patch syntax. */
function formatYamlLines(value: Json): string[] {
  if (!isBlock(value))
    return [isRecord(value) && value['!!js'] ? `!!js ${value['!!js'] as string}` : JSON.stringify(value)]
  if (Array.isArray(value))
    return value.flatMap((item) => formatYamlLines(item).map((line, index) => (index ? '  ' : '- ') + line))
  return Object.entries(value as Record<string, Json>).flatMap(([name, item]) =>
    isBlock(item)
      ? [`${name}:`, ...formatYamlLines(item).map((line) => `  ${line}`)]
      : [`${name}: ${formatYamlLines(item)[0]}`],
  )
}

const isBlock = (value: Json): boolean =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0 && !('!!js' in value)
