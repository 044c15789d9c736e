import type { ChatItem } from '@dsh/api'
import { Badge, Spinner } from '@dsh/ui-kit'
import { Globe } from 'lucide-react'
import type { ReactNode } from 'react'
import { CollapsibleRow } from '../conversation/collapsible-row.tsx'
import { useText } from './strings.ts'

type ToolItem = Extract<ChatItem, { kind: 'tool' }>
type SearchResult = NonNullable<Extract<ToolItem['card'], { card: 'generic' }>['search']>

export function SearchCard({ block }: { block: unknown }): ReactNode {
  const t = useText()
  const { card, status, output } = block as ToolItem
  const query = (card.card === 'generic' && card.query) || card.title
  const search = card.card === 'generic' ? card.search : undefined
  const isFailed = status === 'error'
  return (
    <CollapsibleRow
      icon={status === 'running' ? <Spinner label={t('running')} /> : <Globe />}
      title={t('title', { query: query.slice(0, 300) })}
      aside={
        isFailed ? (
          <Badge tone="error">{t('failed')}</Badge>
        ) : (
          search && <Badge>{t('count', { count: search.sources.length })}</Badge>
        )
      }
      isOpenByDefault={isFailed}
    >
      {search?.sources.length ? <SourceList {...search} /> : <p className="web-answer">{output}</p>}
    </CollapsibleRow>
  )
}

function SourceList({ answer, sources }: SearchResult): ReactNode {
  return (
    <>
      {answer && <p className="web-answer">{answer}</p>}
      <ul className="web-sources">
        {sources.map(({ url, title, snippet }, index) => (
          <li key={index}>
            {/^https?:\/\//i.test(url) ? (
              <a href={url} target="_blank" rel="noreferrer">
                {title}
              </a>
            ) : (
              <p>{title}</p>
            )}
            <span className="dsh-truncate">{url}</span>
            {snippet && <p>{snippet}</p>}
          </li>
        ))}
      </ul>
    </>
  )
}
