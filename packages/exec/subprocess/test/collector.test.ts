import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { OutputCollector } from '../src/collector.ts'

const texts = fc.string({ unit: fc.constantFrom('a', '\n', 'é', '开', '😀'), maxLength: 60, size: 'max' })

test('for any chunking, the head and tail are valid UTF-8 and the full output is spilled', async () => {
  const property = fc.property(
    texts,
    fc.integer({ min: 1, max: 80 }),
    fc.integer({ min: 1, max: 9 }),
    (text, max, step) => {
      const bytes = Buffer.from(text)
      const saved: Buffer[] = []
      const collector = new OutputCollector(max, () => ({
        path: 'f',
        maxBytes: 1000,
        write: (part) => saved.push(part),
        close() {},
      }))
      for (let offset = 0; offset < bytes.length; offset += step) {
        collector.push(bytes.subarray(offset, offset + step))
        expect(collector.readFrom(0).text).not.toContain('\uFFFD')
      }
      collector.end()
      const result = collector.readFrom(0).text
      if (bytes.length <= max) {
        expect([result, saved]).toEqual([text, []])
        return
      }
      const [head = '', omittedBytes, tail = ''] = result.split(/\n\[(\d+) bytes cut here. The whole is in f\]\n/)
      expect(text.startsWith(head) && text.endsWith(tail)).toBe(true)
      const retainedBytes = Buffer.byteLength(head + tail)
      expect(retainedBytes <= max && retainedBytes >= max - 6).toBe(true)
      expect([retainedBytes + Number(omittedBytes), Buffer.concat(saved).toString()]).toEqual([bytes.length, text])
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 300 })
})
