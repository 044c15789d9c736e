import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import * as approval from '@dsh/interaction/approval'
import { createTempDirectory, waitUntil } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { describeFiles } from '../src/index.ts'
import * as rewind from '../src/local.ts'
import { createShellCall, createFillerFiles, createFixture, readDirectoryTree, createWriteCall } from './fixture.ts'

const FILES = { scope: 'files' } as const
const listObjectFiles = (root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((path) => /blobs\/./.test(path))
    .map((path) => join(root, path))
const readStoredText = (root) =>
  listObjectFiles(root)
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n')

test('rewind and undo restore modes, links, unusual names, empty directories and type changes', async () => {
  const { ctx, id, runTurn, runShell, readTree } = await createFixture({
    'run.sh': 'x',
    'dir/a': 'a',
    file: 'f',
    '名 \n-*': 'odd',
  })
  runShell(`chmod 755 run.sh; ln -s dir/a link; mkdir -m 700 empty; echo raw > $'\\xff\\xfe'; chmod 400 dir/a`)
  const before = readTree()
  await runTurn(
    createShellCall(`chmod 644 run.sh; ln -sfn nowhere link; rmdir empty; rm -rf dir file 名* $'\\xff\\xfe'`),
    createShellCall('echo now a file > dir; mkdir -p file/deep new/empty; echo x > file/deep/x'),
    createWriteCall('made/by/tool', 'text'),
  )
  const after = readTree()
  const preview = await ctx.rewind.preview(id, 1)
  expect(readTree()).toEqual(after)
  expect(preview.files).toContainEqual({ path: '名 \n-*', action: 'recreate', command: expect.any(String) })
  expect(await ctx.rewind.apply(id, 1, FILES)).toMatchObject({
    files: preview.files,
    kept: [],
    skipped: [],
    failed: [],
  })
  expect(readTree()).toEqual(before)
  await ctx.rewind.undo(id)
  expect(readTree()).toEqual(after)
  await expect(ctx.rewind.undo(id)).rejects.toMatchObject({ code: 'NOTHING_TO_UNDO' })
})

test('any turns of commands can be rewound to any point, in any order', async () => {
  const path = fc.constantFrom('a', 'b', 'a/a', 'a/b', 'b/a/a')
  const command = fc
    .tuple(fc.nat(5), path, path, fc.nat(9))
    .map(
      ([kind, p, q, n]) =>
        [
          `echo ${n} > ${p}`,
          `rm -rf ${p}`,
          `mkdir -p ${p}`,
          `ln -sT gone/${n} ${p}`,
          `chmod 7${n % 8}0 ${p}`,
          `mv ${p} ${q}`,
        ][kind],
    )
  const turns = fc.array(fc.array(command, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 4 })
  await fc.assert(
    fc.property(turns, fc.array(fc.nat(), { minLength: 1, maxLength: 3 }), async (script, turnChoices) => {
      const { ctx, id, runTurn, readTree } = await createFixture({ 'a/a': 'first', b: 'second' })
      const states: object[] = []
      for (const commands of script) {
        states.push(readTree())
        await runTurn(createShellCall(`(${commands.join('; ')}) 2>/dev/null; true`))
      }
      for (const turnChoice of turnChoices) {
        const index = turnChoice % script.length
        expect(await ctx.rewind.apply(id, index + 1, FILES)).toMatchObject({ kept: [], failed: [] })
        expect(readTree()).toEqual(states[index])
      }
    }),
    { seed: 8, numRuns: 25 },
  )
}, 60_000)

test("a user's edits between or after turns are preserved unless listed in overwrite", async () => {
  const { ctx, id, runTurn, runShell, readFile } = await createFixture({
    between: '0',
    since: '0',
    theirs: '0',
    early: '0',
    plain: '0',
  })
  await runTurn(createShellCall('echo -n 1 | tee between since plain made'))
  runShell('echo -n mine | tee -a between theirs early')
  await runTurn(createShellCall('echo -n 2 | tee -a between early'))
  runShell('echo -n mine | tee -a since made new')

  const { files, kept } = await ctx.rewind.apply(id, 1, FILES)
  expect(files.map(({ path }) => path)).toEqual(['early', 'plain'])
  expect(kept.map(({ path, reason }) => `${path} ${reason}`)).toEqual(['between edited', 'made edited', 'since edited'])
  expect(['between', 'since', 'theirs', 'early', 'plain', 'made', 'new'].map(readFile).join(' ')).toBe(
    '1mine2 1mine 0mine 0mine 0 1mine mine',
  )
  await ctx.rewind.apply(id, 1, { ...FILES, overwrite: ['since'] })
  expect([readFile('since'), readFile('between')]).toEqual(['0', '1mine2'])
  await ctx.rewind.undo(id)
  expect(readFile('since')).toBe('1mine')
})

test("a user's edits during a model request are preserved", async () => {
  const { ctx, id, runTurn, runShell, readFile, createDelayStep } = await createFixture({
    slow: '0',
    quick: '0',
    shared: '0',
  })
  const createEditStep = (name) => () => runShell(`echo -n mine > ${name}`)
  await runTurn(
    createShellCall('echo -n 1 | tee a shared'),
    createDelayStep(30),
    createEditStep('quick'),
    createDelayStep(400),
    createEditStep('slow'),
    createEditStep('shared'),
    createDelayStep(30),
    createShellCall('echo -n 2 >> shared'),
  )
  expect((await ctx.rewind.apply(id, 1, FILES)).files).toMatchObject([{ path: 'a', action: 'delete' }])
  expect(['slow', 'quick', 'shared'].map(readFile)).toEqual(['mine', 'mine', 'mine2'])
})

test('ignored, large and outside files are skipped and reported, even if the ignore rules change', async () => {
  const outside = join(createTempDirectory(), 'out')
  const { ctx, id, runTurn, readFile, root } = await createFixture(
    {
      '.gitignore': '\uFEFF.env\r\ndist/\r\n*.log\r\n',
      '.env': 'secret',
      'dist/x': 'built',
      'sub/.gitignore': '!keep.log',
      'sub/keep.log': '0',
      big: 'x'.repeat(200),
    },
    { maxFileBytes: 100 },
  )
  await runTurn(
    createShellCall('echo -n 1 >> .env; echo -n small > big; echo 1 > sub/keep.log'),
    createWriteCall(outside, 'x'),
    createWriteCall('dist/y', 'y'),
  )
  expect(readStoredText(root)).not.toContain('secret')
  await runTurn(createShellCall('rm .gitignore'))
  const { files, skipped } = await ctx.rewind.apply(id, 1, FILES)
  expect(files.map(({ path }) => path)).toEqual(['.gitignore', 'dist/y', 'sub/keep.log'])
  expect(Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]))).toEqual({
    [outside]: 'outside',
    '.env': 'ignored',
    big: 'large',
    dist: 'ignored',
  })
  expect(['.env', 'dist/x', 'big'].map(readFile)).toEqual(['secret1', 'built', 'small'])
})

