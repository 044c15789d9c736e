import {
  createCssVariablesTheme,
  createHighlighterCoreSync,
  type GrammarState,
  type LanguageRegistration,
} from '@shikijs/core'
import { createJavaScriptRegexEngine } from '@shikijs/engine-javascript'

export interface HighlightRequest {
  id: number
  language: string
  /** Sent with the first request in each language. */
  grammar?: LanguageRegistration[]
  /** The preceding code, which determines whether `code` starts inside a string or comment. */
  before: string
  code: string
}

/** Text runs with their CSS colours. Their concatenation equals the input code. */
export type Runs = [text: string, colour?: string][]

const MAX_STATES = 64

const theme = createCssVariablesTheme({ name: 'dsh', variablePrefix: '--dsh-code-' })
const highlighter = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
})

/** The grammar state after each recent chunk, so that the next chunk does not re-tokenise the preceding code. */
const states = new Map<string, GrammarState | undefined>()

self.onmessage = ({ data }: MessageEvent<HighlightRequest>) => {
  try {
    self.postMessage({ id: data.id, runs: highlightCode(data) })
  } catch {
    self.postMessage({ id: data.id, runs: [] })
  }
}

function highlightCode({ language, grammar, before, code }: HighlightRequest): Runs {
  if (grammar) highlighter.loadLanguageSync(grammar)
  const state = states.get(language + before)
  const context = state ? { grammarState: state } : { grammarContextCode: before || undefined }
  const { tokens, grammarState } = highlighter.codeToTokens(code, {
    lang: language,
    theme: 'dsh',
    tokenizeMaxLineLength: 1000,
    tokenizeTimeLimit: 3000,
    ...context,
  })
  states.set(language + before + code, grammarState)
  if (states.size > MAX_STATES) states.delete(states.keys().next().value!)

  return tokens.flatMap((line, index): Runs => {
    const runs: Runs = line.map(({ content, color }) =>
      color === theme.colors?.['editor.foreground'] ? [content] : [content, color],
    )
    return index === 0 ? runs : [['\n'], ...runs]
  })
}
