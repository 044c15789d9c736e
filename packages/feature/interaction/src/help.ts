import type { Context } from 'cordis'
import type { CommandInfo } from './index.ts'

export const name = 'command-help'
export const inject = ['commands']

export function apply(ctx: Context): void {
  ctx.commands.register({
    name: 'help',
    description: 'List the commands',
    handler: ({ agent }) => ({ kind: 'success', text: ctx.commands.list(agent).map(formatCommand).join('\n') }),
  })
}

function formatCommand({ name, input, description }: CommandInfo): string {
  return `/${name}${input ? ` ${input.hint}` : ''}: ${description}`
}
