import type {} from '@dsh/session-persistence'
import { defineDomain, domainTable } from '@dsh/storage-domain'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { MessageFeedback } from './index.ts'

export const name = 'message-feedback'
export const inject = ['storageDomain']
export const Config = z.strictObject({}).prefault({})

const MAX_NOTE_LENGTH = 8000

const Item = z.object({
  messageId: z.string().min(1),
  rating: z.enum(['positive', 'negative']),
  note: z.string().max(MAX_NOTE_LENGTH).optional(),
  updatedAt: z.string(),
})

const SPEC = defineDomain({
  name: 'message_feedback',
  version: 0,
  tables: { sessions: domainTable(z.object({ items: z.array(Item) })) },
})

export async function apply(ctx: Context): Promise<void> {
  const domain = await ctx.storageDomain.open(SPEC)
  ctx.effect(() => () => domain.close())
  const sessions = domain.table('sessions')
  const listFeedback = (sessionId: string) => sessions.get(sessionId)?.items ?? []
  const listOtherFeedback = (sessionId: string, messageId: string) =>
    listFeedback(sessionId).filter((item) => item.messageId !== messageId)

  ctx.provide('messageFeedback', {
    list: listFeedback,
    set: (sessionId, messageId, { rating, note }) =>
      domain.batch((batch) => {
        const item = { messageId, rating, ...(note?.trim() && { note }), updatedAt: new Date().toISOString() }
        batch.table('sessions').put(sessionId, { items: [...listOtherFeedback(sessionId, messageId), item] })
        return item
      }),
    clear: (sessionId, messageId) =>
      domain.batch((batch) => {
        const items = listOtherFeedback(sessionId, messageId)
        if (items.length === listFeedback(sessionId).length) return false
        if (items.length) batch.table('sessions').put(sessionId, { items })
        else batch.table('sessions').delete(sessionId)
        return true
      }),
  } satisfies MessageFeedback)
  ctx.on('session/deleted', async (id) => {
    await sessions.delete(id)
  })
}
