import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createTextBlock } from '@dsh/llm'
import { ask, resultsOf, createTextMessage, writeFiles } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { startFileTools } from './fixture.ts'

const createLines = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1};\n`).join('')

async function startWithFile(content, options = {}) {
  const fixture = await startFileTools({ file: content }, options)
  const { callTool, cwd } = fixture
  return {
    ...fixture,
    readFile: (args = {}) => callTool('read', { file_path: 'file', ...args }),
    writeFile: (text = 'new') => callTool('write', { file_path: 'file', content: text }),
    editFile: (old_string, new_string, replace_all = false) =>
      callTool('edit', { file_path: 'file', old_string, new_string, replace_all }),
    readBytes: () => readFileSync(join(cwd, 'file')),
  }
}

test('a write after a partial read is rejected with the unread lines and the remedy', async () => {
  const { readFile, writeFile, readBytes } = await startWithFile(createLines(10))
  await readFile({ offset: 4, limit: 2 })
  expect(await writeFile()).toMatch(
    'not read: line 1 to line 3, line 6 to the end of the file. Use edit, or first read',
  )
  expect(readBytes().toString()).toBe(createLines(10))
})

test('a write requires the pages after the line limit', async () => {
  const { readFile, writeFile } = await startWithFile(createLines(3000))
  await readFile()
  expect(await writeFile()).toMatch('offset=2001')
  await readFile({ offset: 2001 })
  expect(await writeFile()).toBe('Replaced file.')
})

test('a write requires the rest of a truncated line', async () => {
  const { readFile, writeFile } = await startWithFile(`first\n${'x'.repeat(4500)}\nlast\n`)
  await readFile()
  await readFile({ offset: 2, column: 4001 })
  expect(await writeFile()).toMatch('line 2 column 2001 to line 2 column 4000. Use edit')
  await readFile({ offset: 2, column: 2001 })
  expect(await writeFile()).toBe('Replaced file.')
})

test('a write requires the lines that the spill policy removed', async () => {
  const { readFile, writeFile } = await startWithFile(createLines(100), { spillConfig: { maxBytes: 800 } })
  expect(await readFile()).not.toMatch('line 50;')
  expect(await writeFile()).toMatch(/not read: line [23]\d to line [67]\d\./)
  await readFile({ offset: 20, limit: 30 })
  await readFile({ offset: 50, limit: 30 })
  expect(await writeFile()).toBe('Replaced file.')
})

test('a read that a policy blocks displays nothing', async () => {
  const { ctx, readFile, writeFile } = await startWithFile('text\n')
  ctx.on('tools/post-execute', async ({ name }, _, next) =>
    name === 'read' ? { kind: 'block', feedback: [createTextBlock('Blocked.')] } : next(),
  )
  await readFile()
  expect(await writeFile()).toMatch('not read: line 1.')
})

test('pages of different versions are not combined', async () => {
  const { cwd, readFile, writeFile } = await startWithFile(createLines(4))
  await readFile({ limit: 2 })
  writeFiles(cwd, { file: createLines(5) })
  await readFile({ offset: 3 })
  expect(await writeFile()).toMatch('not read: line 1 to line 2.')
})

test('an edit after a partial read shifts the unread lines', async () => {
  const { readFile, writeFile, editFile } = await startWithFile(createLines(10))
  await readFile({ limit: 5 })
  expect(await editFile('line 2;', 'a\nb\nc')).toBe('Edited file.')
  expect(await writeFile()).toMatch('not read: line 8 to the end of the file.')
})

test('an edit across several pages leaves the file fully read', async () => {
  const { readFile, writeFile, editFile } = await startWithFile(createLines(10))
  await readFile({ limit: 5 })
  await readFile({ offset: 6 })
  await editFile('line', 'row\n', true)
  expect(await writeFile()).toBe('Replaced file.')
})

test('a write succeeds exactly if the reads cover every line', async () => {
  const { cwd, createSession } = await startFileTools()
  const pages = fc.array(fc.record({ offset: fc.integer({ min: 1, max: 6 }), limit: fc.integer({ min: 1, max: 6 }) }))
  const property = fc.property(pages, async (reads) => {
    writeFiles(cwd, { file: createLines(6) })
    const callTool = await createSession()
    for (const page of reads) await callTool('read', { file_path: 'file', ...page })
    const isRead = (line) => reads.some(({ offset, limit }) => line >= offset && line < offset + limit)
    const result = await callTool('write', { file_path: 'file', content: '' })
    expect(result === 'Replaced file.').toBe([1, 2, 3, 4, 5, 6].every(isRead))
  })
  await fc.assert(property, { seed: 1, numRuns: 60 })
})

const READ_CALL = { name: 'read', args: { file_path: 'file' } }
const WRITE_CALL = { name: 'write', args: { file_path: 'file', content: 'new' } }

test('a read counts from the step after its own', async () => {
  const script = [{ calls: [READ_CALL, WRITE_CALL] }, { calls: [WRITE_CALL] }, { text: 'Done.' }]
  const { createAgent, cwd } = await startWithFile('old', { script })
  const agent = await createAgent({ meta: { cwd } })
  await ask(agent)
  expect(resultsOf(agent.session).slice(1)).toEqual([expect.stringMatching('same step'), 'Replaced file.'])
})

test('a read that compaction removed does not count', async () => {
  const script = [{ calls: [READ_CALL] }, { text: 'Read.' }, { calls: [WRITE_CALL] }, { text: 'Done.' }]
  const { createAgent, cwd } = await startWithFile('old', { script })
  const agent = await createAgent({ meta: { cwd } })
  await ask(agent)
  const { nodes } = agent.session.surface
  const surfaceOp = { op: 'replace', start: nodes[0], end: nodes.at(-1)! } as const
  agent.session.append('user/message', createTextMessage('Summary.'), { surfaceOp })
  await ask(agent)
  expect(resultsOf(agent.session).at(-1)).toMatch('Compaction removed')
})

test.each([
  ['\uFEFFa\r\nb\r\n', 'a\nx\ny\n', '\uFEFFa\r\nx\r\ny\r\n'],
  ['\uFEFFa\n', '\uFEFFb\n', '\uFEFFb\n'],
  ['a\r\nb', 'a\nb\nc\n', 'a\r\nb\r\nc\r\n'],
  ['a\r\n', 'x\r\ny\n', 'x\r\ny\r\n'],
  ['a\n', 'a\r\n', 'a\r\n'],
  ['a\r\nb\nc\r\nd\n', 'A\nb\nc\nD\n', 'A\r\nb\nc\r\nD\n'],
  ['a\r\nb\nc\r\nd\ne\r\n', 'x\ny\na\nb\nd\nE\n', 'x\r\ny\na\r\nb\nd\nE\r\n'],
  ['a\rb\r', 'a\rB', 'a\rB\r'],
  ['a\rb\r', 'a\nB\n', 'a\rB\r'],
  ['', 'a\n', 'a\n'],
])('a write over %j of %j produces %j', async (original, content, expected) => {
  const { readFile, writeFile, readBytes } = await startWithFile(original)
  await readFile()
  await writeFile(content)
  expect(readBytes().toString()).toBe(expected)
})

// "; 表 title=TODO" in Shift-JIS. The second byte of 表 is the ASCII backslash.
const SHIFT_JIS = Buffer.from('; \x95\\ title=TODO\r\n', 'latin1')

test('a write over a file that is not UTF-8 is rejected', async () => {
  const { readFile, writeFile, readBytes } = await startWithFile(SHIFT_JIS)
  await readFile()
  expect(await writeFile()).toMatch('not valid UTF-8, and write would destroy its undecodable bytes')
  expect(readBytes()).toEqual(SHIFT_JIS)
})

test.each([
  ['TODO', '日本', 'would mix encodings'],
  ['\\', '/', 'part of a multibyte character'],
  ['\uFFFD', 'x', 'bytes that are not UTF-8'],
])('replacing %j with %j in a Shift-JIS file is rejected', async (oldString, newString, cause) => {
  const { readFile, editFile, readBytes } = await startWithFile(SHIFT_JIS)
  await readFile()
  expect(await editFile(oldString, newString)).toMatch(cause)
  expect(readBytes()).toEqual(SHIFT_JIS)
})

test('an ASCII edit of a Shift-JIS file retains every other byte', async () => {
  const { readFile, editFile, readBytes } = await startWithFile(SHIFT_JIS)
  await readFile()
  await editFile('\\ title=TODO', '\\ title=done\nnext=1')
  expect(readBytes().toString('latin1')).toBe('; \x95\\ title=done\r\nnext=1\r\n')
})
