import { execFileSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { DSH_BIN, Machine } from '@dsh/testkit'
import { describe, expect, test } from 'vitest'

const createBashCall = (command, options) => ({ calls: [{ name: 'bash', args: { command, ...options } }] })
const countProcesses = (command) =>
  execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line === command).length

function startHeadless(testEnvironment, args, wrapperCommand) {
  const run = testEnvironment.start(['--profile', 'headless', ...args, 'task'], wrapperCommand)
  run.child.stdin.end()
  return run
}

describe.skipIf(process.platform !== 'linux')('on Linux', () => {
  test.each(['workspace-write', 'danger-full-access'])('in %s, no descendant outlives a killed dsh', async (mode) => {
    const testEnvironment = new Machine()
    const sleeper = `sleep ${randomInt(1e6, 1e7)}`
    await testEnvironment.play([
      createBashCall(`${sleeper} & setsid ${sleeper} & env -i ${sleeper} &`),
      createBashCall(`trap '' TERM; ${sleeper}; :`),
    ])
    const run = startHeadless(testEnvironment, ['--permission', mode])
    await expect.poll(() => countProcesses(sleeper)).toBe(4)
    run.child.kill('SIGKILL')
    await expect.poll(() => countProcesses(sleeper)).toBe(0)
  })

  test('a denial names the flags that grant the access, and they grant it', async () => {
    const testEnvironment = new Machine()
    const createReply = ({ messages }) =>
      messages.at(-1).role === 'tool'
        ? undefined
        : createBashCall('touch ~/made', { writable_dir: '~', sandbox_permissions: 'network' })
    await testEnvironment.play(createReply)
    expect((await testEnvironment.headless('task')).stderr).toContain(
      `add --allow-network --add-dir ${testEnvironment.home}.`,
    )
    expect(existsSync(join(testEnvironment.home, 'made'))).toBe(false)
    expect(await testEnvironment.headless('--allow-network', '--add-dir', '../home', 'task')).toMatchObject({
      code: 0,
      stderr: '',
    })
    expect(existsSync(join(testEnvironment.home, 'made'))).toBe(true)
  })

  // For a non-root user, every other test already covers this.
  test.skipIf(process.getuid?.() !== 0).each(['unshare', 'auto'])(
    'the backend %s works for a user who is not root',
    async (backend) => {
      const testEnvironment = new Machine({
        '../home/.ssh/key': 'dummy-secret',
        'p.yml': `- { id: sandbox, config: { backend: ${backend} } }`,
      })
      for (const directory of ['bin', 'dist'])
        cpSync(join(DSH_BIN, '../..', directory), join(testEnvironment.root, directory), { recursive: true })
      testEnvironment.bin = join(testEnvironment.root, 'bin/dsh.js')
      execFileSync('chown', ['-R', '65534:65534', testEnvironment.root])
      await testEnvironment.play([
        createBashCall('id -u; touch inside && echo wrote; touch ~/outside; cat ~/.ssh/key'),
        createBashCall('curl -s https://a.test'),
      ])
      await startHeadless(
        testEnvironment,
        ['--patch', 'p.yml'],
        ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'],
      ).ended
      expect(testEnvironment.results[0]).toMatch(/^65534\nwrote\n.*Read-only file system.*No such file/s)
      expect(testEnvironment.results[1]).toContain('--allow-host a.test')
    },
  )

  test('a full disk is reported, stops the run, and leaves a resumable session', async () => {
    const testEnvironment = new Machine()
    await testEnvironment.play(({ messages }) =>
      messages.at(-1).content === 'go on' ? undefined : createBashCall('seq 3000'),
    )
    const script = `mkdir -p "$0" && mount -t tmpfs -o size=128k small "$0" && ! "$@" task && mount --options-mode ignore -o remount,size=9m "$0" && "$@" --continue 'go on'`
    const run = testEnvironment.start(
      ['--profile', 'headless'],
      ['unshare', '--map-root-user', '--mount', 'sh', '-c', script, join(testEnvironment.dshHome, 'sessions')],
    )
    run.child.stdin.end()
    expect(await run.ended).toMatchObject({
      code: 0,
      stdout: 'done\n',
      stderr: expect.stringMatching(/could not be saved.*no space left/),
    })
    expect(testEnvironment.model.rejections).toEqual([])
  })
})

test.each([
  [{ DSH_PERMISSION_MODE: 'readonly' }, [], 'DSH_PERMISSION_MODE'],
  [{}, ['--permission', 'all'], 'read-only, workspace-write'],
  [{}, ['--add-dir', 'missing'], '"missing"'],
  [{}, ['--patch', 'off.yml'], 'sandboxPolicy'],
])('an invalid permission setting prevents start-up (%#)', async (env, args, cause) => {
  const testEnvironment = new Machine({ 'off.yml': '- { id: sandbox-policy, disabled: true }' })
  Object.assign(testEnvironment.env, env)
  expect(await testEnvironment.headless(...args, 'task')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  })
})
