import { createTextBlock } from '@dsh/llm'
import { createTool } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import { listRetainedTodos, formatTodo } from './todo.ts'
import { TODO_STATUSES, type Todo } from './views.ts'

export const name = 'tool-todo'
export const inject = ['tools']

const Item = z.object({ content: z.string().trim().min(1).max(500), status: z.enum(TODO_STATUSES) })

export function apply(ctx: Context): void {
  ctx.on('compaction/retain', (session, items) => void items.push(...listRetainedTodos(session)))
  ctx.tools.register(
    createTool({
      name: 'todo_write',
      aliases: { items: 'todos', tasks: 'todos' },
      description:
        'Replace the to-do list that the user sees. Use it for work of three or more steps, and update it as each starts and ends.',
      parameters: z.object({ todos: z.array(Item).max(100) }),
      output: { schema: z.string(), render: (_, text) => [createTextBlock(text)] },
      execute({ todos }, { agent }) {
        if (!agent) throw new Error('Only an agent has a to-do list.')
        agent.session.append('todo/write', { todos })
        return formatProgress(todos)
      },
      presentCall: ({ todos }) => ({ card: 'generic', title: `To-do list: ${formatProgress(todos)}` }),
      presentResult: ({ todos }, { isError }) =>
        isError ? undefined : { card: 'generic', content: [createTextBlock(todos.map(formatTodo).join('\n'))] },
    }),
  )
}

function formatProgress(todos: Todo[]): string {
  const completed = todos.filter(({ status }) => status === 'completed')
  return todos.length ? `${completed.length} of ${todos.length} done` : 'cleared'
}
