import { isRecord, parseExactJson, parseJson } from '@dsh/util'
import type { WireDelta, WireEvent } from './wire.ts'

const TEXT_FIELDS = ['content', 'reasoning_content', 'reasoning'] as const
/** Limits pattern detection, which never succeeds with servers that pad each event differently. */
const PATTERN_DETECTION_INTERVAL = 16

/** A parsed event, with the JSON text `before` and `after` the value of `field`. */
interface Pattern {
  event: WireEvent
  field: (typeof TEXT_FIELDS)[number]
  before: string
  after: string
}

/** Parses stream events. Most differ from the previous event only in their text, in which case only that is parsed. */
export class EventParser {
  private pattern: Pattern | undefined
  private missCount = 0

  /** Returns `undefined` if `data` is not JSON. The next call may mutate the returned object. */
  parse(data: string): unknown {
    const match = this.pattern && matchPattern(this.pattern, data)
    if (match) return match
    if (++this.missCount % PATTERN_DETECTION_INTERVAL === 0) this.pattern = detectPattern(data)
    const event = parseJson(data)
    return hasObjectArguments(event) ? parseExactJson(data) : event
  }
}

/** Some servers send `arguments` as an object instead of text, and `JSON.parse` rounds its 64-bit integers. */
function hasObjectArguments(event: unknown): boolean {
  const calls = getDelta(event)?.tool_calls
  return Array.isArray(calls) && calls.some((call) => isRecord(call?.function?.arguments))
}

function matchPattern({ event, field, before, after }: Pattern, data: string): WireEvent | undefined {
  if (!data.startsWith(before) || !data.endsWith(after)) return undefined
  const text = parseJson(data.slice(before.length, -after.length))
  if (typeof text !== 'string') return undefined
  getDelta(event)![field] = text
  return event
}

function detectPattern(data: string): Pattern | undefined {
  const delta = getDelta(parseJson(data))
  const field = TEXT_FIELDS.find((name) => delta?.[name] && typeof delta[name] === 'string')
  // The decoder retains these objects, so they cannot be shared between events.
  if (!field || delta!.tool_calls || delta!.reasoning_details) return undefined
  const quoted = JSON.stringify(delta![field])
  const index = data.lastIndexOf(quoted)
  if (index < 0) return undefined
  const [before, after] = [data.slice(0, index), data.slice(index + quoted.length)]
  // `quoted` may also occur elsewhere in `data`, so verify the offset by substituting an empty string.
  const event = parseJson(`${before}""${after}`) as WireEvent
  return getDelta(event)?.[field] === '' ? { event, field, before, after } : undefined
}

const getDelta = (event: unknown): WireDelta | null | undefined => (event as WireEvent | undefined)?.choices?.[0]?.delta
