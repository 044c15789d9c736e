import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, realpathSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { computeShortHash } from '@dsh/files'
import { createTempDirectory, waitUntil } from '@dsh/testkit'
import { expect, onTestFinished, test, vi } from 'vitest'
import * as rewind from '../src/local.ts'
import firstFormatStore from './first-format-store.json' with { type: 'json' }
import { createFillerFiles, createFixture, createShellCall, createWriteCall, readDirectoryTree } from './fixture.ts'

const FILES = { scope: 'files' } as const
const COMMIT = 'git init -q; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm initial'
const createRandomText = (byteCount) => randomBytes(byteCount / 2).toString('hex')

/** Excludes hard links, which occupy no space. */
const getStoreSize = (root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .map((path) => statSync(join(root, path)))
    .reduce((total, stats) => total + (stats.isFile() && stats.nlink === 1 ? stats.size : 0), 0)

/** Index entries are racily clean until the index is rewritten in a later second. */
async function refreshIndex(runShell) {
  await sleep(1100)
  runShell('touch .git/index')
}

test.each(['true', 'git repack -adq', 'git update-index --index-version 4'])(
  'clean git files are not copied, and survive `rm -rf .git` after `%s`',
  async (command) => {
    const { ctx, id, runTurn, runShell, readFile, root } = await createFixture({
      a: createRandomText(1e6),
      b: 'b',
      'dir/c': 'c',
      'dir/d': createRandomText(1e5),
    })
    runShell(`${COMMIT}; ${command}`)
    await refreshIndex(runShell)
    runShell('echo -n dirty > b')
    const [original, gitData] = [readFile('a'), runShell('find .git -type f -exec sha1sum {} +')]
    await runTurn(createShellCall('true'))
    expect(getStoreSize(root)).toBeLessThan(20_000)
    expect(runShell('find .git -type f -exec sha1sum {} +')).toBe(gitData)
    await runTurn(createShellCall('rm -rf .git a b'))
    await ctx.rewind.apply(id, 2, FILES)
    expect(['a', 'b'].map(readFile)).toEqual([original, 'dirty'])
  },
)

test("files that git converts are restored byte for byte, without running the repository's programs", async () => {
  const { ctx, id, runTurn, runShell, readFile, cwd } = await createFixture({
    '.gitattributes': 'filtered filter=upper\n',
    'dir/filtered': 'nested\n',
    filtered: 'lower\n',
    crlf: 'one\r\ntwo\r\n',
  })
  runShell(`git init -q; git config core.autocrlf true; git config filter.upper.clean 'tr a-z A-Z'; (${COMMIT}) 2>&1`)
  await refreshIndex(runShell)
  runShell(`git config core.fsmonitor 'touch ${cwd}/ran'; git config filter.upper.clean 'touch ${cwd}/ran'`)
  await runTurn(createShellCall('rm filtered crlf dir/filtered'))
  await ctx.rewind.apply(id, 1, FILES)
  expect(readFile('dir/filtered')).toBe('nested\n')
  expect([readFile('filtered'), readFile('crlf'), existsSync(join(cwd, 'ran'))]).toEqual([
    'lower\n',
    'one\r\ntwo\r\n',
    false,
  ])
})

test('pinned git objects survive garbage collection of the store', async () => {
  const { ctx, id, runTurn, runShell, readFile, createSession } = await createFixture({ a: 'original' })
  runShell(`${COMMIT}; git repack -adq`)
  await refreshIndex(runShell)
  const other = await createSession()
  await other.runTurn(createShellCall('touch other'))
  await runTurn(createShellCall('rm -rf .git a'))
  await ctx.parallel('session/deleted', other.id)
  await ctx.rewind.apply(id, 1, FILES)
  expect(readFile('a')).toBe('original')
})

test('appends to a large file store only the changed chunks', async () => {
  const { ctx, id, runTurn, readFile, root } = await createFixture({ log: createRandomText(4e6) })
  const original = readFile('log')
  await runTurn(...Array.from({ length: 8 }, () => createShellCall('echo line >> log')))
  expect(getStoreSize(root)).toBeLessThan(4e6)
  await ctx.rewind.apply(id, 1, FILES)
  expect(readFile('log') === original).toBe(true)
})

test.each([{ maxBytes: 40_000 }, { maxFiles: 5 }, { maxStoreBytes: 80_000 }])(
  'with %o, a large directory is skipped by name and the rest is restored',
  async (config) => {
    const { ctx, id, runTurn, readFile } = await createFixture({ 'src/a': 'a', ...createFillerFiles(30) }, config)
    await runTurn(createShellCall('rm src/a filler/f0'))
    const { skipped } = await ctx.rewind.apply(id, 1, FILES)
    expect(skipped).toEqual([{ path: expect.stringMatching(/^filler/), reason: 'large' }])
    expect(readFile('src/a')).toBe('a')
  },
)

test("the oldest session's snapshots are evicted when the store is nearly full", async () => {
  const { ctx, id, runTurn, createSession, root } = await createFixture()
  await runTurn(createWriteCall('a', randomBytes(160_000).toString('base64')), createShellCall('rm a'))
  ctx.registry.delete(rewind)
  await ctx.plugin(rewind, { root, maxStoreBytes: 200_000 } as never)
  await (await createSession()).runTurn(createWriteCall('b', 'b'))
  await waitUntil(() => expect(getStoreSize(root)).toBeLessThan(20_000))
  expect((await ctx.rewind.preview(id, 1)).gaps).toEqual([{ reason: 'expired' }])
})

test('a change is recorded even if the inotify queue overflows', async () => {
  const { ctx, id, runTurn, readFile } = await createFixture({ ...createFillerFiles(320), a: 'a' })
  await runTurn(createShellCall('for i in {1..10000}; do echo >> filler/f0; echo >> filler/f1; done; rm a'))
  await ctx.rewind.apply(id, 1, FILES)
  expect(readFile('a')).toBe('a')
})

test('a write through a hard link is recorded for every path of the file', async () => {
  const { ctx, id, runTurn, runShell, readFile } = await createFixture({ ...createFillerFiles(320), a: 'a' })
  runShell('ln a b; sleep 0.05')
  await runTurn(createShellCall('echo changed > b'))
  await ctx.rewind.apply(id, 1, FILES)
  expect(['a', 'b'].map(readFile)).toEqual(['a', 'a'])
})

test('a session in a subdirectory rewinds the whole work tree', async () => {
  const { ctx, createSession, cwd, readFile } = await createFixture({ '.git/HEAD': '', 'sub/a': 'a', b: 'b' })
  const { id, runTurn } = await createSession({ meta: { cwd: join(cwd, 'sub') } })
  await runTurn(createShellCall('rm -r .git b'))
  await ctx.rewind.apply(id, 1, FILES)
  expect(readFile('b')).toBe('b')
})

test('a repository in the home directory is not the root', async () => {
  const { ctx, createSession, cwd } = await createFixture({ '.git/HEAD': '', 'sub/a': 'a' })
  vi.stubEnv('HOME', cwd)
  onTestFinished(() => void vi.unstubAllEnvs())
  const { id } = await createSession({ meta: { cwd: join(cwd, 'sub') } })
  expect((await ctx.rewind.steps(id)).root).toBe(realpathSync(join(cwd, 'sub')))
})

test('every step can be materialized, and the workspace is unchanged', async () => {
  const { ctx, id, runTurn, readTree } = await createFixture({ a: '0' })
  const trees = [readTree()]
  for (const call of [createWriteCall('dir/b', '1'), createShellCall('rm a'), createWriteCall('c', '2')]) {
    await runTurn(call)
    trees.push(readTree())
  }
  expect((await ctx.rewind.steps(id)).steps.map(({ calls }) => calls[0]!.name)).toEqual(['write', 'sh', 'write'])
  for (const [step, tree] of trees.entries()) {
    const outputDirectory = createTempDirectory()
    await ctx.rewind.materialize(id, step, outputDirectory)
    expect(readDirectoryTree(outputDirectory)).toEqual(tree)
  }
  expect(readTree()).toEqual(trees.at(-1))
})

test('a store of the first format is rewound, including an interrupted command', async () => {
  const { ctx, id, runTurn, runShell, readFile, root, cwd } = await createFixture({ a: 'changed', c: 'new' })
  runShell('mkdir -m 755 dir; chmod 644 a c')
  await runTurn()
  await runTurn()
  const directory = join(root, computeShortHash(realpathSync(cwd)))
  mkdirSync(join(directory, 'objects'), { recursive: true })
  writeFileSync(join(directory, `${computeShortHash(id)}.jsonl`), firstFormatStore.journal)
  writeFileSync(join(directory, 'head'), firstFormatStore.head)
  for (const [name, content] of Object.entries(firstFormatStore.objects))
    writeFileSync(join(directory, 'objects', name), content)
  expect(await ctx.rewind.apply(id, 1, { ...FILES, overwrite: ['dir/b'] })).toMatchObject({ kept: [], gaps: [] })
  expect([readFile('a'), readFile('dir/b'), existsSync(join(cwd, 'c'))]).toEqual(['first', 'second', false])
})
