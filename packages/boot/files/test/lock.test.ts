import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as tick } from 'node:timers/promises'
import { createTempDirectory } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { tryLock, withLock } from '../src/index.ts'

test('a lock is released when its owner is killed, even beyond the socket path limit', async () => {
  const directory = join(createTempDirectory(), 'deep'.repeat(40))
  const script = `import(${JSON.stringify(new URL('../src/lock.ts', import.meta.url).href)}).then(({ tryLock }) => tryLock(process.argv[1], 'k'))
      .then(() => { console.log('held'); setInterval(() => {}, 1000) })`
  const owner = spawn(process.execPath, ['--import', 'tsx', '-e', script, directory])
  onTestFinished(() => void owner.kill('SIGKILL'))
  await once(owner.stdout, 'data')
  expect(await tryLock(directory, 'k')).toBeUndefined()
  owner.kill('SIGKILL')
  await once(owner, 'exit')
  const release = await tryLock(directory, 'k')
  release()
  expect(readdirSync(directory)).toEqual([])
})

test('at most one concurrent contender acquires the lock', async () => {
  const directory = createTempDirectory()
  const acquiredLocks = (await Promise.all(Array.from({ length: 20 }, () => tryLock(directory, 'k')))).filter(Boolean)
  expect(acquiredLocks.length).toBeLessThanOrEqual(1)
  for (const release of acquiredLocks) release()
})

test('tasks that wait for one lock run one at a time', async () => {
  const file = join(createTempDirectory(), 'file')
  let count = 0
  const incrementCount = async () => void (count = (await tick(count)) + 1)
  await Promise.all(Array.from({ length: 10 }, () => withLock(file, incrementCount)))
  expect(count).toBe(10)
})
