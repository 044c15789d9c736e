import { execFileSync } from 'node:child_process'
import { chmodSync, linkSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { createTempDirectory } from '@dsh/testkit'
import { expect, test } from 'vitest'

const getErrorCode = (promise) => promise.catch((error) => error.code)
const createEdit = (oldString, newString) => ({ oldString, newString })

/** Contract tests for providers of `ctx.fs`. `mount` returns a context with access to local files. */
export function testFsContract(createContext) {
  async function startFileSystem(files = {}) {
    const [{ fs }, cwd] = [await createContext(), createTempDirectory(files)]
    return { fs, cwd, resolveTarget: (path) => fs.resolve(path, { cwd }), getPath: (name) => join(cwd, name) }
  }

  test('writes, lists and reads Unicode names without normalization', async () => {
    const { fs, resolveTarget, getPath } = await startFileSystem()
    const [directory, file] = [await resolveTarget('开发 一'), await resolveTarget('开发 一/e\u0301')]
    expect(await fs.stat(file)).toBeUndefined()
    const text = '\uFEFF' + '开'.repeat(200_000)
    const { operation, before, version } = await fs.writeText(file, text)
    expect([operation, before]).toEqual(['create', null])
    expect(await fs.listDir(directory)).toEqual([
      { name: 'e\u0301', type: 'file', target: file, version, size: 600_003 },
    ])
    let streamed = ''
    for await (const part of fs.streamText(file)) streamed += part
    expect(streamed === text && (await fs.readText(file)) === text).toBe(true)
    expect(fs.processPath(directory)).toBe(getPath('开发 一'))
    expect([fs.contains(directory, file), fs.contains(directory, await resolveTarget('开发 一二'))]).toEqual([
      true,
      false,
    ])
  })

  test('rejects invalid reads and writes with an error code', async () => {
    const { fs, resolveTarget, getPath } = await startFileSystem({ binary: 'a\0b', locked: 'a' })
    execFileSync('mkfifo', [getPath('fifo')])
    chmodSync(getPath('locked'), 0o444)
    expect(await getErrorCode(fs.readText(await resolveTarget('missing')))).toBe('FS_NOT_FOUND')
    expect(await getErrorCode(fs.readText(await resolveTarget('binary')))).toBe('FS_NOT_TEXT')
    expect(await getErrorCode(fs.readBytes(await resolveTarget('binary'), undefined, 2))).toBe('FS_TOO_LARGE')
    expect(await getErrorCode(fs.writeText(await resolveTarget('locked'), 'b'))).toBe('FS_PERMISSION_DENIED')
    expect(await getErrorCode(fs.writeText(await resolveTarget('binary/child'), 'b'))).toBe('FS_NOT_DIRECTORY')
    for (const name of ['fifo', '.']) {
      expect(await getErrorCode(fs.readText(await resolveTarget(name)))).toBe('FS_NOT_REGULAR_FILE')
      expect(await getErrorCode(fs.writeText(await resolveTarget(name), ''))).toBe('FS_NOT_REGULAR_FILE')
    }
  })

  test('a change is rejected unless the file is in the expected state', async () => {
    const { fs, resolveTarget } = await startFileSystem({ a: 'one' })
    const file = await resolveTarget('a')
    const expected = { kind: 'replaceIfVersion', version: (await fs.stat(file)).version }
    expect(await getErrorCode(fs.writeText(file, 'x', { kind: 'createIfAbsent' }))).toBe('FS_NOT_OBSERVED')
    expect(await fs.writeText(file, 'two', expected)).toMatchObject({ operation: 'update', before: 'one' })
    expect(await getErrorCode(fs.writeText(file, 'x', expected))).toBe('FS_STALE_VERSION')
    expect(await getErrorCode(fs.editText(file, createEdit('two', 'x'), expected))).toBe('FS_STALE_VERSION')
  })

  test('concurrent edits through a symlink both apply, and preserve the mode, the symlink and a hard link', async () => {
    const { fs, resolveTarget, cwd, getPath } = await startFileSystem({ a: 'one two' })
    chmodSync(getPath('a'), 0o751)
    symlinkSync('a', getPath('soft'))
    linkSync(getPath('a'), getPath('hard'))
    const [a, soft] = [await resolveTarget('a'), await resolveTarget('soft')]
    await Promise.all([fs.editText(a, createEdit('one', '1')), fs.editText(soft, createEdit('two', '2'))])
    expect(['a', 'hard'].map((name) => readFileSync(getPath(name), 'utf8'))).toEqual(['1 2', 'one two'])
    expect([statSync(getPath('a')).mode & 0o777, readlinkSync(getPath('soft'))]).toEqual([0o751, 'a'])
    expect(readdirSync(cwd).sort()).toEqual(['a', 'hard', 'soft'])
  })

  test('a dangling symlink resolves to its target path', async () => {
    const { resolveTarget, getPath } = await startFileSystem()
    symlinkSync('new/file', getPath('link'))
    expect((await resolveTarget('link')).targetKey).toBe((await resolveTarget('new/file')).targetKey)
  })
}
