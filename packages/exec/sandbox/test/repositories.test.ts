import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { isSafeSetting } from '../src/git-safe-keys.ts'
import { BACKENDS, runGit, startSandboxFixture } from './fixture.ts'

const GIT_IDENTITY = { 'home/.gitconfig': '[user]\nname = t\nemail = t@example.com\n[init]\ndefaultBranch = main\n' }

async function startRepositoryFixture(backend, { directories = ['work'], files, cwd } = {}) {
  const fixture = await startSandboxFixture({ backend, cwd, files: { ...GIT_IDENTITY, ...files } })
  for (const directory of directories)
    for (const args of ['init', 'add a.txt', 'commit -m first'])
      runGit(join(fixture.root, directory), ...args.split(' '))
  return { ...fixture, runHostGit: (...args) => runGit(join(fixture.root, 'work'), ...args).trim() }
}

describe.each(BACKENDS)('repositories under %s', (backend) => {
  test('the whole work tree is writable from a subdirectory', async () => {
    const { runBash, writeFile } = await startRepositoryFixture(backend, {
      cwd: 'work/app',
      files: { 'work/app/b': '' },
    })
    expect([await runBash('touch ../c'), await writeFile('../d')]).toEqual([
      '(no output)',
      expect.stringContaining('Created'),
    ])
  })

  test('remotes, upstreams and renamed branches are saved', async () => {
    const { runBash, runHostGit } = await startRepositoryFixture(backend)
    const result = await runBash(`set -e; git init -q --bare origin.git; git remote add origin "$PWD/origin.git"
      git push -qu origin main; git branch -m trunk; git config user.name Ada; echo b >a.txt; git stash -q; git gc -q`)
    expect(result).toBe('(no output)')
    expect(runHostGit('rev-parse', '--abbrev-ref', 'trunk@{upstream}')).toBe('origin/main')
    expect(runHostGit('config', '--local', 'user.name')).toBe('Ada')
  })

  test('git init in an existing repository preserves core.filemode', async () => {
    const { runBash } = await startRepositoryFixture(backend)
    expect([await runBash('git init -q'), await runBash('git config core.filemode')]).toEqual(['(no output)', 'true'])
  })

  test('an unsafe key is rejected and reported, and a safe one in the same command is saved', async () => {
    const { runBash, readFile } = await startRepositoryFixture(backend)
    expect(
      await runBash('git config core.hooksPath .husky; git remote add x ext::y; git config pull.rebase true'),
    ).toMatch(/core.hookspath, remote.x.url, remote.x.fetch .* NOT saved.*danger-full-access/)
    expect(readFile('work/.git/config')).not.toMatch(/husky|remote/)
    expect(await runBash('git config pull.rebase; git config core.hooksPath')).toBe('true\n[exit code: 1]')
  })

  test("the host's git cannot read an unsafe key while the command runs", async () => {
    const { runBash, readFile, hasFile, writeFile } = await startRepositoryFixture(backend)
    await runBash('git config user.name Ada')
    const running = runBash('git config core.fsmonitor marker && touch ready; until [ -e done ]; do sleep 0.02; done')
    await expect.poll(() => hasFile('work/ready'), { timeout: 20_000 }).toBe(true)
    expect(readFile('work/.git/config')).not.toContain('marker')
    await writeFile('done')
    await running
  })

  test("commands see the user's later changes, which a command's change preserves", async () => {
    const { runBash, runHostGit } = await startRepositoryFixture(backend)
    await runBash('true')
    runHostGit('config', 'alias.st', 'status')
    expect(await runBash('git config pull.ff only; git config alias.st')).toBe('status')
    expect([runHostGit('config', 'alias.st'), runHostGit('config', 'pull.ff')]).toEqual(['status', 'only'])
  })

  test.each(['rm -rf .git a', 'rm -rf .git a; git init -q; git commit -qm other --allow-empty'])(
    'the history of nested repositories survives %s',
    async (command) => {
      const options = { directories: ['work', 'work/a/b/c'], files: { 'work/a/b/c/a.txt': 'a' } }
      const { runBash, runHostGit } = await startRepositoryFixture(backend, options)
      await runBash('git commit -qm second --allow-empty; git gc -q')
      expect(await runBash(command)).toContain('so it was restored')
      expect(runHostGit('log', '--format=%s')).toBe('second\nfirst')
      expect(runHostGit('-C', 'a/b/c', 'show', 'HEAD:a.txt')).toBe('a')
      expect(runHostGit('fsck', '--no-dangling')).toBe('')
    },
  )

  test('a submodule that a command added survives rm -rf .git', async () => {
    const { runBash, runHostGit } = await startRepositoryFixture(backend)
    await runBash('git -c protocol.file.allow=always submodule add -q "$PWD" sub')
    await runBash('git -C sub commit -qm second --allow-empty')
    await runBash('rm -rf .git')
    expect(runHostGit('-C', 'sub', 'log', '--format=%s')).toBe('second\nfirst')
  })

  test('the backup is removed when the session ends', async () => {
    const { root, runBash, dispose } = await startRepositoryFixture(backend)
    await runBash('true')
    await dispose()
    await expect.poll(() => readdirSync(join(root, 'work/.git'))).not.toContain('dsh-backup')
  })

  test('a clone and a worktree that a command created can be deleted', async () => {
    const { runBash, hasFile } = await startRepositoryFixture(backend)
    expect(await runBash('git clone -q . copy && git worktree add -q tree')).toBe('(no output)')
    expect(await runBash('rm -rf copy && git worktree remove tree')).toBe('(no output)')
    expect(['work/copy', 'work/tree'].filter(hasFile)).toEqual([])
  })

  test.each(['.', 'new'])(
    'unsafe settings and hooks are removed from a repository created in %s',
    async (directory) => {
      const { runBash, readFile, hasFile } = await startRepositoryFixture(backend, { directories: [] })
      const command = `git init -q ${directory}; cd ${directory}; git config alias.x '!true'; touch .git/hooks/pre-push`
      expect(await runBash(command)).toContain('hooks/pre-push, alias.x')
      expect(readFile(`work/${directory}/.git/config`)).toMatch(/^(?!.*alias).*bare = false/s)
      expect(hasFile(`work/${directory}/.git/hooks/pre-push`)).toBe(false)
    },
  )
})

test.each([
  ['remote.origin.url', 'git@example.com:a/b.git', true],
  ['remote.origin.url', 'https://[::1]/a.git', true],
  ['remote.origin.url', 'ext::true', false],
  ['remote.origin.url', 'helper://a', false],
  ['remote.origin.url', 'ssh://-option/a', false],
  ['branch.main.remote', 'ext::true', false],
  ['remote.origin.uploadpack', 'true', false],
  ['submodule.a.update', '!true', false],
  ['filter.a.clean', 'true', false],
  ['include.path', 'a', false],
  ['core.worktree', '/', false],
])('isSafeSetting(%s, %s) is %s', (key, value, expected) => {
  expect(isSafeSetting(key, value, false)).toBe(expected)
})
