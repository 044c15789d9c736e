import { measureUsage, type ChatSession } from '@dsh/chat'
import type {} from '@dsh/jobs'
import { formatTodo, type Todo } from '@dsh/planning'
import type {} from '@dsh/session-projection'
import { formatCost, formatTokens } from '@dsh/util'
import type { Context } from 'cordis'
import { cyan, dim, truncateLine, joinFields, wrapText, yellow } from './text.ts'

const TODO_LINES = 6
const QUEUE_LINES = 4

/** Renders the panel above the editor: the goal, the to-do list and the queued messages. */
export function renderPanel(ctx: Context, { agent, queue }: ChatSession, width: number): string[] {
  const goal = ctx.get('goals')?.get(agent.session)
  const goalText = goal && goal.phase !== 'complete' && joinFields(`Goal ${goal.phase}`, goal.reason, goal.objective)
  const todos = (ctx.get('sessionProjections')?.snapshot(agent.session).values.todos ?? []) as Todo[]
  const queued = queue.list().slice(-QUEUE_LINES)
  return [
    ...(goalText ? [cyan(truncateLine(goalText, width))] : []),
    ...renderTodos(todos, width),
    ...queued.map((message) => dim(truncateLine(`↳ ${message.text}`, width))),
  ]
}

/** Renders the model, context usage, cost and permissions. */
export function renderStatus(ctx: Context, chat: ChatSession, width: number): string[] {
  const { model, effort, mode, network } = chat.settings
  const { spent, contextTokens: tokens, contextWindow: size } = measureUsage(ctx, chat.agent.session)
  const { costUsd } = spent
  const jobs = (ctx.get('jobs')?.list(chat.id) ?? []).filter(({ info }) => info.status === 'running').length
  const text = joinFields(
    effort ? `${model} (${effort})` : model,
    size ? `context ${formatTokens(tokens)} of ${formatTokens(size)}` : `context ${formatTokens(tokens)}`,
    tokens > 0 && costUsd !== undefined && formatCost(costUsd),
    chat.isPlanMode ? 'plan mode' : mode,
    network && 'network',
    jobs > 0 && `${jobs} ${jobs === 1 ? 'job' : 'jobs'}`,
  )
  return wrapText(text, width, mode === 'danger-full-access' ? yellow : dim)
}

/** A long list is reduced to the items around the first incomplete one. */
function renderTodos(todos: Todo[], width: number): string[] {
  const next = todos.findIndex(({ status }) => status !== 'completed')
  const first = Math.max(0, Math.min(next - 1, todos.length - TODO_LINES))
  const lines = todos
    .slice(first, first + TODO_LINES)
    .map((todo) => (todo.status === 'in_progress' ? cyan : dim)(truncateLine(formatTodo(todo), width)))
  const completedCount = todos.filter(({ status }) => status === 'completed').length
  return todos.length > TODO_LINES ? [...lines, dim(`${completedCount} of ${todos.length} done`)] : lines
}
