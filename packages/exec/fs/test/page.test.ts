import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readPage } from '../src/page.ts'
import { startFileTools } from './fixture.ts'

test('read reaches a column of a line that exceeds the streaming threshold', async () => {
  const { callTool } = await startFileTools({ file: `first\n${'x'.repeat(3e6)}needle\r\nlast\n` })
  expect(await callTool('read', { file_path: 'file', offset: 2, column: 3e6 })).toBe(
    '2\txneedle\n3\tlast\n[Line 2 is displayed from column 3000000.]',
  )
})

test.each(['abc', 'abc\n'])('a column past the end of %j reports where the line ends', async (file) => {
  const { callTool } = await startFileTools({ file })
  expect(await callTool('read', { file_path: 'file', column: 9 })).toBe('1\t\n[Line 1 ends before column 4.]')
})

test('following the continuation columns reproduces a line, for any chunking', async () => {
  const limits = { maxLines: 1, maxLineLength: 3, maxBytes: 1000 }
  const chunkLists = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\t'), minLength: 1 }))
  const property = fc.property(chunkLists, async (lineChunks) => {
    const chunks = ['\uFEFFfir', 'st\r\n', ...lineChunks, '\r', '\nlast']
    let text = ''
    for (let column: number | undefined = 1; column;) {
      const { page, truncations } = await readPage(chunks, { line: 2, column }, limits)
      text += page.lines[0].replace(/… \[line cut.*/, '')
      column = truncations.get(2)
    }
    expect(text).toBe(lineChunks.join(''))
  })
  await fc.assert(property, { seed: 1, numRuns: 200 })
})
