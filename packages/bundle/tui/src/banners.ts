import type { Agent } from '@dsh/agent'
import type { ChatSession } from '@dsh/chat'
import type {} from '@dsh/session-title'
import type {} from '@dsh/settings'
import { getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import { bold, dim, joinFields, wrapText, yellow } from './text.ts'

export function renderHeading(ctx: Context, { session }: Agent, width: number): string[] {
  const title = ctx.get('sessionTitle')?.get(session)?.title
  return [
    ...wrapText(joinFields(`dsh ${ctx.launch.version}`, session.header.cwd, title), width, bold),
    ...wrapText('/help lists the commands and keys.', width, dim),
  ]
}

/** Renders a hint if the provider's key is not configured. */
export async function renderKeyHint(ctx: Context, chat: ChatSession, width: number): Promise<string[]> {
  const { provider } = chat.settings
  const keyRef = ctx.llm.listProviders().find(({ id }) => id === provider)?.keyRef
  if (!keyRef || (await ctx.get('credentials')?.describe(keyRef))?.configured) return []
  const errorMessage = await ctx.llm.resolveAddress(provider).then(() => `${keyRef} is not set.`, getErrorMessage)
  return wrapText(
    `${errorMessage}\nHere, /model chooses another model, and /model replay/example needs no key.`,
    width,
    yellow,
  )
}

export function renderResumeHint({ launch }: Context, { id }: Agent, width: number): string[] {
  const profile = launch.profile === 'tui' ? '' : ` --profile ${launch.profile}`
  return wrapText(`Resume with: dsh${profile} --resume ${id}`, Math.max(width, 200), dim)
}
