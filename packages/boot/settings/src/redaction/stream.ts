import { CONTEXT_LENGTH, type Redactor } from './redactor.ts'
import { replaceSpans, type Span } from './spans.ts'

/** Redacts output that is consumed in chunks, where a secret may span a chunk boundary. */
export class RedactionStream {
  private readonly redactor: Redactor
  /** The end of the input that was already returned. It is the context of a weak secret. */
  private context = ''
  /** Input that is buffered because it may be the prefix of a secret. */
  private pending = ''

  constructor(redactor: Redactor) {
    this.redactor = redactor
  }

  /** Returns the redacted text that is safe to emit. With `isLast`, the buffer is flushed. */
  push(chunk: string, isLast: boolean): string {
    const { redactor, context } = this
    const text = context + this.pending + chunk
    const limit = isLast ? text.length : Math.max(context.length, redactor.findIncompleteOffset(text))
    this.context = text.slice(Math.max(0, limit - CONTEXT_LENGTH), limit)
    this.pending = text.slice(limit)

    const spans = redactor
      .findSpans(text)
      .filter(([start, end]) => end > context.length && start < limit)
      .map(([start, end]): Span => [Math.max(0, start - context.length), end - context.length])
    return replaceSpans(text.slice(context.length, limit), spans, (secret) => redactor.createPlaceholder(secret))
  }
}
