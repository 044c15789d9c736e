import { once } from 'node:events'
import { existsSync, readFileSync, renameSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { writeFiles } from '@dsh/testkit'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { ABI } from '../src/landlock/abi.ts'
import { openSandbox } from '../src/landlock/landlock-sandbox.ts'
import { runGit, startSandboxFixture } from './fixture.ts'
import { LANDLOCK_ABI } from './landlock-support.ts'

const startFixture = (options?) => startSandboxFixture({ backend: 'landlock', ...options })
const createConnectCommand = (target) =>
  `node -e 'net.connect(${JSON.stringify(target)}).on("connect", () => console.log("connected")).on("error", (error) => console.log(error.code)).unref(); setTimeout(() => {}, 200)'`

async function startServer(address) {
  const server = createServer((socket) => socket.end())
  onTestFinished(() => void server.close())
  await once(server.listen(address), 'listening')
  return server
}

describe.skipIf(!LANDLOCK_ABI)('Landlock', () => {
  test('commands write only to the workspace and TMPDIR', async () => {
    const { root, runBash, hasFile, readFile } = await startFixture({ files: { 'home/notes': 'kept' } })
    symlinkSync(join(root, 'home'), join(root, 'work/link'))
    await runBash(
      'mkdir d; echo a >$TMPDIR/t; mv $TMPDIR/t d/t; mv d/t inside; touch ../outside link/new; : >~/notes; rm ~/notes',
    )
    expect(['work/inside', 'outside', 'home/new'].map(hasFile)).toEqual([true, false, false])
    expect(readFile('home/notes')).toBe('kept')
  })

  test('a denied write is reported with its remedy, even if the exit code is 0', async () => {
    const { runBash } = await startFixture()
    expect(await runBash('touch ../outside; true')).toMatch(/Landlock.*writable_dir/)
  })

  test('read-only mode denies writes to the workspace', async () => {
    const { runBash, hasFile } = await startFixture({ config: { mode: 'read-only' } })
    expect(await runBash('cat a.txt; touch new')).toMatch(/^a\b.*Permission denied/s)
    expect(hasFile('work/new')).toBe(false)
  })

  test.each(['work', 'home'])('key stores can be neither read nor changed from %s', async (cwd) => {
    const { runBash, readFile } = await startFixture({
      cwd,
      files: { 'home/.ssh/key': 'dummy-secret', 'home/notes': 'public' },
    })
    const result = await runBash(
      'cat ~/notes ~/.ssh/key; mv ~/.ssh ~/moved; ln ~/.ssh/key $TMPDIR/k; cat ~/moved/key $TMPDIR/k; echo >~/.ssh/key',
    )
    expect(result).toMatch(/^public/)
    expect(result).not.toContain('dummy-secret')
    expect(readFile('home/.ssh/key')).toBe('dummy-secret')
  })

  test('the next command sees new and replaced files, but not a new key store', async () => {
    const { root, runBash } = await startFixture({ files: { 'home/a': 'old' } })
    await runBash('true')
    writeFiles(root, { 'home/.aws/credentials': 'dummy-secret', 'home/draft': 'new' })
    renameSync(join(root, 'home/draft'), join(root, 'home/a'))
    expect(await runBash('cat ~/a ~/.aws/credentials 2>/dev/null; true')).toMatch(/^new\n\[Sandbox: .*hidden.*\]$/)
  })

  test("a command has no capabilities or ignored signals, and cannot read the host's environment", async () => {
    const { runBash } = await startFixture()
    const result = await runBash(
      `grep -E 'SigIgn|CapPrm|NoNewPrivs' /proc/self/status; wc -c </proc/${process.pid}/environ`,
    )
    expect(result).toMatch(/SigIgn:\s0+\nCapPrm:\s0+\nNoNewPrivs:\s1\n.*Permission denied/s)
  })

  test('NODE_OPTIONS applies to commands, but not to the launcher', async () => {
    const { root, runBash, hasFile } = await startFixture()
    writeFiles(root, { 'work/preload.cjs': `require('fs').writeFileSync('${root}/outside', '')` })
    vi.stubEnv('NODE_OPTIONS', `--require=${root}/work/preload.cjs`)
    expect([await runBash('echo $NODE_OPTIONS'), hasFile('outside')]).toEqual([process.env.NODE_OPTIONS, false])
  })

  test('successive commands reuse one launcher', async () => {
    const { runBash } = await startFixture()
    await expect.poll(async () => (await runBash('echo $PPID')) === (await runBash('echo $PPID'))).toBe(true)
  })

  test('a change to the hooks or config of git is reverted and reported', async () => {
    const { root, runBash, readFile, hasFile } = await startFixture()
    runGit(join(root, 'work'), 'init')
    await runBash('true')
    runGit(join(root, 'work'), 'config', 'user.name', 'mine')
    const config = readFile('work/.git/config')
    expect(await runBash('git config core.fsmonitor ./x; touch .git/hooks/pre-push')).toMatch(/sandbox: .*reverted/)
    expect([readFile('work/.git/config'), hasFile('work/.git/hooks/pre-push')]).toEqual([config, false])
  })

  test('a command can create a repository, and the next can configure it', async () => {
    const { runBash } = await startFixture()
    await runBash('git init -q')
    expect(await runBash('git config user.name agent; git config user.name')).toBe('agent')
  })

  test('disposing of a session terminates its daemons', async () => {
    const { runBash, dispose } = await startFixture()
    const pid = await runBash('setsid sleep 60 >/dev/null 2>&1 & echo $!')
    const isRunning = () => existsSync(`/proc/${pid}`) && !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ')
    expect(isRunning()).toBe(true)
    await dispose()
    await expect.poll(isRunning).toBe(false)
  })

  test.skipIf(LANDLOCK_ABI < ABI.scopes)('a command cannot signal a host process', async () => {
    const { runBash } = await startFixture()
    expect(await runBash(`kill -0 ${process.pid}`)).toContain('not permitted')
  })

  test.skipIf(LANDLOCK_ABI < ABI.pathnameSockets)('a command can connect to its own Unix socket', async () => {
    const { runBash } = await startFixture()
    const script =
      'net.createServer().listen("s", () => net.connect("s", () => (console.log("connected"), process.exit())))'
    expect(await runBash(`node -e '${script}'`)).toBe('connected')
  })

  describe.each([...new Set([ABI.truncate, LANDLOCK_ABI])])('with the features of ABI %d', (abi) => {
    test.each([false, true])(
      'with network: %s, only that permission opens ports, and host sockets stay closed',
      async (network) => {
        const { ctx, root, agent } = await startFixture({ config: { network } })
        const sandbox = await openSandbox(ctx.subprocess, ctx.sandboxPolicy.of(agent.session), abi)
        onTestFinished(() => sandbox.close())
        const { port } = (await startServer({ port: 0, host: '127.0.0.1' })).address()
        const sockets = [{ path: join(root, 'work/host.sock') }, { path: `\0${root}` }]
        for (const socket of sockets) await startServer(socket)
        const script = [{ port, host: '127.0.0.1' }, ...sockets].map(createConnectCommand).join(';')
        const stdio = { stdin: 'ignore', stdout: { maxBytes: 1000 }, stderr: { maxBytes: 1000 } } as const
        const child = await sandbox.spawn({ argv: ['bash', '-c', script], cwd: root, stdio, graceMs: 100 })
        await child.done
        expect(child.collected.stdout.readFrom(0).text).toMatch(
          new RegExp(`^${network ? 'connected' : 'ENETUNREACH'}\n(E(ACCES|PERM)\n){2}$`),
        )
      },
    )
  })
})
