import * as fc from 'fast-check'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import { expect, test } from 'vitest'
import { computeDiff } from '../src/content/diff.ts'
import { MarkdownText, TerminalBlock } from '../src/index.ts'
import { lexMarkdown } from '../src/markdown/lexer.ts'
import { splitMarkdown } from '../src/markdown/segments.ts'

const renderMarkdown = (text) => renderToStaticMarkup(createElement(MarkdownText, { text }))

test.each(['<img src=x onerror=alert(1)>', 'a <img src=x onerror=alert(1)> b', '<script>alert(1)</script>'])(
  'renders HTML as text: %s',
  (text) => {
    expect(renderMarkdown(text)).toContain(text.replaceAll('<', '&lt;').replaceAll('>', '&gt;'))
  },
)

test.each([
  '[a](javascript:alert(1))',
  '<JavaScript:alert(1)>',
  '[a](data:text/html,x)',
  '[a](/api)',
  '[a]\n\n[a]: javascript:x',
])('does not render a link for: %s', (text) => {
  expect(renderMarkdown(text)).not.toContain('<a ')
})

test('renders an image as a link that shows its host', () => {
  const html = renderMarkdown('![chart](https://example.invalid/a.png)')
  expect(html).not.toContain('<img')
  expect(html).toMatch(/rel="noopener noreferrer".*chart \(example.invalid\)/)
})

test('does not parse prices and shell variables as maths', () => {
  const extractMath = (text) =>
    lexMarkdown(text)[0]
      .tokens.filter((token) => token.type === 'math')
      .map((token) => token.text)
  expect(extractMath('$5 and $10, $5-$10, $HOME/$USER')).toEqual([])
  expect(extractMath('$5 buys $x^2$ and \\(y\\)')).toEqual(['x^2', 'y'])
})

test('resolves a link definition from another segment', () => {
  expect(renderMarkdown('[a][b]\n\n```\nx\n```\n[b]: https://example.invalid/')).toContain(
    'href="https://example.invalid/"',
  )
})

test('incremental splitting equals one-pass splitting and preserves finalised segments', async () => {
  const piece = fc.constantFrom(
    '\n',
    '\n\n',
    '\r\n',
    '```',
    '```js\n',
    '~~~\n',
    '- a',
    '  ',
    '1. b',
    '> ',
    '# h',
    '|a|b|\n|-|-|\n',
    '|1|2|\n',
    '[a]: http://a\n',
    'word '.repeat(250),
    'x'.repeat(3500),
  )
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 900 })), { minLength: 1 })
  await fc.assert(
    fc.property(fc.array(piece, { size: 'medium' }), sizes, (pieces, steps) => {
      const text = pieces.join('')
      let split = splitMarkdown('')
      for (let end = 0, step = 0; end < text.length; step++) {
        end += steps[step % steps.length] + (step >> 4)
        const next = splitMarkdown(text.slice(0, end), split)
        if (split.finalized.some((segment, index) => segment !== next.finalized[index]))
          throw new Error('A finalised segment changed')
        split = next
      }
      expect(split).toEqual(splitMarkdown(text))
    }),
    { seed: 1, numRuns: 150 },
  )
})

test('a diff contains every line of both texts', async () => {
  const text = fc
    .array(fc.constantFrom('a\n', 'a\n', 'b\r\n', '\n', 'c'), { size: 'medium' })
    .map((lines) => lines.join(''))
  await fc.assert(
    fc.property(text, text, (before, after) => {
      const lines = computeDiff(before, after).rows.flatMap((row) => row.lines ?? row)
      const joinLinesExcept = (kind) => lines.map((line) => (line.kind === kind ? '' : line.text)).join('')
      expect([joinLinesExcept('added'), joinLinesExcept('removed')]).toEqual([before, after])
    }),
    { seed: 1 },
  )
})

test('escapes control characters in terminal output', () => {
  expect(renderToStaticMarkup(createElement(TerminalBlock, { text: 'a\x1b[2J\rb\u202e' }))).toContain(
    'a␛[2J␍b&lt;U+202E&gt;',
  )
})
