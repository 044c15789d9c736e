import { getText } from '@dsh/llm'
import type { Projection } from '@dsh/session-projection'
import { takeHead, toSingleLine } from '@dsh/util'
import * as z from 'zod'

const MAX_LENGTH = 80

const State = z.object({ title: z.string(), source: z.enum(['prompt', 'model', 'user']) }).nullable()
export type Title = NonNullable<z.output<typeof State>>

declare module '@dsh/session' {
  interface SessionEventMap {
    'session/title': Title
  }
}

export const titleProjection: Projection<Title | null, string | null> = {
  key: 'title',
  stateVersion: 1,
  stateSchema: State,
  init: () => null,
  apply(state, event) {
    if (event.type === 'session/title')
      return state?.source === 'user' && event.data.source !== 'user' ? state : event.data
    if (state || event.type !== 'user/message' || event.data.source.kind !== 'user') return state
    const title = cleanTitle(getText(event.data.content))
    return title ? { title, source: 'prompt' } : state
  },
  wire: { viewSchema: z.string().nullable(), view: (state) => state?.title ?? null },
}

/** Returns the first paragraph of `text` as one line of at most `MAX_LENGTH` code units. */
export function cleanTitle(text: string): string {
  return toSingleLine(
    takeHead(text.trimStart(), MAX_LENGTH * 10)
      .split(/\n\s*\n/)[0]!
      .replaceAll(/\p{Cc}/gu, ' '),
    MAX_LENGTH,
  )
}
