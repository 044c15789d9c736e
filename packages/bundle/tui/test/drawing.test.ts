import { stripVTControlCharacters } from 'node:util'
import { CURSOR_MARKER, visibleWidth } from '@earendil-works/pi-tui'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { MarkdownStream, renderMarkdown } from '../src/markdown.ts'
import { Screen } from '../src/screen.ts'
import { truncateLine, wrapText } from '../src/text.ts'
import { createEmulator, readLines } from './pty.ts'

const RUNS = { seed: 8, numRuns: 200 }
const createTextArbitrary = (...units) =>
  fc.array(fc.constantFrom(...units), { maxLength: 40, size: 'max' }).map((parts) => parts.join(''))
const renderPlainMarkdown = (text, width = 40) => renderMarkdown(text, width).map(stripVTControlCharacters)

test('after any frames, the terminal contains each finished line once, followed by the live lines', async () => {
  const createLinesArbitrary = (maxLength) =>
    fc.array(fc.constantFrom('', 'a', 'longer line', '中文', 'x'.repeat(19)), { maxLength })
  const frames = fc.array(fc.record({ finished: createLinesArbitrary(9), live: createLinesArbitrary(9) }), {
    minLength: 1,
    maxLength: 8,
  })
  const property = fc.property(frames, async (frameList) => {
    const terminal = createEmulator(20, 6)
    let written = ''
    const screen = new Screen({ columns: 20, rows: 6, write: (text) => (written += text) })
    for (const { finished, live } of frameList) {
      screen.print(finished)
      screen.draw([...live, `>${CURSOR_MARKER}`, 'status'])
    }
    await new Promise((resolve) => terminal.write(written, resolve))
    const expected = [
      ...frameList.flatMap(({ finished }) => finished),
      ...[...frameList.at(-1).live, '>', 'status'].slice(-5),
    ]
    expect(readLines(terminal).join('\n').trimEnd()).toBe(expected.join('\n'))
    const { baseY, cursorY, cursorX } = terminal.buffer.active
    expect([baseY + cursorY, cursorX]).toEqual([expected.length - 2, 1])
  })
  await fc.assert(property, RUNS)
})

test('Markdown output is independent of delta boundaries', async () => {
  const text = createTextArbitrary(
    'word ',
    '\n',
    '\n\n',
    '\r\n',
    '- ',
    '1. ',
    '```',
    '  ',
    '# ',
    '**',
    '> ',
    '|a|b|\n|-|-|\n',
    '中',
  )
  const property = fc.property(text, fc.integer({ min: 1, max: 9 }), (markdown, step) => {
    const stream = new MarkdownStream()
    const lines = []
    for (let end = 0; end < markdown.length; end += step) {
      lines.push(...stream.takeFinalLines(markdown.slice(0, end), 30))
      stream.renderPending(markdown.slice(0, end), 30)
    }
    expect([...lines, ...stream.end(markdown, 30)]).toEqual(renderMarkdown(markdown, 30))
  })
  await fc.assert(property, RUNS)
})

test('untrusted text fits the width and contains no control characters', async () => {
  const text = createTextArbitrary(
    'ab ',
    '中文',
    '👨‍👩‍👧',
    '😀',
    'é',
    '\t',
    '\n',
    '\r',
    '\x1b[2J',
    '\x1b]52;c;x\x07',
    '\x9b',
    '\u202e',
  )
  const property = fc.property(text, fc.integer({ min: 4, max: 30 }), (untrustedText, width) => {
    for (const line of [
      ...wrapText(untrustedText, width),
      truncateLine(untrustedText, width),
      ...renderMarkdown(untrustedText, width).map(stripVTControlCharacters),
    ]) {
      expect(visibleWidth(line)).toBeLessThanOrEqual(width)
      expect(line).not.toMatch(/[\p{Cc}\u202e]/u)
    }
  })
  await fc.assert(property, RUNS)
})

test('blocks keep their meaning, and a link shows its address', () => {
  const text = '1. one\n\n   more\n2. [two](https://a.example)\n\n```\n- **code**\n\n```\nafter &#27;[31m'
  expect(renderPlainMarkdown(text).join('\n')).toBe(text.replace('[two](', 'two ('))
})

test.each(['Copy $source/$name to $a-$b', 'Set $PATH:$HOME', '$$x^2$$'])('dollar signs are preserved in %s', (text) => {
  expect(renderPlainMarkdown(text)).toEqual([text])
})

test.each(['> '.repeat(3000), '*a '.repeat(30_000), '中'.repeat(50_000)])(
  'a block that exceeds the parser limits is displayed as plain text, %#',
  (text) => {
    expect(renderPlainMarkdown(text).join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''))
  },
)
