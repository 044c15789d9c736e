/** The token counts parsed from a provider's overflow error. */
export interface Overflow {
  contextWindow?: number
  promptTokens?: number
}

const WINDOW_PATTERNS = [
  /maximum (?:context|prompt) length is (\d+)/,
  /> (\d+) maximum/,
  /tokens allowed \((\d+)\)/,
  /context (?:size|length|window) (?:of |is |\()(?:only )?(\d+)/,
  /input length should be \[1, ?(\d+)\]/i,
  /(?:model token limit:|maximum allowed input length of|token count of \d+ exceeds the limit of) (\d+)/i,
  /model with (\d+) maximum context length/,
]
const PROMPT_PATTERNS = [
  /(\d+) (?:in the messages|of text input|input tokens)/,
  /(?:too long:|resulted in|request contains|token count \(|request \()\s?(\d+)/,
  /(?:prompt (?:has|contains|token count of) |input length \(?|the input \()(\d+)/i,
]

export function parseOverflow(message: string): Overflow {
  const text = message.replaceAll(/(?<=\d),(?=\d{3})/g, '')
  const findTokenCount = (patterns: RegExp[]): number | undefined =>
    patterns.map((pattern) => Number(pattern.exec(text)?.[1])).find((tokens) => tokens > 0)
  return { contextWindow: findTokenCount(WINDOW_PATTERNS), promptTokens: findTokenCount(PROMPT_PATTERNS) }
}
