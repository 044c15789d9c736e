import { Button } from '@dsh/ui-kit'
import { useState, type ReactNode } from 'react'
import { useText } from './strings.ts'

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  const t = useText()
  return (
    <span className="changes-counts" role="img" aria-label={t('counts', { added, removed })}>
      <span className="dsh-tone-success">+{added}</span>
      <span className="dsh-tone-error">−{removed}</span>
    </span>
  )
}

/** Renders the first `size` children, and `size` more for each click on the button. */
export function PaginatedList({ size, children }: { size: number; children: ReactNode[] }) {
  const t = useText()
  const [limit, setLimit] = useState(size)
  return (
    <>
      {children.slice(0, limit)}
      {children.length > limit && (
        <Button size="sm" variant="ghost" onClick={() => setLimit(limit + size)}>
          {t('more', { count: children.length - limit })}
        </Button>
      )}
    </>
  )
}
