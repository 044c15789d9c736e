import type { Composer, ComposerExtension } from '@dsh/client-runtime'
import type { Context } from 'cordis'
import { useEffect } from 'react'
import { getDraft } from './drafts.ts'

type Send = (mode: 'queue') => void

const extensions = new Set<ComposerExtension>()
/** The send function of each mounted composer, by session id. */
const sendersBySession = new Map<string | undefined, Send>()

/** Provides `ctx.composer`. */
export function provideComposer(ctx: Context): void {
  ctx.provide('composer', {
    draft: (sessionId) => getDraft(sessionId).store,
    setText: (sessionId, text) => getDraft(sessionId).update(() => ({ text })),
    async submit(sessionId) {
      if (sendersBySession.has(sessionId)) return sendersBySession.get(sessionId)!('queue')
      await getDraft(sessionId).send(({ text, uploads }) =>
        ctx.sessions.send(sessionId, { text, uploads: [...uploads] }),
      )
    },
    extend(extension) {
      extensions.add(extension)
      return () => void extensions.delete(extension)
    },
  } satisfies Composer)
}

/** Registers `send` while the composer is mounted, so that `composer.submit` behaves like the send button. */
export function useSubmit(sessionId: string | undefined, send: Send): void {
  useEffect(() => {
    sendersBySession.set(sessionId, send)
    return () => void sendersBySession.delete(sessionId)
  })
}

/** Appends the suggestions of plugins to the built-in suggestions. */
export async function appendPluginSuggestions<Result extends { suggestions: object[] }>(
  builtinResult: Promise<Result>,
  sessionId: string | undefined,
  { kind, query, start }: { kind: 'commands' | 'files'; query: string; start: number },
): Promise<Result> {
  const trigger = kind === 'files' ? '@' : '/'
  const lists = await Promise.all([...extensions].map(({ suggest }) => suggest(sessionId, trigger, query, start)))
  const extras = lists.flat().map((extra, index) => ({ ...extra, insert: String(index) }))
  const result = await builtinResult
  return { ...result, suggestions: [...result.suggestions, ...extras] }
}

/** Returns the text to send, or undefined if a plugin handled the message. */
export async function prepareMessage(sessionId: string, inputText: string): Promise<string | undefined> {
  let text: string | undefined = inputText
  for (const extension of extensions) if (text !== undefined) text = await extension.prepare(sessionId, text)
  return text
}