test('a file moved from an ignored directory is not deleted as new', async () => {
  const { ctx, id, runTurn, readFile, createDelayStep, cwd } = await createFixture({
    '.gitignore': 'data',
    'data/only-copy': 'precious',
    'data/other': 'precious too',
    replaced: '0',
    a: '0',
  })
  await runTurn(
    createDelayStep(60),
    createShellCall('mv data/only-copy .; mv data/other replaced; mv a b; echo 1 >> b'),
  )
  if (!statSync(join(cwd, 'only-copy')).birthtimeMs) return
  expect((await ctx.rewind.apply(id, 1, FILES)).kept).toEqual([
    { path: 'only-copy', action: 'delete', reason: 'moved' },
    { path: 'replaced', action: 'revert', reason: 'moved' },
  ])
  expect(readFile('only-copy')).toBe('precious')
})

test('a workspace that a command deleted is restored', async () => {
  const { ctx, id, runTurn, readTree } = await createFixture({ a: '0', 'dir/b': '0' })
  const before = readTree()
  await runTurn(createShellCall('rm -r "$PWD"'))
  await ctx.rewind.apply(id, 1, FILES)
  expect(readTree()).toEqual(before)
})

test('git data is neither stored nor changed, in nested repositories too', async () => {
  const { ctx, id, runTurn, readFile, root } = await createFixture({
    '.git/HEAD': 'ref 1',
    'lib/.git/HEAD': 'ref 1',
    'lib/a': '0',
  })
  await runTurn(
    createShellCall('mkdir -p clone/.git; echo -n "ref 2" | tee {.,lib,clone}/.git/HEAD; echo 1 | tee lib/a clone/a'),
  )
  expect(await ctx.rewind.apply(id, 1, FILES)).toMatchObject({ failed: [], skipped: [{ path: 'clone/.git' }] })
  expect(['.git/HEAD', 'lib/.git/HEAD', 'clone/.git/HEAD', 'lib/a'].map(readFile)).toEqual([
    'ref 2',
    'ref 2',
    'ref 2',
    '0',
  ])
  expect(readStoredText(root)).not.toContain('ref ')
})

