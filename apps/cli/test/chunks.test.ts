import { execFileSync } from 'node:child_process'
import { readdirSync, statSync, truncateSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { Machine, writeFiles } from '@dsh/testkit'
import { beforeEach, expect, test, vi } from 'vitest'

const DIST = join(import.meta.dirname, '../dist')

// These tests are about the default location, in each test's own home.
beforeEach(() => {
  vi.stubEnv('DSH_COMPILE_CACHE', undefined)
  return () => vi.unstubAllEnvs()
})

function listBytecodeFiles(testEnvironment) {
  const directory = join(testEnvironment.home, `.cache/dsh/compiled/${process.version}-${process.arch}`)
  return readdirSync(directory).map((name) => join(directory, name))
}

async function assertSearchWorks(testEnvironment) {
  await testEnvironment.play([{ calls: [{ name: 'glob', args: { pattern: '*.txt' } }] }, { text: 'ok' }])
  expect(await testEnvironment.headless('task')).toMatchObject({ code: 0, stdout: 'ok\n', stderr: '' })
  expect(testEnvironment.results).toEqual(['a.txt'])
}

test('imports work with cached bytecode, and truncated bytecode is replaced', async () => {
  const testEnvironment = new Machine({ 'a.txt': '' })
  await assertSearchWorks(testEnvironment)
  await assertSearchWorks(testEnvironment)
  const base = listBytecodeFiles(testEnvironment).find((file) => file.includes('/base-'))
  const truncatedSize = statSync(base).size >> 1
  truncateSync(base, truncatedSize)
  await assertSearchWorks(testEnvironment)
  expect(statSync(base).size).toBeGreaterThan(truncatedSize)
})

test('an unwritable cache does not affect the run', async () => {
  await assertSearchWorks(new Machine({ 'a.txt': '', '../home/.cache/dsh': 'not a directory' }))
})

test('DSH_COMPILE_CACHE selects another directory', async () => {
  const testEnvironment = new Machine()
  testEnvironment.env.DSH_COMPILE_CACHE = join(testEnvironment.root, 'bytecode')
  await testEnvironment.dsh(['--version'])
  expect(readdirSync(testEnvironment.env.DSH_COMPILE_CACHE)).toContain(`${process.version}-${process.arch}`)
  expect(readdirSync(testEnvironment.home)).toEqual([])
})

test('a new build prunes expired bytecode', async () => {
  const testEnvironment = new Machine()
  const directory = join(testEnvironment.home, '.cache/dsh/compiled/v0')
  writeFiles(directory, { old: '', recent: '' })
  utimesSync(join(directory, 'old'), 0, 0)
  await testEnvironment.dsh(['--version'])
  expect(readdirSync(directory)).toEqual(['recent'])
})

// In a clone, ripgrep is installed behind symlinks.
test('a linked package resolves its dependencies after a stat of a FIFO', () => {
  const { cwd } = new Machine()
  execFileSync('mkfifo', ['pipe'], { cwd })
  const script = `const load = require('${DIST}/import.cjs')
    load('fast-check')
      .then(() => (fs.statSync('pipe'), load('@vscode/ripgrep')))
      .then(({ rgPath }) => console.log(rgPath))`
  expect(execFileSync(process.execPath, ['-e', script], { cwd, env: {}, encoding: 'utf8' })).toMatch(/bin\/rg\n$/)
})
