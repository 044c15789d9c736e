import type { Attributes, Span } from './spans.ts'

const KIND_INTERNAL = 1
const STATUS_ERROR = 2

/** The JSON form of an OTLP trace export request. */
export function encodeSpans(spans: readonly Span[]): string {
  const encoded = spans.map(({ start, end = start, attributes, error, ...ids }) => ({
    ...ids,
    kind: KIND_INTERNAL,
    startTimeUnixNano: `${start}000000`,
    endTimeUnixNano: `${end}000000`,
    attributes: encodeAttributes({ ...attributes, 'error.type': error }),
    status: error ? { code: STATUS_ERROR } : {},
  }))
  const resource = { attributes: encodeAttributes({ 'service.name': 'dsh' }) }
  return JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ scope: { name: 'dsh' }, spans: encoded }] }] })
}

function encodeAttributes(attributes: Attributes): object[] {
  return Object.entries(attributes).flatMap(([key, value]) => {
    if (value === undefined) return []
    if (typeof value === 'string') return { key, value: { stringValue: value } }
    return { key, value: key.endsWith('_usd') ? { doubleValue: value } : { intValue: String(value) } }
  })
}
