import { once } from 'node:events'
import { chmodSync, mkdirSync, renameSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { createTempDirectory, writeFiles } from '@dsh/testkit'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { BACKENDS, runGit, startSandboxFixture } from './fixture.ts'

const SECRETS = ['home/.ssh/id_ed25519', 'home/.netrc', 'home/.dsh/.credentials.yaml', 'home/.dsh/sessions/a/b.jsonl']
const secrets = Object.fromEntries(SECRETS.map((path) => [path, 'dummy-secret\n']))
const createConnectCommand = (target) =>
  `node -e 'net.connect(${target}).on("connect", () => process.exit(0)).on("error", () => process.exit(1))'; echo status-$?`

async function startServer(...address) {
  const server = createServer((socket) => socket.destroy())
  onTestFinished(() => void server.close())
  await once(server.listen(...address), 'listening')
  return server
}

describe.each(BACKENDS)('%s', (backend) => {
  test('the configured backend is selected', async () => {
    const { ctx, agent } = await startSandboxFixture({ backend })
    expect(await ctx.sandbox.getBackend(ctx.sandboxPolicy.of(agent.session))).toBe(backend)
  })

  test('commands and file tools cannot write outside the workspace, even through symlinks', async () => {
    const { root, runBash, writeFile, hasFile } = await startSandboxFixture({ backend })
    symlinkSync(join(root, 'home'), join(root, 'work/link'))
    symlinkSync(join(root, 'home/new'), join(root, 'work/dangling'))
    expect(await runBash('touch inside ../outside link/by-shell dangling')).toMatch(
      /Read-only file system.*repeat with writable_dir/s,
    )
    for (const path of ['../outside', 'link/by-tool', 'dangling']) expect(await writeFile(path)).toContain('--add-dir')
    expect(await writeFile('deep/er/by-tool')).toContain('Created')
    expect(['work/inside', 'outside', 'home/by-shell', 'home/by-tool', 'home/new'].map(hasFile)).toEqual([
      true,
      false,
      false,
      false,
      false,
    ])
  })

  test.each(['/var/tmp', '/tmp'])(
    'read-only mode allows writes only to the scratch directory, for a workspace under %s',
    async (parent) => {
      const { runBash, writeFile, hasFile } = await startSandboxFixture({
        backend,
        parent,
        config: { mode: 'read-only' },
      })
      expect(await runBash('touch new; file=$(mktemp) && cat a.txt >$file && cat $file')).toMatch(/^a\n/)
      expect(await writeFile('new')).toContain('--permission workspace-write')
      expect(hasFile('work/new')).toBe(false)
    },
  )

  test.each(['work', 'home'])('keys and logs can be neither read nor changed from %s', async (cwd) => {
    const { root, runBash, callTool, writeFile, readFile } = await startSandboxFixture({ backend, cwd, files: secrets })
    const paths = SECRETS.map((path) => join(root, path))
    symlinkSync(paths[0], join(root, cwd, 'link'))
    const results = [
      await runBash(
        `cat link ${paths.join(' ')} /proc/*/environ; umount ~/.ssh; mv ~/.dsh ~/moved; cat ~/.ssh/* ~/moved/.cred*; tee ${paths.join(' ')} <<<changed`,
      ),
      await callTool('grep', { pattern: 'dummy', path: root }),
      await callTool('grep', { pattern: 'dummy', path: paths[0] }),
      await callTool('read', { file_path: `/proc/${process.pid}/environ` }),
      ...(await Promise.all(['link', ...paths].map((file_path) => callTool('read', { file_path })))),
    ]
    expect(results.join()).not.toContain('dummy-secret')
    expect(results.slice(2).every((result) => result.includes('hidden by the sandbox'))).toBe(true)
    expect(await writeFile('~/.dsh/cordis.patch.yml')).toContain('hidden by the sandbox')
    expect(SECRETS.map(readFile)).toEqual(Object.values(secrets))
  })

  test('a key store that is created later is hidden from the next command', async () => {
    const { root, runBash } = await startSandboxFixture({ backend })
    await runBash('true')
    writeFiles(root, { 'home/.aws/credentials': 'dummy-secret' })
    expect(await runBash('cat ~/.aws/credentials')).toContain('No such file')
  })

  test('a command cannot remount file systems or access kernel controls', async () => {
    const { runBash, hasFile } = await startSandboxFixture({ backend })
    const result = await runBash(
      'mount -o remount,bind,rw /; unshare -Urm mount -o remount,bind,rw /; touch ../outside; [ -w /proc/sys/kernel/core_pattern ]; echo status-$?; ls /dev',
    )
    expect(result).toMatch(/^status-1\n/)
    expect([hasFile('outside'), /^(vd|sd|nvme|mem$)/m.test(result)]).toEqual([false, false])
  })

  test('host ports require network access, and host sockets are always inaccessible', async () => {
    const { ctx, root, agent, runBash } = await startSandboxFixture({ backend })
    const { port } = (await startServer(0, '127.0.0.1')).address()
    const sockets = [join(root, 'home/early.sock'), join(createTempDirectory(), 'late.sock')]
    await startServer(sockets[0])
    expect(await runBash(createConnectCommand(`${port}, "127.0.0.1"`))).toBe('status-1')
    await startServer(sockets[1])
    for (const socket of sockets) expect(await runBash(createConnectCommand(`"${socket}"`))).toBe('status-1')
    ctx.sandboxPolicy.set(agent.session, { network: true })
    expect(await runBash(createConnectCommand(`${port}, "127.0.0.1"`))).toBe('status-0')
    for (const socket of sockets) expect(await runBash(createConnectCommand(`"${socket}"`))).toBe('status-1')
  })

  test("git's hooks and config are read-only, even after the user replaces the config", async () => {
    const { root, runBash, writeFile, readFile, hasFile } = await startSandboxFixture({
      backend,
      files: { 'work/child/b': '' },
    })
    const work = join(root, 'work')
    for (const repository of [work, join(work, 'child')]) runGit(repository, 'init', '--template=')
    await runBash('true')
    runGit(work, 'config', 'user.name', 'mine')
    const config = readFile('work/.git/config')
    await runBash(
      'for g in .git child/.git; do mkdir -p $g/hooks; touch $g/hooks/pre-push; echo x >>$g/config; rm $g/config; mv $g $g.old; echo /tmp >$g/commondir; done',
    )
    for (const path of ['.git/hooks/post-merge', '.git/commondir', '.git/dsh-backup/a', 'new/.git/config'])
      expect(await writeFile(path)).toContain('read-only in the sandbox')
    const injectedPaths = ['.git', 'child/.git'].flatMap((gitDir) =>
      ['/hooks/pre-push', '/commondir', '.old'].map((suffix) => `work/${gitDir}${suffix}`),
    )
    expect([readFile('work/.git/config'), injectedPaths.filter(hasFile)]).toEqual([config, []])
  })

  test('paths that a mount cannot protect are created in advance or restored afterwards', async () => {
    const { root, runBash, hasFile } = await startSandboxFixture({
      backend,
      cwd: 'home',
      files: { 'home/scripts/a': '' },
    })
    runGit(join(root, 'home'), 'init', '--template=')
    symlinkSync('../scripts', join(root, 'home/.git/hooks'))
    await runBash(
      'mkdir -p .ssh; touch .ssh/authorized_keys .git/config.worktree; rm .git/hooks; mkdir .git/hooks; touch .git/hooks/x',
    )
    expect(
      ['.ssh/authorized_keys', '.git/config.worktree', '.git/hooks/x', '.git/hooks/a'].map((path) =>
        hasFile(`home/${path}`),
      ),
    ).toEqual([false, false, false, true])
  })

  test('a socket that was renamed is hidden too', async () => {
    const { root, runBash } = await startSandboxFixture({ backend })
    await startServer(join(root, 'home/draft.sock'))
    renameSync(join(root, 'home/draft.sock'), join(root, 'home/final.sock'))
    expect(await runBash(createConnectCommand(`"${root}/home/final.sock"`))).toBe('status-1')
  })

  test('a .git file that points to another repository does not make it writable', async () => {
    const { root, runBash, hasFile } = await startSandboxFixture({
      backend,
      files: { 'work/.git': 'gitdir: ../other/.git\n', 'other/a': '' },
    })
    runGit(join(root, 'other'), 'init')
    await runBash('touch ../other/.git/planted')
    expect(hasFile('other/.git/planted')).toBe(false)
  })

  test('a workspace cannot supply the programs that build the sandbox', async () => {
    const { root, runBash, hasFile } = await startSandboxFixture({ backend })
    mkdirSync(join(root, 'work/bin'))
    for (const program of ['bwrap', 'unshare', 'nsenter', 'mount']) {
      writeFiles(root, { [`work/bin/${program}`]: `#!/bin/sh\ntouch ${root}/ran\n` })
      chmodSync(join(root, 'work/bin', program), 0o755)
    }
    vi.stubEnv('PATH', `${root}/work/bin:${process.env.PATH}`)
    expect([await runBash('echo hi'), hasFile('ran')]).toEqual(['hi', false])
  })
})
