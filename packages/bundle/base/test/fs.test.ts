import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { createTempDirectory } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { collectItems, startHost } from './host.ts'

const catchErrorCode = (promise) => promise.catch(({ code }) => code)

test('files are accessed through targets, and writes are checked against the version', async () => {
  const { mountPlugin, cwd } = await startHost()
  const { fs } = (await mountPlugin(['fs'])).ctx
  const [directory, file] = [await fs.resolve(cwd), await fs.resolve('a.txt', { cwd })]
  expect([await fs.stat(file), await catchErrorCode(fs.readText(file))]).toEqual([undefined, 'FS_NOT_FOUND'])
  const { operation, version } = await fs.writeText(file, 'one', { kind: 'createIfAbsent' })
  expect(await fs.editText(file, { oldString: 'one', newString: 'three' }, { version })).toMatchObject({
    before: 'one',
  })
  expect(await catchErrorCode(fs.writeText(file, '', { kind: 'replaceIfVersion', version }))).toBe('FS_STALE_VERSION')
  expect(await catchErrorCode(fs.readBytes(file, undefined, 2))).toBe('FS_TOO_LARGE')
  expect([operation, await collectItems(fs.streamText(file))]).toEqual(['create', ['three']])
  expect(await fs.listDir(directory)).toMatchObject([{ name: 'a.txt', type: 'file', size: 5, target: file }])
  expect([fs.contains(directory, file), fs.processPath(file)]).toEqual([true, join(cwd, 'a.txt')])
})

test('a write is checked against the policy argument, or else against the policies of the active sessions', async () => {
  const { root, mountPlugin, createAgent } = await startHost()
  const { fs } = (await mountPlugin(['fs'])).ctx
  const cwd = createTempDirectory({}, '/var/tmp')
  const file = await fs.resolve('a.txt', { cwd })
  const writeWithPolicy = (policy) => catchErrorCode(fs.writeText(file, 'a', undefined, undefined, policy))
  expect(await writeWithPolicy()).toBe('FS_SANDBOX_DENIED')
  await createAgent({ meta: { cwd } })
  expect(await writeWithPolicy(root.sandboxPolicy.of(undefined))).toBe('FS_SANDBOX_DENIED')
  expect(existsSync(file.displayPath)).toBe(false)
  expect(await writeWithPolicy()).toMatchObject({ operation: 'create' })
})