test('nothing is written through a link, symbolic or hard', async () => {
  const externalDirectory = createTempDirectory({ a: 'theirs', b: 'theirs', c: 'theirs' })
  const untouched = readDirectoryTree(externalDirectory)
  const { ctx, id, runTurn, runShell, readFile } = await createFixture({ 'dir/a': '0', 'own/a': '0', b: '0', c: '0' })
  await runTurn(
    createShellCall(
      `rm -r dir/a own b c; ln -s ${externalDirectory} own; ln -s ${externalDirectory}/b b; ln ${externalDirectory}/c c`,
    ),
  )
  runShell(`rmdir dir; ln -s ${externalDirectory} dir`)
  // The hard link's inode is older than the turn, so by default it is kept as a moved file.
  const { skipped } = await ctx.rewind.apply(id, 1, { ...FILES, overwrite: ['c'] })
  expect(skipped).toEqual([{ path: 'dir/a', reason: 'blocked' }])
  expect(['own/a', 'b', 'c'].map(readFile)).toEqual(['0', '0', '0'])
  expect(readDirectoryTree(externalDirectory)).toEqual(untouched)
})

test('a session reverts only its own changes when another runs concurrently', async () => {
  const { ctx, id, runTurn, createSession, registerTool, runShell, readFile } = await createFixture()
  const other = await createSession()
  registerTool(
    'slow',
    async ({ command }) => (
      await other.runTurn(createShellCall('echo -n 1 > during'), createWriteCall('named', '1')),
      runShell(command)
    ),
  )
  await runTurn(createShellCall('echo 1 > first'))
  await other.runTurn(createShellCall('echo -n 1 > between'))
  await runTurn({ name: 'slow', args: { command: 'echo 1 > second' } })

  const { files, kept } = await ctx.rewind.apply(id, 1, FILES)
  expect(files.map(({ path }) => path)).toEqual(['first', 'second'])
  expect(kept.map(({ path, reason }) => `${path} ${reason}`)).toEqual(['during other-session', 'named other-session'])
  expect(['between', 'during', 'named'].map(readFile)).toEqual(['1', '1', '1'])
})

test('a subagent’s changes belong to the turn that started it', async () => {
  const { ctx, id, runTurn, createSession, cwd, readTree } = await createFixture()
  const child = await createSession({ meta: { cwd, origin: 'subagent', parentSession: id } })
  await runTurn()
  await runTurn(() => child.runTurn(createShellCall('echo 1 > a')))
  await ctx.rewind.apply(id, 2, FILES)
  expect(readTree()).toEqual({})
})

