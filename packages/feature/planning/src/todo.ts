import type { RetainedContext } from '@dsh/compaction'
import type { Fold, Session } from '@dsh/session'
import type { Todo } from './views.ts'

declare module '@dsh/session' {
  interface SessionEventMap {
    /** The complete list, which replaces the previous one. */
    'todo/write': { todos: Todo[] }
  }
}

const STATUS_MARKERS = { pending: '[ ]', in_progress: '[>]', completed: '[x]' }

/** An item as plain text. */
export const formatTodo = ({ content, status }: Todo): string => `${STATUS_MARKERS[status]} ${content}`

/** A finished list is shown until the next turn starts. */
export const todoState: Fold<Todo[]> = {
  init: () => [],
  apply(todos, event) {
    if (event.type === 'todo/write') return event.data.todos
    const isFinished =
      event.type === 'turn/start' && todos.length && todos.every(({ status }) => status === 'completed')
    return isFinished ? [] : todos
  },
}

/** Above that of skills, because the model cannot load the list again. */
const RETENTION_PRIORITY = 2

/** The unfinished items as context that survives compaction. Empty if there are none. */
export function listRetainedTodos(session: Session): RetainedContext[] {
  const unfinished = session.fold(todoState).filter(({ status }) => status !== 'completed')
  if (!unfinished.length) return []
  return [
    {
      text: ['The unfinished items of your to-do list ([>] is in progress):', ...unfinished.map(formatTodo)].join('\n'),
      omissionNotice: `[Your to-do list has ${unfinished.length} unfinished items, which do not fit in the context.]`,
      priority: RETENTION_PRIORITY,
    },
  ]
}
