import type {} from '@dsh/agent'
import type {} from '@dsh/sandbox'
import { assertWorkspaceExists } from '@dsh/session-persistence'
import type {} from '@dsh/system-prompt'
import type { Context } from 'cordis'

export const name = 'agent-environment'
export const inject = ['systemPrompt']

/** Adds the working directory, platform and date as context, so a date change does not invalidate the prompt cache. */
export function apply(ctx: Context): void {
  ctx.on('agent/pre-step', ({ agent }, next) => {
    assertWorkspaceExists(agent.session.header)
    return next()
  })
  ctx.systemPrompt.context({
    name: 'environment',
    order: 0,
    text: ({ agent }) =>
      [
        agent?.session.header.cwd && 'Working directory: {{cwd}}',
        `Platform: ${(ctx.get('remoteMachine') ?? process).platform}`,
        `Date: ${getLocalDate()}`,
      ]
        .filter(Boolean)
        .join('\n'),
  })
}

function getLocalDate(): string {
  const now = new Date()
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}
