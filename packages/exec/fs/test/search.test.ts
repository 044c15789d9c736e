import { matchesGlob } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { compileGlob } from '../src/glob.ts'
import { parseGrepOutput } from '../src/grep-output.ts'
import { startFileTools } from './fixture.ts'

const createFiles = (paths) => Object.fromEntries(paths.map((path) => [path, 'needle\n']))

/** Returns a function that lists the files below a path, and asserts that `glob` and `grep` agree on them. */
async function startListing(files) {
  const { callTool } = await startFileTools(files)
  return async (glob, path?) => {
    const listing = await callTool('glob', { pattern: glob, path })
    expect(await callTool('grep', { pattern: 'needle', glob, path, output_mode: 'files_with_matches' })).toBe(listing)
    return listing.split('\n')
  }
}

test('grep displays a match in a long line, with the column that read accepts', async () => {
  const { callTool } = await startFileTools({ file: `\uFEFF${'é😀'.repeat(100_000)}needle${'x'.repeat(5000)}\r\n` })
  expect(await callTool('grep', { pattern: 'needle' })).toMatch(
    /^file:1:…[é😀]{50,60}needlex{80}… \[line cut: match at column 300001\]$/u,
  )
  expect(await callTool('read', { file_path: 'file', column: 300_001 })).toMatch(/^1\tneedlex/)
})

test('grep displays both ends of a long match and a later match', async () => {
  const padding = '.'.repeat(1000)
  const { callTool } = await startFileTools({ file: `${padding}begin${padding}end${padding}other${padding}` })
  expect(await callTool('grep', { pattern: 'begin.*end|other' })).toMatch(/begin\.+…\.+end\.+…\.+other\.+… \[line cut/)
})

test('the column counts each undecodable byte as read does', async () => {
  const { callTool } = await startFileTools({ file: Buffer.from(`${'\xe9 '.repeat(500)}needle`, 'latin1') })
  expect(await callTool('grep', { pattern: 'needle' })).toMatch(/needle \[line cut: match at column 1001\]$/)
})

test('a pattern that matches the empty string leaves multibyte characters intact', async () => {
  const { callTool } = await startFileTools({ file: 'é日本\r\n' })
  expect(await callTool('grep', { pattern: 'x*' })).toBe('file:1:é日本')
})

test('the match is displayed for any position and any chunking of the output', async () => {
  const counts = fc.nat(6000)
  const property = fc.property(counts, counts, fc.integer({ min: 500, max: 9000 }), async (before, after, size) => {
    const output = Buffer.from(`a\x007:${'日'.repeat(before)}\uFDD0needle\uFDD0${'😀'.repeat(after)}\n`)
    const chunks = Array.from({ length: Math.ceil(output.length / size) }, (_, index) =>
      output.subarray(index * size, (index + 1) * size),
    )
    const [{ text }] = (await Array.fromAsync(parseGrepOutput(chunks))).flat()
    expect(text).toMatch(new RegExp(`^…?日*needle😀*(…? \\[line cut: match at column ${before + 1}\\])?$`, 'u'))
    expect(text.length).toBeLessThan(350)
  })
  await fc.assert(property, { seed: 1, numRuns: 200 })
})

const SOURCES = { 'a.ts': 'one\nTwo\nthree\nfour\nfive\ntwo\n', 'b.py': 'two(\n' }

test.each([
  [{ pattern: 'TWO', ignore_case: true, glob: '*.ts' }, 'a.ts:2:Two\na.ts:6:two'],
  [{ pattern: 'TWO', '-i': 'true', '-n': true, include: '*.py' }, 'b.py:1:two('],
  [{ pattern: 'two(', literal: true }, 'b.py:1:two('],
  [{ pattern: 'two', type: 'py' }, 'b.py:1:two('],
  [{ pattern: 'two', glob: '!*.ts' }, 'b.py:1:two('],
  [{ pattern: 'two', glob: '*.py, *.{ts,js}', '-l': true }, 'a.ts\nb.py'],
  [{ pattern: '[tT]wo', output_mode: 'count' }, 'a.ts:2\nb.py:1'],
  [{ pattern: 'three', '-C': 1 }, 'a.ts-2-Two\na.ts:3:three\na.ts-4-four'],
  [{ pattern: 'one|five', '-A': '1' }, 'a.ts:1:one\na.ts-2-Two\n--\na.ts:5:five\na.ts-6-two'],
  [
    { pattern: 'Two|five', '-B': 1, head_limit: 1 },
    'a.ts-1-one\na.ts:2:Two\n[Cut at 1 matches. Narrow the pattern, the path or the context.]',
  ],
])('grep with %j returns %j', async (args, expected) => {
  const { callTool } = await startFileTools(SOURCES)
  expect(await callTool('grep', args)).toBe(expected)
})

test('read, edit and write accept the argument names of other agents', async () => {
  const { callTool } = await startFileTools()
  await callTool('write', { path: 'file', file_text: 'a\nb\nc\n' })
  await callTool('edit', { path: 'file', oldText: 'b', newText: 'B' })
  expect(await callTool('read', { path: 'file', start_line: 2, end_line: 2 })).toMatch(/^2\tB\n\[More follows/)
})

test("grep's file filter may be relative to the workspace", async () => {
  const { callTool } = await startFileTools(createFiles(['src/a/x.ts', 'src/b/x.ts']))
  expect(await callTool('grep', { pattern: 'needle', path: 'src', glob: 'src/a/*.ts' })).toBe('src/a/x.ts:1:needle')
})

const ROUTES = [
  '[...slug]',
  '[[...rest]]',
  '[[lang]]',
  '[user-id]',
  '[id=int]',
  '(shop)',
  '(..)[id]',
  '[a]-[b]',
  '[id].json',
]

test.each(ROUTES)('the directory name %s matches literally', async (name) => {
  const listFiles = await startListing(createFiles([...ROUTES, 's'].map((route) => `app/${route}/page.ts`)))
  expect(await listFiles(`app/${name}/*.ts`)).toEqual([`app/${name}/page.ts`])
  expect(await listFiles(`**/${name}/page.{ts,js}`)).toEqual([`app/${name}/page.ts`])
})

test.each([
  ['[user-id]/[a-b].ts', ['a', 'b']],
  ['*/[!a].ts', ['1', 'b', 'c']],
  ['*/[^a-c].ts', ['1']],
  ['*/[[:digit:]].ts', ['1']],
  ['\\[user-id\\]/@(a|c).ts', ['a', 'c']],
  ['{[user-id],other}/[ac].ts', ['a', 'c']],
])('the glob %s selects %j', async (glob, names) => {
  const getPath = (name) => `[user-id]/${name}.ts`
  const listFiles = await startListing(createFiles(['1', 'a', 'b', 'c'].map(getPath)))
  expect(await listFiles(glob)).toEqual(names.map(getPath))
})

test("character classes combine with other wildcards as in Node's matchesGlob", async () => {
  const globs = fc.string({
    unit: fc.constantFrom('a', '+', '?', '*', '[ab]', '[!a]', '[a-c]', '{a,c}'),
    minLength: 1,
    maxLength: 4,
  })
  const names = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', 'c', '+'), minLength: 1, maxLength: 4 }), {
    minLength: 30,
  })
  const property = fc.property(globs, names, (glob, paths) => {
    expect(compileGlob(glob).select(paths)).toEqual(paths.filter((path) => matchesGlob(path, glob)))
  })
  await fc.assert(property, { seed: 1, numRuns: 1000 })
})

