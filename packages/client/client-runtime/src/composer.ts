import type { Disposer } from '@dsh/util'
import type {} from 'cordis'
import type { ReadonlyStore } from './store.ts'

declare module 'cordis' {
  interface Context {
    composer: Composer
  }
}

/** `ctx.composer`: the message input's API for other plugins. `sessionId` is undefined for a new session. */
export interface Composer {
  draft: (sessionId: string | undefined) => ReadonlyStore<{ text: string }>
  setText: (sessionId: string | undefined, text: string) => void
  /** Sends the current input text. */
  submit: (sessionId: string | undefined) => Promise<void>
  extend: (extension: ComposerExtension) => Disposer
}

export interface ExtraSuggestion {
  label: string
  note: string
  /** Returns the text that replaces the trigger and the query. */
  pick: () => string
}

export interface ComposerExtension {
  /** Adds suggestions to the `/` or `@` list. `start` is the index of `trigger`. It must not reject. */
  suggest: (
    sessionId: string | undefined,
    trigger: '/' | '@',
    query: string,
    start: number,
  ) => Promise<ExtraSuggestion[]>
  /** Resolves to the text to send, or undefined if it handled `text` itself. A rejection keeps the input text. */
  prepare: (sessionId: string, text: string) => Promise<string | undefined>
}
