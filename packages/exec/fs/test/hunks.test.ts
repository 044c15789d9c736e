import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { truncateHunks, computeHunks, splitLines } from '../src/hunks.ts'

const createNumberedLines = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('')

test('applying the hunks in order transforms the old text into the new text', async () => {
  const pieces = fc.array(fc.constantFrom('a\n', 'a\n', 'b\n', 'c\r\n', '\n', 'd', '😀', '😁'), {
    maxLength: 80,
    size: 'max',
  })
  const edits = fc.array(
    fc.tuple(
      fc.nat(80),
      fc.nat(4),
      pieces.map((tokens) => tokens.slice(0, tokens.length % 9)),
    ),
    { maxLength: 5 },
  )
  await fc.assert(
    fc.property(pieces, edits, (oldTokens, splices) => {
      const after = splices
        .reduce((current, [index, count, added]) => current.toSpliced(index, count, ...added), oldTokens)
        .join('')
      const lines = splitLines(oldTokens.join(''))
      for (const { startLine, oldText, newText } of computeHunks(oldTokens.join(''), after)) {
        expect(lines.splice(startLine - 1, splitLines(oldText).length, ...splitLines(newText)).join('')).toBe(oldText)
      }
      expect(lines.join('')).toBe(after)
    }),
    { seed: 1, numRuns: 2000 },
  )
})

test('distant changes produce separate hunks with three context lines', () => {
  const before = createNumberedLines(100_000)
  const after = before.replace('line 10\n', 'ten\nmore\n').replace('line 90000\n', '')
  expect(computeHunks(before, after)).toEqual([
    {
      startLine: 7,
      oldText: 'line 7\nline 8\nline 9\nline 10\nline 11\nline 12\nline 13\n',
      newText: 'line 7\nline 8\nline 9\nten\nmore\nline 11\nline 12\nline 13\n',
    },
    {
      startLine: 89_998,
      oldText: 'line 89997\nline 89998\nline 89999\nline 90000\nline 90001\nline 90002\nline 90003\n',
      newText: 'line 89997\nline 89998\nline 89999\nline 90001\nline 90002\nline 90003\n',
    },
  ])
})

test.each([createNumberedLines(50_000), 'line '.repeat(1_000_000)])(
  'a large rewrite is truncated to maxLength (%#)',
  (before) => {
    const { hunks, partial } = truncateHunks(computeHunks(before, before.toUpperCase()), 1000)
    expect(partial).toBe(true)
    expect(hunks).toHaveLength(1)
    expect(hunks[0].oldText.length + hunks[0].newText.length).toBeLessThanOrEqual(1000)
    expect(hunks[0].newText).toMatch(/^LINE /)
  },
)