test('in a home directory commands run unrecorded, with a note, and file tools are still covered', async () => {
  const { ctx, id, runTurn, cwd, root, readTree } = await createFixture({ a: 'text' })
  vi.stubEnv('HOME', cwd)
  onTestFinished(() => void vi.unstubAllEnvs())
  await runTurn(createShellCall('echo 1 > ran'), createWriteCall('written', '1'))
  expect(await ctx.rewind.apply(id, 1, FILES)).toMatchObject({
    gaps: [{ reason: 'home' }],
    files: [{ path: 'written' }],
  })
  expect(Object.keys(readTree())).toEqual(['a', 'ran'])
  expect(readStoredText(root)).not.toContain('text')
})

test('an ignored file that a file tool changed is restored, even after a command changes it', async () => {
  const { ctx, id, runTurn, readFile } = await createFixture({ '.gitignore': 'local', local: 'original' })
  const readCall = { name: 'read', args: { file_path: 'local' } }
  await runTurn(readCall, createWriteCall('local', '1'), createShellCall('echo 2 > local'))
  expect(await ctx.rewind.apply(id, 1, FILES)).toMatchObject({ kept: [], skipped: [] })
  expect(readFile('local')).toBe('original')
})

test.each([0, 320])('only an ignored directory that a command changed is named, beside %i files', async (fileCount) => {
  const files = { '.gitignore': 'data\nlogs', 'data/deep/a': 'a', 'logs/a': 'a', ...createFillerFiles(fileCount) }
  const { ctx, id, runTurn, runShell } = await createFixture(files)
  await runTurn(createShellCall('true'), () => runShell('echo 1 > logs/a'), createShellCall('echo 1 >> data/deep/a'))
  expect((await ctx.rewind.preview(id, 1)).skipped).toEqual([{ path: 'data', reason: 'ignored' }])
})

test("files are listed under their command, apart from tools' edits, and can be excluded", async () => {
  const { ctx, id, runTurn, readTree } = await createFixture()
  await runTurn(createShellCall('touch a b'), createWriteCall('c', '1'))
  expect(describeFiles(await ctx.rewind.preview(id, 1)).join('\n')).toMatch(
    /delete +c\n +While running: touch a b\n +delete +a\n +delete +b/,
  )
  await ctx.rewind.apply(id, 1, { ...FILES, exclude: ['b'] })
  expect(Object.keys(readTree())).toEqual(['b'])
})

test('the store is not created by a read-only turn, and blocks no call when unwritable', async () => {
  const { runTurn, root, readFile } = await createFixture({ a: '0' })
  await runTurn({ name: 'read', args: { file_path: 'a' } })
  expect(existsSync(root)).toBe(false)
  writeFileSync(root, '')
  await runTurn(createShellCall('echo -n 1 > a'), createWriteCall('b', '2'))
  expect(['a', 'b'].map(readFile)).toEqual(['1', '2'])
})

test('preloading after a restart copies nothing and preserves external edits', async () => {
  const { ctx, id, runTurn, root, runShell, readFile, createDelayStep } = await createFixture({
    'dir/a': 'a',
    'dir/b': 'b',
  })
  await runTurn(createShellCall('echo -n 1 > dir/a'))
  ctx.registry.delete(rewind)
  await ctx.plugin(rewind, { root } as never)
  runShell('echo -n unseen > dir/b')
  await runTurn(createDelayStep(400))
  expect(readStoredText(root)).not.toContain('unseen')
  await runTurn(createShellCall('echo -n 2 > dir/a'))
  await ctx.rewind.apply(id, 3, FILES)
  expect(['dir/a', 'dir/b'].map(readFile)).toEqual(['1', 'unseen'])
})

test('a truncated object is stored again', async () => {
  const { ctx, id, runTurn, root, readFile } = await createFixture({ a: 'original' })
  await runTurn(createWriteCall('b', 'original'))
  writeFileSync(listObjectFiles(root)[0]!, 'orig')
  await runTurn(createShellCall('rm a'))
  await ctx.rewind.apply(id, 2, FILES)
  expect(readFile('a')).toBe('original')
})

