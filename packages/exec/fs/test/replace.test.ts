import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { replaceText } from '../src/replace.ts'

const applyEdit = (file, oldString, newString, replaceAll = false) =>
  replaceText(Buffer.from(file), { oldString, newString, replaceAll }, 'f').toString()

test.each([
  ['a\r\nb\nc\nd\r\n', 'b', 'B', 'a\r\nB\nc\nd\r\n'],
  ['a\r\nb\r\nc', 'a\nb', 'x\ny\nz', 'x\r\ny\r\nz\r\nc'],
  ['a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['a\r\nb\nc\r\nd', 'a\nb\nc\nd', 'a\nnew\nb\nc\nd', 'a\r\nnew\nb\nc\r\nd'],
  ['a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['a\r\nb\n', 'a\r\n', 'a\n', 'a\nb\n'],
  ['\uFEFFone', 'one', "$& $$ $' $1", "\uFEFF$& $$ $' $1"],
])('in %j, replaces %j with %j and preserves line endings', (file, from, to, expected) => {
  expect(applyEdit(file, from, to)).toBe(expected)
})

test('replace_all replaces every match in a long file', () => {
  expect(applyEdit('é a\r\n'.repeat(50_000) + 'end', 'a', 'b\nc', true)).toBe('é b\r\nc\r\n'.repeat(50_000) + 'end')
})

test('the error for a rejected edit includes a hint', () => {
  expect(() => applyEdit('a\nb\na', 'a', 'x')).toThrow('2 times in f (lines 1, 3)')
  expect(() => applyEdit('a\n'.repeat(5000), 'a', 'x')).toThrow(/over 1000 times in f \(lines 1, .* 10, …\)/)
  expect(() => applyEdit('aaa', 'aa', 'x')).toThrow('unique')
  expect(() => applyEdit('a\n\tb', '  b', 'x')).toThrow('Line 2 starts a match but for spaces')
  expect(() => applyEdit('a', '1\ta', 'x')).toThrow('line numbers')
  expect(() => applyEdit('a', '', 'x')).toThrow('use write')
})

test('an edit preserves all bytes outside the matches and all line endings inside them', async () => {
  const filler = fc.string({ unit: fc.constantFrom('a', '\r', '\n', '\r\n', '\x99', '\xef\xbb\xbf', '\xff') })
  const parts = fc.array(fc.tuple(filler, fc.constantFrom('\n', '\r\n'), filler), { minLength: 1 })
  const property = fc.property(parts, (segments) => {
    const buildFile = (first, second) =>
      Buffer.from(
        segments.map(([before, ending, after]) => before + ' ' + first + ending + second + after).join(''),
        'latin1',
      )
    const change = { oldString: 'X\nY', newString: '$&\nZ', replaceAll: segments.length > 1 }
    expect(replaceText(buildFile('X', 'Y'), change, 'f')).toEqual(buildFile('$&', 'Z'))
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})
