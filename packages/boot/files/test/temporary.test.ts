import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createTempDirectory } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { replaceFile, trackTemporaryPaths } from '../src/index.ts'
import { getProcessIdentity, hasProcessExited } from '../src/process-identity.ts'

/** Starts a process that holds a temporary file and a temporary directory in `directory`. */
async function startOwner(home, directory) {
  const script = `
    const files = await import(${JSON.stringify(new URL('../src/temporary.ts', import.meta.url).href)})
    const { writeFileSync } = await import('node:fs')
    const [home, directory] = process.argv.slice(1)
    await files.trackTemporaryPaths(home)
    writeFileSync(files.reserveTemporaryPath(directory).path, 'partial')
    writeFileSync(files.createTemporaryDirectory(directory, 'output').path + '/1.txt', 'output')
    console.log('ready')
    setInterval(() => {}, 1000)`
  const owner = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, home, directory])
  onTestFinished(() => void owner.kill('SIGKILL'))
  await once(owner.stdout, 'data')
  return owner
}

test("a start removes a killed process's temporary paths and keeps a running one's", async () => {
  const [home, directory] = [createTempDirectory(), createTempDirectory({ 'notes.txt': '' })]
  await startOwner(home, directory)
  const expected = readdirSync(directory)
  const killed = await startOwner(home, directory)
  killed.kill('SIGKILL')
  await once(killed, 'exit')
  expect(readdirSync(directory)).toHaveLength(5)
  await trackTemporaryPaths(home)
  expect(readdirSync(directory)).toEqual(expected)
  expect(readdirSync(join(home, 'tmp'))).toHaveLength(2)
})

test('a truncated record removes nothing but itself', async () => {
  const [home, directory] = [createTempDirectory(), createTempDirectory({ 'notes.txt': '' })]
  const owner = await startOwner(home, createTempDirectory())
  owner.kill('SIGKILL')
  await once(owner, 'exit')
  for (const name of readdirSync(join(home, 'tmp'))) writeFileSync(join(home, 'tmp', name), directory)
  await trackTemporaryPaths(home)
  expect([readdirSync(directory), readdirSync(join(home, 'tmp'))]).toEqual([['notes.txt'], []])
})

test('a completed write leaves no temporary file or record', async () => {
  const [home, directory] = [createTempDirectory(), createTempDirectory()]
  await trackTemporaryPaths(home)
  replaceFile(join(directory, 'settings.yaml'), 'content')
  expect([readdirSync(directory), readdirSync(join(home, 'tmp'))]).toEqual([['settings.yaml'], []])
})

test('a process of another host or container never counts as exited', () => {
  expect(hasProcessExited(`${'0'.repeat(12)}-${process.pid}-1`)).toBe(false)
})

test.runIf(process.platform === 'linux')('a reused pid does not count as its earlier process', () => {
  const identity = getProcessIdentity()
  expect([identity, identity.replace(/\d+$/, '1')].map(hasProcessExited)).toEqual([false, true])
})