test('a corrupt snapshot is never restored', async () => {
  const { ctx, id, runTurn, root, readFile } = await createFixture({ a: 'original' })
  await runTurn(createShellCall('echo -n 1 > a'))
  writeFileSync(
    listObjectFiles(root).find((file) => readFileSync(file, 'utf8').endsWith('original'))!,
    'damaged!',
  )
  expect(await ctx.rewind.apply(id, 1, FILES)).toMatchObject({ files: [], failed: [{ path: 'a' }] })
  expect(readFile('a')).toBe('1')
})

test('contents are stored once, privately, and expire', async () => {
  const { ctx, id, runTurn, createSession, root } = await createFixture({ a: 'twin', b: 'twin' })
  await runTurn(createShellCall('rm a b'))
  expect(readStoredText(root).match(/twin/g)).toHaveLength(1)
  for (const path of [root, ...listObjectFiles(root)]) expect(statSync(path).mode & 0o077).toBe(0)

  await waitUntil(() => statSync(join(root, 'pruned')))
  for (const path of readdirSync(root, { recursive: true, encoding: 'utf8' }))
    if (/pruned|jsonl/.test(path)) utimesSync(join(root, path), 0, 0)
  await (await createSession()).runTurn(createShellCall('echo 1 > c'))
  await waitUntil(() => expect(readStoredText(root)).not.toContain('twin'))
  expect(await ctx.rewind.preview(id, 1)).toMatchObject({ files: [], gaps: [{ reason: 'expired' }] })
})

test("a file tool's path is resolved to its real target", async () => {
  const { ctx, id, runTurn, runShell, cwd, readTree } = await createFixture()
  vi.stubEnv('HOME', dirname(cwd))
  onTestFinished(() => void vi.unstubAllEnvs())
  runShell('ln -s missing link')
  const before = readTree()
  await runTurn(createWriteCall(`~/${basename(cwd)}/from-home`, '1'), createWriteCall('link', '1'))
  expect(Object.keys(readTree())).toEqual(['from-home', 'link', 'missing'])
  await ctx.rewind.apply(id, 1, FILES)
  expect(readTree()).toEqual(before)
})

test("a user's edits during a pending approval are preserved", async () => {
  const { ctx, id, runTurn, registerTool, runShell, readFile } = await createFixture({
    theirs: '0',
    shared: '0',
    gone: '0',
  })
  await ctx.plugin(approval)
  ctx.on('approval/request', async () => (runShell('echo -n mine | tee theirs shared new; rm gone'), 'allowed-once'))
  registerTool('asks', async ({ command }, { agent }) => {
    runShell('echo 1 > early')
    await ctx.approval.request({ agent, toolName: 'asks' })
    return runShell(command)
  })
  await runTurn({ name: 'asks', args: { command: 'echo -n 1 | tee -a shared late' } })
  const { files } = await ctx.rewind.apply(id, 1, FILES)
  expect(files.map(({ path }) => path)).toEqual(['early', 'late', 'shared'])
  expect(['theirs', 'shared', 'new'].map(readFile)).toEqual(['mine', 'mine', 'mine'])
})

test('a partial undo can be repeated, so overwritten content is not lost', async () => {
  const { ctx, id, runTurn, runShell, readFile } = await createFixture({ a: '0', b: '0' })
  await runTurn(createShellCall('echo -n 1 | tee a b'))
  runShell('echo -n precious > a')
  const { sessionId } = await ctx.rewind.apply(id, 1, { overwrite: ['a'] })
  runShell('echo -n later > a')
  expect(await ctx.rewind.undo(sessionId)).toMatchObject({ sessionId: id, kept: [{ path: 'a' }] })
  expect(await ctx.rewind.undo(id, { overwrite: ['a'] })).toMatchObject({ files: [{ path: 'a' }], kept: [] })
  expect(['a', 'b'].map(readFile)).toEqual(['precious', '1'])
  expect(await ctx.rewind.previewUndo(id)).toBeUndefined()
})
