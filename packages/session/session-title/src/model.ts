import { BlockAssembler, createUserMessage, createTextBlock, getText } from '@dsh/llm'
import type { Session, SessionEvent } from '@dsh/session'
import { takeHead } from '@dsh/util'
import type { Context } from 'cordis'
import { cleanTitle } from './index.ts'

export const name = 'session-title-model'
export const inject = ['llm', 'sessions', 'sessionTitle']

const INSTRUCTION =
  'Write a title of at most six words for a coding session that starts with the message below, in its language. Do not answer the message. Reply with the title alone.'
const MAX_PROMPT_LENGTH = 2000
/** Includes a budget for reasoning tokens. */
const MAX_TOKENS = 1024

/** Requests a title from the session's model, concurrently with the first request. For apps that display titles. */
export function apply(ctx: Context): void {
  const { llm, sessions, sessionTitle } = ctx
  const controller = new AbortController()
  ctx.effect(() => () => controller.abort())

  async function generateTitle(session: Session, { data }: SessionEvent<'request/header'>): Promise<void> {
    const { provider, model } = data.header.config
    const first = session.deriveMessages().find(({ source }) => source.kind === 'user')
    if (!first || session.header.origin === 'subagent' || sessionTitle.get(session)?.source !== 'prompt') return
    const content = [
      createTextBlock(
        `${INSTRUCTION}\n\n<message>\n${takeHead(getText(first.content), MAX_PROMPT_LENGTH)}\n</message>`,
      ),
    ]
    const messages = [createUserMessage({ content, source: { kind: 'plugin', plugin: name } })]
    const reply = new BlockAssembler()
    const request = {
      provider,
      model,
      messages,
      maxTokens: MAX_TOKENS,
      purpose: 'session-title',
      signal: controller.signal,
    } as const
    for await (const chunk of llm.stream(request)) reply.push(chunk)

    // On failure, the title derived from the prompt is kept.
    if (sessions.get(session.id) !== session) return
    if (reply.usage) session.append('usage/spent', { purpose: 'session-title', usage: reply.usage })
    const title = cleanTitle(
      getText(reply.blocks())
        .trim()
        .split('\n')[0]!
        .replaceAll(/^[\s"'“「#*]+|[\s"'”」*.。]+$/g, ''),
    )
    if (title && reply.finish?.kind === 'stop') session.append('session/title', { title, source: 'model' })
  }

  ctx.on(
    'session/event',
    (session, event) =>
      event.type === 'request/header' && event.data.reason === 'initial' && generateTitle(session, event),
    { global: true },
  )
}
