import { type Query, useClient, useStore } from '@dsh/client-runtime'
import { IconButton, Menu, Skeleton } from '@dsh/ui-kit'
import { Ellipsis } from 'lucide-react'
import type { AnchorHTMLAttributes, MouseEvent, ReactNode } from 'react'
import { Failure } from '../shared/failure.tsx'
import { useNavigate } from './hooks.ts'
import { useText } from './strings.ts'

/** An anchor, so that it can be copied or opened in a new tab. An unmodified click uses client-side navigation. */
export function Link({ href, ...rest }: AnchorHTMLAttributes<HTMLAnchorElement> & { href: string }): ReactNode {
  const navigate = useNavigate()
  const isCurrent = useStore(useClient().router.path, (path) => path === href || path.startsWith(`${href}/`))

  function handleClick(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return
    event.preventDefault()
    navigate(href)
  }
  return <a href={href} aria-current={isCurrent ? 'page' : undefined} onClick={handleClick} {...rest} />
}

/** Renders a skeleton or an error until `query` has a value. */
export function QueryPlaceholder({ query: { value, error, refetch } }: { query: Query<unknown> }): ReactNode {
  if (value !== undefined) return null
  return (
    <div className="sidebar-awaited">
      {error ? <Failure message={error.message} retry={refetch} /> : <Skeleton lines={2} />}
    </div>
  )
}

export function ShowMoreButton({ onClick }: { onClick: () => void }): ReactNode {
  return (
    <button type="button" className="sidebar-more" onClick={onClick}>
      {useText()('more')}
    </button>
  )
}

/** The menu at the end of a row. */
export function ActionMenu({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const t = useText()
  const trigger = (
    <IconButton label={t('actions', { title })} size="sm">
      <Ellipsis />
    </IconButton>
  )
  return <Menu trigger={trigger}>{children}</Menu>
}
