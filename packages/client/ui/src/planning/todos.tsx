import type { SessionProps } from '@dsh/client-runtime'
import { Collapsible } from '@dsh/ui-kit'
import { Circle, CircleCheck, CircleDot } from 'lucide-react'
import type { ReactNode } from 'react'
import { useView } from './hooks.ts'
import { useText } from './strings.ts'

const ICONS = { pending: Circle, in_progress: CircleDot, completed: CircleCheck }

export function TodoPanel({ sessionId }: SessionProps): ReactNode {
  const t = useText()
  const todos = useView(sessionId, 'todos')
  if (!todos?.length) return null
  const doneCount = todos.filter(({ status }) => status === 'completed').length
  return (
    <Collapsible className="planning-panel" title={t('todos', { done: doneCount, total: todos.length })} defaultOpen>
      <ol className="planning-todos" aria-label={t('todoList')} tabIndex={0}>
        {todos.map(({ content, status }, index) => {
          const Icon = ICONS[status]
          return (
            <li key={index} data-status={status}>
              <Icon role="img" aria-label={t(status)} />
              <span>{content}</span>
            </li>
          )
        })}
      </ol>
    </Collapsible>
  )
}
