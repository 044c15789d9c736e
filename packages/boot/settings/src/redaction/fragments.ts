import type { Span } from './spans.ts'

const GRAM_LENGTH = 4
const HASH_COUNT = 2 ** 16
const MIN_RANDOM_LENGTH = 8
/** A fragment of this length is matched even if it consists of words. */
const MIN_PLAIN_LENGTH = 20
/** The largest step at which every substring of `MIN_RANDOM_LENGTH` contains a sampled n-gram. */
const STRIDE = MIN_RANDOM_LENGTH - GRAM_LENGTH + 1
/** An ellipsis, or a bracketed note about omitted text, with its adjacent whitespace. */
const TRUNCATION_MARKER = /\n?…|\s?\[[^[\]\n]{0,80}\b(?:cut|omitted|truncated)\b[^[\]\n]{0,400}\]\s?/g
/** Frequent in generated keys and rare in words and identifiers. */
const CLASS_TRANSITION = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g

/** Finds substrings of secrets, which truncation, line wrapping and commands such as `cut` produce. */
export class FragmentIndex {
  private readonly grams = new Map<string, { secret: string; offset: number }[]>()
  /** A presence table of `hashGram` values, which rejects most samples without allocating a substring. */
  private hashes: Uint8Array | undefined

  add(secret: string): void {
    if (secret.length < MIN_RANDOM_LENGTH) return
    this.hashes ??= new Uint8Array(HASH_COUNT)
    for (let offset = 0; offset + GRAM_LENGTH <= secret.length; offset++) {
      this.hashes[hashGram(secret, offset)] = 1
      this.grams.getOrInsert(secret.slice(offset, offset + GRAM_LENGTH), []).push({ secret, offset })
    }
  }

  findSpans(text: string): Span[] {
    if (!this.grams.size) return []
    return [...this.findDistinctiveSpans(text), ...this.findTruncatedSpans(text)]
  }

  /** Fragments that are unlikely to be ordinary text. A common prefix such as `sk-proj-` is not one. */
  private findDistinctiveSpans(text: string): Span[] {
    const spans: Span[] = []
    for (let index = 0; index + GRAM_LENGTH <= text.length; index += STRIDE) {
      if (!this.hashes?.[hashGram(text, index)]) continue
      const matches = this.findMatches(text, index).filter(({ span }) => isDistinctive(text.slice(...span)))
      for (const { span } of matches) {
        spans.push(span)
        // The next sample is the first n-gram that extends past this match.
        index = Math.max(index, span[1] - GRAM_LENGTH + 1 - STRIDE)
      }
    }
    return spans
  }

  /** A prefix directly before a truncation marker, or a suffix directly after one. */
  private findTruncatedSpans(text: string): Span[] {
    return [...text.matchAll(TRUNCATION_MARKER)].flatMap(({ index, 0: marker }) =>
      [
        ...this.findMatches(text, index - GRAM_LENGTH).filter(({ isPrefix }) => isPrefix),
        ...this.findMatches(text, index + marker.length).filter(({ isSuffix }) => isSuffix),
      ].map(({ span }) => span),
    )
  }

  /** For each secret that contains the n-gram at `index`, the longest common substring around that n-gram. */
  private findMatches(text: string, index: number): { span: Span; isPrefix: boolean; isSuffix: boolean }[] {
    const candidates = this.grams.get(text.slice(index, index + GRAM_LENGTH)) ?? []
    return candidates.map(({ secret, offset }) => {
      const origin = index - offset
      let [start, end] = [offset, offset + GRAM_LENGTH]
      while (start > 0 && secret[start - 1] === text[origin + start - 1]) start--
      while (end < secret.length && secret[end] === text[origin + end]) end++
      return { span: [origin + start, origin + end], isPrefix: start === 0, isSuffix: end === secret.length }
    })
  }
}

function hashGram(text: string, index: number): number {
  let hash = 0
  for (let offset = 0; offset < GRAM_LENGTH; offset++) hash = hash * 31 + text.charCodeAt(index + offset)
  return hash % HASH_COUNT
}

function isDistinctive(fragment: string): boolean {
  if (fragment.length < MIN_RANDOM_LENGTH) return false
  if (fragment.length >= MIN_PLAIN_LENGTH) return new Set(fragment).size >= MIN_RANDOM_LENGTH
  const transitions = fragment.match(CLASS_TRANSITION)?.length ?? 0
  // Without a digit, two transitions may be a camel-case identifier.
  return transitions >= (/\d/.test(fragment) ? 2 : 3)
}
