import { Marked, type MarkedToken, type TokenizerExtension } from 'marked'

interface MathToken {
  type: 'math'
  raw: string
  text: string
  display: boolean
}

export type MarkdownToken = MarkedToken | MathToken

const BLOCK_MATH = /^ {0,3}(?:\$\$((?:(?!\$\$)[^])+)\$\$|\\\[((?:(?!\\\])[^])+)\\\])[ \t]*(?:\n|$)/
const DISPLAY_MATH = /^\$\$([^$`]+)\$\$/
/**
 * A `$` opens maths only if the next `$` can close it: no space inside either, and no digit or letter after the
 * second. That leaves `$5 and $10` and `$HOME/$USER` as text.
 */
const INLINE_MATH = /^(?:\$(?!\s)((?:\\.|[^$\\\n`])+)(?<![\s(/:-])\$(?![\w{(])|\\\((.+?)\\\))/

/** Matches quotes, lists or emphasis nested 24 levels deep, which real text lacks and which are slow to lex. */
const EXCESSIVE_NESTING = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){24}|[*_]{24}[^*_\s]/m

function createMathToken(match: RegExpExecArray | null, display: boolean): MathToken | undefined {
  return match ? { type: 'math', raw: match[0], text: match[1] ?? match[2]!, display } : undefined
}

const extensions: TokenizerExtension[] = [
  {
    name: 'math',
    level: 'block',
    start: (source) => /\n {0,3}(\$\$|\\\[) *\n/.exec(source)?.index,
    tokenizer: (source) => createMathToken(BLOCK_MATH.exec(source), true),
  },
  {
    name: 'math',
    level: 'inline',
    start: (source) => /\$|\\\(/.exec(source)?.index,
    tokenizer: (source) =>
      createMathToken(DISPLAY_MATH.exec(source), true) ?? createMathToken(INLINE_MATH.exec(source), false),
  },
]

const marked = new Marked({ gfm: true, breaks: true, extensions })

/** Returns the tokens of `source`, or undefined if it is nested too deeply and must be rendered as plain text. */
export function lexMarkdown(source: string): MarkdownToken[] | undefined {
  if (EXCESSIVE_NESTING.test(source)) return undefined
  try {
    return marked.lexer(source) as MarkdownToken[]
  } catch {
    return undefined
  }
}
