import type { Query } from '@dsh/client-runtime'
import { Skeleton } from '@dsh/ui-kit'
import type { ReactNode } from 'react'
import { Failure } from '../shared/failure.tsx'

export function Heading({ title, children, action }: { title: string; children: string; action?: ReactNode }) {
  return (
    <div className="settings-heading">
      <div>
        <h2>{title}</h2>
        <p>{children}</p>
      </div>
      {action}
    </div>
  )
}

/** Renders `children` when `query` has a value, and an error notice when it has an error. */
export function QueryResult<T>({ query, children }: { query: Query<T>; children: (value: T) => ReactNode }) {
  const { value, error, refetch } = query
  return (
    <>
      {error && <Failure message={error.message} retry={refetch} />}
      {value === undefined ? !error && <Skeleton lines={4} /> : children(value)}
    </>
  )
}
