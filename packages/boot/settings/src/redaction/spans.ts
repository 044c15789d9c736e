/** A range of UTF-16 offsets. `end` is exclusive. */
export type Span = [start: number, end: number]

/** Sorts `spans` and joins those that overlap. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = []
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const previous = merged.at(-1)
    if (previous && start < previous[1]) previous[1] = Math.max(previous[1], end)
    else merged.push([start, end])
  }
  return merged
}

/** Replaces each of `spans`, which must be sorted and disjoint. */
export function replaceSpans(text: string, spans: Span[], getReplacement: (match: string) => string): string {
  let output = ''
  let offset = 0
  for (const [start, end] of spans) {
    output += text.slice(offset, start) + getReplacement(text.slice(start, end))
    offset = end
  }
  return output + text.slice(offset)
}

/** Every occurrence of `value`, including those that overlap. */
export function findOccurrences(text: string, value: string): Span[] {
  const spans: Span[] = []
  for (let index = text.indexOf(value); index >= 0; index = text.indexOf(value, index + 1))
    spans.push([index, index + value.length])
  return spans
}

/** Applies `findSpans` to `text` without its NUL characters, and maps the results to offsets in `text`. */
export function findSpansIgnoringNul(text: string, findSpans: (text: string) => Span[]): Span[] {
  const spans = findSpans(text.replaceAll('\0', ''))
  if (!spans.length) return spans
  const offsets: number[] = []
  for (let offset = 0; offset < text.length; offset++) if (text[offset] !== '\0') offsets.push(offset)
  return spans.map(([start, end]) => [offsets[start]!, offsets[end - 1]! + 1])
}
