import { parseJson } from '@dsh/util'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { EventParser } from '../src/event-parser.ts'

// Strings that also occur elsewhere in an event, and JSON fragments that would escape the enclosing string.
const text = fc.oneof(
  fc.constantFrom('', 'a', 'm', 'content', '","role":"x', '\\', '\n'),
  fc.string({ unit: 'binary' }),
)
const value = fc.oneof(
  { weight: 9, arbitrary: text.map((fragment) => JSON.stringify(fragment)) },
  fc.constantFrom('null', '1', '"a","role":"b"', '"a"},"x":{"y":"b"', '"cut', '', ' "a" ', '"\\u0061"'),
)
const shape = fc.constantFrom(
  (json) => `{"id":"a","choices":[{"delta":{"content":${json}},"finish_reason":null}],"model":"m"}`,
  (json) => `{"choices":[{"delta":{"content":null,"reasoning_content":${json}}}]}`,
  (json) => `{"choices":[{"delta":{"content":"a"}}],"padding":${json}}`,
  (json) => `{"choices":[{"delta":{"content":${json},"content":"a"}}]}`,
  (json) => json,
)

test('every event parses to the same value as with JSON.parse', async () => {
  const run = fc.tuple(shape, fc.array(value, { maxLength: 60, size: 'max' }))
  const property = fc.property(fc.array(run, { maxLength: 4 }), (runs) => {
    const parser = new EventParser()
    for (const data of runs.flatMap(([formatEvent, values]) => values.map(formatEvent)))
      expect(parser.parse(data)).toEqual(parseJson(data))
  })
  await fc.assert(property, { seed: 10, numRuns: 300 })
})

test('consecutive events with the same pattern share one object', () => {
  const parser = new EventParser()
  const events = Array.from({ length: 40 }, (_, index) =>
    parser.parse(`{"choices":[{"delta":{"content":"${index}"}}]}`),
  )
  expect(events[39]).toBe(events[38])
})
