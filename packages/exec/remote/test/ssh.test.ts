import { execFileSync, spawnSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { appendFileSync, existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { describe, expect, test } from 'vitest'
import { lacksSshd, startSshd } from './sshd.ts'

const PATCH = join(import.meta.dirname, '../../../../docs/examples/ssh.patch.yml')
const createCallStep = (name, args) => ({ calls: [{ name, args }] })
const createBashStep = (command) => createCallStep('bash', { command })
const findPids = (pattern, ...extraArgs) =>
  spawnSync('pgrep', [...extraArgs, '-f', pattern], { encoding: 'utf8' })
    .stdout.split('\n')
    .filter(Boolean)

async function startRemoteFixture(steps, files = {}, rows = []) {
  const sshd = await startSshd(files)
  const testEnvironment = new Machine({ 'more.yml': JSON.stringify([{ id: 'remote', config: sshd.config }, ...rows]) })
  await testEnvironment.play(steps)
  function runTask(...args) {
    const running = testEnvironment.start([
      '--profile',
      'headless',
      '--patch',
      PATCH,
      '--patch',
      'more.yml',
      ...args,
      'Go',
    ])
    running.child.stdin.end()
    return running
  }
  return { ...sshd, testEnvironment, runTask, getRemotePath: (path) => join(sshd.home, path) }
}

describe.skipIf(lacksSshd)('a task over SSH', () => {
  test('runs all tools on the remote host over one connection', async () => {
    const steps = [
      createCallStep('read', { file_path: 'a.txt' }),
      createCallStep('edit', { file_path: 'a.txt', old_string: 'one', new_string: 'two' }),
      createCallStep('grep', { pattern: 'tw.' }),
      createBashStep('pwd; env | grep -c sk-test; seq 100000'),
      createCallStep('run_code', { code: 'return process.cwd()', description: 'Where' }),
      createCallStep('terminal', { command: 'test -t 0 && stty size' }),
    ]
    const files = { 'project/a.txt': 'one\n', 'project/AGENTS.md': 'Remote rules.' }
    const enabledRows = ['terminals', 'tool-terminal'].map((id) => ({ id, disabled: false }))
    const { testEnvironment, runTask, getRemotePath, countLogins } = await startRemoteFixture(steps, files, enabledRows)
    testEnvironment.env.DSH_TOOLS_MODE = 'both'
    expect(await runTask().ended).toMatchObject({ code: 0 })
    const [read, , grep, command, program, terminal] = testEnvironment.results
    expect([read, grep, readFileSync(getRemotePath('project/a.txt'), 'utf8')]).toEqual([
      expect.stringContaining('one'),
      'a.txt:1:two',
      'two\n',
    ])
    expect(command).toMatch(new RegExp(`^${getRemotePath('project')}\n0\n1\n.*The whole is in .*100000$`, 's'))
    expect([program, terminal]).toEqual([
      expect.stringContaining(getRemotePath('project')),
      expect.stringMatching(/^\d+ \d+$/m),
    ])
    expect(testEnvironment.model.requests[0].raw).toContain('Remote rules.')
    expect([countLogins(), existsSync(join(testEnvironment.cwd, 'a.txt'))]).toEqual([1, false])
  })

  test('queries a language server on the remote host', async () => {
    const files = { 'project/a.ts': 'export const answer = 42\n', 'project/tsconfig.json': '{}' }
    const { testEnvironment, runTask } = await startRemoteFixture(
      [createCallStep('lsp', { operation: 'symbols', file_path: 'a.ts' })],
      files,
    )
    testEnvironment.write({ '../home/.dsh/settings.yaml': 'lsp: { enabled: true }' })
    await runTask().ended
    expect(testEnvironment.results[0]).toContain('answer')
  })

  test('reports a rejected git setting', async () => {
    const { testEnvironment, runTask, getRemotePath } = await startRemoteFixture([
      createBashStep('git config alias.a b'),
    ])
    execFileSync('git', ['init', '-q', getRemotePath('project')])
    await runTask().ended
    expect(testEnvironment.results[0]).toMatch(/alias\.a .* NOT saved/)
  })

  test('enforces the sandbox policy on the remote host', async () => {
    const steps = [
      createBashStep('cat ~/.aws/credentials; touch ~/outside; echo x >.git/hooks/pre-commit'),
      createCallStep('read', { file_path: '~/.aws/credentials' }),
      createCallStep('read', { file_path: '~/dotfiles/aws/credentials' }),
      createCallStep('write', { file_path: '~/outside', content: '' }),
      createCallStep('write', { file_path: '.git/hooks/pre-commit', content: '' }),
    ]
    const { testEnvironment, runTask, getRemotePath } = await startRemoteFixture(steps, {
      'dotfiles/aws/credentials': 'hunter2',
    })
    symlinkSync(getRemotePath('dotfiles/aws'), getRemotePath('.aws'))
    execFileSync('git', ['init', '-q', getRemotePath('project')])
    await runTask().ended
    expect(testEnvironment.results.map((text) => /exit code|^Error/.test(text))).toEqual(steps.map(() => true))
    expect(testEnvironment.results.join()).not.toContain('hunter2')
    expect(['outside', 'project/.git/hooks/pre-commit'].filter((path) => existsSync(getRemotePath(path)))).toEqual([])
  })

  test('a remote session resumes only on its remote host', async () => {
    const { testEnvironment, runTask } = await startRemoteFixture([])
    await runTask().ended
    const [{ id }] = JSON.parse((await testEnvironment.dsh(['sessions', 'list', '--json'])).stdout)
    for (const extraArgs of [[], ['--fork']]) {
      const rejectedRun = await testEnvironment.headless('--resume', id, ...extraArgs, 'Go on')
      expect([rejectedRun.code, rejectedRun.stderr]).toEqual([2, expect.stringContaining('works on ssh:box')])
    }
    expect((await runTask('--continue').ended).code).toBe(0)
  })

  test('a lost connection fails the current call, and the next call reconnects', async () => {
    const sleepCommand = `sleep 600.${randomInt(1e9)}`
    const { testEnvironment, runTask, countLogins } = await startRemoteFixture([
      createBashStep(sleepCommand),
      createBashStep('echo back'),
    ])
    const running = runTask()
    await expect.poll(() => findPids(sleepCommand)).not.toEqual([])
    process.kill(Number(findPids('^ssh ', '-P', String(running.child.pid))[0]), 'SIGKILL')
    expect((await running.ended).code).toBe(0)
    expect([...testEnvironment.results, countLogins()]).toEqual([
      expect.stringContaining('connection to box was lost'),
      'back',
      2,
    ])
    await expect.poll(() => findPids(sleepCommand)).toEqual([])
  })

  test.each(['SIGINT', 'SIGKILL'])('%s ends the remote command', async (signal) => {
    const sleepCommand = `sleep 600.${randomInt(1e9)}`
    const running = (await startRemoteFixture([createBashStep(sleepCommand)])).runTask(
      '--permission',
      'danger-full-access',
    )
    await expect.poll(() => findPids(sleepCommand)).not.toEqual([])
    running.child.kill(signal)
    await expect.poll(() => findPids(sleepCommand)).toEqual([])
  })

  test('an unknown host key, a missing directory or a local-only row fails at startup', async () => {
    const { testEnvironment, runTask, config, deleteHostKey } = await startRemoteFixture([])
    const getStartupError = async (...rows) => {
      testEnvironment.write({ 'more.yml': JSON.stringify([{ id: 'remote', config }, ...rows]) })
      const { code, stderr } = await runTask().ended
      return `${code} ${stderr}`
    }
    expect(await getStartupError({ id: 'remote', config: { ...config, cwd: '/nowhere' } })).toMatch(
      /^2 .*no directory \/nowhere/,
    )
    expect(await getStartupError({ id: 'rewind', disabled: false })).toMatch(/^2 .*"rewind" cannot work/)
    expect(await getStartupError({ id: 'sandbox-policy', inject: [] })).toMatch(/^2 .*inject: \[remoteMachine\]/)
    deleteHostKey()
    expect(await getStartupError()).toMatch(/^2 .*Host key verification failed/)
  })

  test('connects despite RemoteCommand, with a Node path under the remote home', async () => {
    const { testEnvironment, runTask, config, getRemotePath } = await startRemoteFixture([createBashStep('echo ran')])
    appendFileSync(config.args[1], 'RemoteCommand tmux attach\nRequestTTY force\n')
    symlinkSync(process.execPath, getRemotePath('my node'))
    testEnvironment.write({ 'more.yml': JSON.stringify([{ id: 'remote', config: { ...config, node: '~/my node' } }]) })
    expect([(await runTask().ended).code, testEnvironment.results]).toEqual([0, ['ran']])
  })

  test.each([['batch', 'tasks.jsonl'], ['acp']])('the profile %s is rejected', async (profile, ...args) => {
    const { testEnvironment, countLogins } = await startRemoteFixture([])
    testEnvironment.write({ 'tasks.jsonl': '{"id":1,"prompt":"Go","workspace":"."}' })
    const { code, stderr } = await testEnvironment.dsh([
      '--profile',
      profile,
      '--patch',
      PATCH,
      '--patch',
      'more.yml',
      ...args,
    ])
    expect([code, stderr, countLogins()]).toEqual([2, expect.stringContaining('Run dsh itself there'), 0])
  })

  test('without a remote sandbox, a model request requires danger-full-access', async () => {
    const { testEnvironment, runTask, config, home } = await startRemoteFixture([createBashStep('echo ran')])
    // Node runs in a user namespace that cannot create nested ones, and Landlock requires node:ffi.
    const limit = 'echo 0 >/proc/sys/user/max_user_namespaces && exec "$0" "$@"'
    testEnvironment.write({
      [`${home}/node`]: `#!/bin/sh\nexec unshare -Ur sh -c '${limit}' ${process.execPath} --no-experimental-ffi "$@"\n`,
    })
    execFileSync('chmod', ['+x', `${home}/node`])
    testEnvironment.write({
      'more.yml': JSON.stringify([{ id: 'remote', config: { ...config, node: `${home}/node` } }]),
    })
    expect(await runTask().ended).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('workspace-write cannot be enforced on box'),
    })
    expect(testEnvironment.model.requests).toEqual([])
    await runTask('--permission', 'danger-full-access').ended
    expect(testEnvironment.results).toEqual(['ran'])
  })
})