const REPOSITORY = {
  '.gitignore': '*\n',
  '.ignore': 'a.js\n',
  'repo/.git/HEAD': '',
  'repo/.gitignore': '/src/generated.js\nlocal.js\ndist/*\n',
  'repo/nested/.git': 'gitdir: ../.git/modules/nested\n',
  ...createFiles(
    ['src/a.js', 'src/generated.js', 'src/local.js', 'nested/local.js', 'dist/b.js'].map((path) => `repo/${path}`),
  ),
}

test("ignore rules apply neither from above a repository's root nor within a nested repository", async () => {
  const listFiles = await startListing(REPOSITORY)
  expect(await listFiles('*.js', 'repo')).toEqual(['repo/nested/local.js', 'repo/src/a.js'])
})

test("the root's .gitignore applies in a subdirectory", async () => {
  const listFiles = await startListing(REPOSITORY)
  expect(await listFiles('*.js', 'repo/src')).toEqual(['repo/src/a.js'])
})

test('a directory whose files are all ignored is searched when it is named', async () => {
  const listFiles = await startListing(REPOSITORY)
  expect(await listFiles('*.js', 'repo/dist')).toEqual(['repo/dist/b.js'])
})

test("without git, the workspace's .gitignore applies at its root and in a subdirectory", async () => {
  const listFiles = await startListing({ '.gitignore': 'out\n', ...createFiles(['src/a.js', 'src/out/b.js']) })
  expect([await listFiles('*.js'), await listFiles('*.js', 'src')]).toEqual([['src/a.js'], ['src/a.js']])
})

test("without git, an anchored rule stays relative to the workspace's root", async () => {
  const listFiles = await startListing({
    '.gitignore': '/out\n/src/b.js\n',
    ...createFiles(['src/b.js', 'src/out/a.js']),
  })
  expect(await listFiles('*.js', 'src')).toEqual(['src/out/a.js'])
})

test('the .gitignore of a workspace without git hides nothing in the repositories below it', async () => {
  const listFiles = await startListing({ '.gitignore': 'a.js\n', 'all/repo/.git/HEAD': '', 'all/repo/a.js': 'needle' })
  expect(await listFiles('*.js')).toEqual(['all/repo/a.js'])
})
