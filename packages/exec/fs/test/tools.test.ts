import { readdirSync, readFileSync, truncateSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { createTextBlock } from '@dsh/llm'
import { writeFiles } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { testFsContract } from './contract.ts'
import { startFileTools } from './fixture.ts'

testFsContract(async () => (await startFileTools()).ctx)

test('a file or a path over its size limit is rejected without side effects', async () => {
  const { callTool, cwd } = await startFileTools({ huge: 'line\n'.repeat(2000) })
  truncateSync(join(cwd, 'huge'), 65 * 2 ** 20)
  await callTool('read', { file_path: 'huge', limit: 1 })
  expect(await callTool('edit', { file_path: 'huge', old_string: 'line', new_string: '' })).toMatch('is over 64 MiB')
  expect(await callTool('write', { file_path: 'a/'.repeat(3000), content: '' })).toMatch('at most 4095 bytes')
  expect(readdirSync(cwd)).toEqual(['huge'])
})

test('a glob that exceeds the length limit or the match timeout is rejected', async () => {
  const { callTool } = await startFileTools({ ['a'.repeat(200)]: '' })
  expect(await callTool('glob', { pattern: 'a'.repeat(5000) })).toMatch('at most 4096 characters')
  expect(await callTool('glob', { pattern: `${'*a'.repeat(12)}b` })).toMatch('Use fewer wildcards')
})

test('read returns numbered pages that are truncated at character boundaries', async () => {
  const big = Array.from({ length: 300_000 }, (_, index) => `line ${index + 1}\n`).join('')
  const wide = `${'x'.repeat(1000)}\n`.repeat(100)
  const utf16 = Buffer.from('\uFEFFa', 'utf16le')
  const { callTool } = await startFileTools({
    a: '\uFEFFa\r\n\r\nc\r\n',
    empty: '',
    long: `${'a'.repeat(1999)}😀`,
    big,
    wide,
    utf16,
  })
  const readFile = (file_path, extraArgs = {}) => callTool('read', { file_path, ...extraArgs })
  expect(await readFile('a')).toBe('1\ta\n2\t\n3\tc')
  expect(await readFile('a', { offset: 9 })).toMatch('the last line is 3')
  expect(await readFile('empty')).toBe('(empty file)')
  expect(await readFile('long')).toBe(`1\t${'a'.repeat(1999)}… [line cut: continue with offset=1 column=2000]`)
  expect(await readFile('wide')).toMatch('offset=50.')
  expect(await readFile('utf16')).toMatch('UTF-16')
  expect(await readFile('big', { offset: 250_000, limit: 1 })).toBe(
    '250000\tline 250000\n[More follows. Continue with offset=250001.]',
  )
})

test('a change requires that the session has read the current version', async () => {
  const { callTool, cwd, createSession } = await startFileTools({ a: Buffer.from('one \x99', 'latin1') })
  const editFile = (old_string, new_string, callInSession = callTool) =>
    callInSession('edit', { file_path: 'a', old_string, new_string })
  const writeFile = (file_path) => callTool('write', { file_path, content: 'new' })
  expect([await editFile('one', 'two'), await writeFile('a')].join()).toMatch(/not been read.*not been read/)
  await callTool('read', { file_path: 'a' })
  expect(await editFile('one', 'two', await createSession())).toMatch('not been read')
  expect(await editFile('one', 'two')).toBe('Edited a.')
  utimesSync(join(cwd, 'a'), 1, 1)
  expect(await editFile('two', 'six')).toBe('Edited a.')
  expect(readFileSync(join(cwd, 'a'), 'latin1')).toBe('six \x99')
  writeFiles(cwd, { a: 'six, and mine' })
  expect([await editFile('six', 'ten'), await writeFile('a')].join()).toMatch(/has changed.*has changed/)
  expect([await writeFile('b/c'), await writeFile('b/c')]).toEqual(['Created b/c.', 'Replaced b/c.'])
})

const PROJECT = {
  '.gitignore': 'out\nskip.ts\n',
  '.git/x.ts': '--flag',
  '.dot/a.ts': '--flag\r\n',
  'src/(app)/b.ts': 'no\n--flag',
  'src/[id]/d.md': '',
  'out/c.ts': '--flag',
  'skip.ts': '--flag',
}

test('glob honours .gitignore, and lists dotfiles but not .git', async () => {
  const { callTool, cwd } = await startFileTools(PROJECT)
  const runGlob = (pattern, path?) => callTool('glob', { pattern, path })
  expect(await runGlob('*.ts')).toBe('.dot/a.ts\nsrc/(app)/b.ts')
  expect(await runGlob('**/*')).toBe('.dot/a.ts\n.gitignore\nsrc/(app)/b.ts\nsrc/[id]/d.md')
  expect(await runGlob('./src/(app)/*.{ts,js}')).toBe('src/(app)/b.ts')
  expect(await runGlob('[id]/*', 'src')).toBe('src/[id]/d.md')
  expect(await runGlob(`${cwd}/out/*.ts`)).toBe(`${cwd}/out/c.ts`)
  expect(await runGlob('-x')).toBe('No files match.')
  expect(await runGlob('*', 'missing')).toMatch('there is no directory')
})

test('grep never interprets pattern as an option', async () => {
  const { callTool } = await startFileTools({ ...PROJECT, binary: 'zzz\0' })
  expect(await callTool('grep', { pattern: '--flag$' })).toBe('.dot/a.ts:1:--flag\nsrc/(app)/b.ts:2:--flag')
  expect(await callTool('grep', { pattern: 'flag', path: 'skip.ts' })).toBe('skip.ts:1:--flag')
  expect(await callTool('grep', { pattern: 'zzz', path: 'binary' })).toMatch('binary file matches')
  expect(await callTool('grep', { pattern: '(' })).toMatch(/^Error: .*unclosed group/s)
})

test('glob and grep report truncation', async () => {
  const { callTool } = await startFileTools(
    Object.fromEntries(Array.from({ length: 250 }, (_, index) => [`f${index}`, 'x\n'])),
  )
  expect(await callTool('glob', { pattern: '*' })).toMatch('200 of 250 files')
  expect(await callTool('grep', { pattern: 'x' })).toMatch('Cut at 200 matches')
})

test('an oversized result of any tool is truncated and saved to a readable spill file', async () => {
  const { ctx, callTool } = await startFileTools()
  const largeOutput = `${'start\n'.repeat(20_000)}middle\n${'end\n'.repeat(20_000)}`
  const output = { schema: { type: 'string' }, render: (_, text) => [createTextBlock(text)] }
  ctx.tools.register({
    name: 'flood',
    description: '',
    parameters: { type: 'object' },
    output,
    execute: () => largeOutput,
  })
  const result = await callTool('flood', {})
  expect(result.length).toBeLessThan(65_000)
  const path = /^start.*The whole is in (\S+)\].*end\n$/s.exec(result)![1]
  expect(await callTool('grep', { pattern: 'middle', path })).toBe(`${path}:20001:middle`)
  expect(await callTool('read', { file_path: path, offset: 20_001, limit: 1 })).toMatch('20001\tmiddle')
})
