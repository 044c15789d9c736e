import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { describe, expect, test } from 'vitest'
import { LANDLOCK_ABI } from '../../../packages/exec/sandbox/test/landlock-support.ts'

/** The limit applies only inside the new user namespace. `uid` is then mapped by the one namespace that it allows. */
function forbidNamespaces(uid = 0) {
  const script = `echo 1 >/proc/sys/user/max_user_namespaces && exec unshare --map-user=${uid} --map-group=${uid} "$@"`
  return ['unshare', '--map-root-user', 'sh', '-c', script, 'sh']
}

function runDsh(testEnvironment, args, wrapperCommand) {
  const run = testEnvironment.start(args, wrapperCommand)
  run.child.stdin.end()
  return run.ended
}

describe.skipIf(!LANDLOCK_ABI)('where user namespaces are forbidden', () => {
  test.each([0, 1000])('Landlock confines the commands of uid %d', async (uid) => {
    const testEnvironment = new Machine({ '../home/.ssh/key': 'dummy-secret' })
    const command = 'id -u; touch inside ~/outside; cat ~/.ssh/key'
    await testEnvironment.play([{ calls: [{ name: 'bash', args: { command } }] }])
    const { code, stdout, stderr } = await runDsh(
      testEnvironment,
      ['--profile', 'headless', '--json', 'task'],
      forbidNamespaces(uid),
    )
    expect([code, stderr]).toEqual([0, ''])
    expect(stdout).toMatch(new RegExp(`"${uid}\\\\n.*key: Permission denied`))
    const paths = [join(testEnvironment.cwd, 'inside'), join(testEnvironment.home, 'outside')]
    expect(paths.map((path) => existsSync(path))).toEqual([true, false])
  })

  test('doctor reports Landlock', async () => {
    expect((await runDsh(new Machine(), ['doctor'], forbidNamespaces())).stdout).toMatch(/ok +Sandbox +landlock/)
  })
})

describe.skipIf(process.platform !== 'linux')('where no backend works', () => {
  const wrapperCommand = [
    'unshare',
    '--map-root-user',
    'sh',
    '-c',
    'echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"',
    'sh',
  ]
  const REMEDY = /sudo sysctl -w user\.max_user_namespaces=15000.*--permission danger-full-access/

  async function createTestEnvironment() {
    const testEnvironment = new Machine({ 'tasks.jsonl': '{"id":"a","prompt":"task","workspace":"."}\n' })
    // Landlock is unavailable without node:ffi.
    testEnvironment.env.NODE_OPTIONS = '--no-experimental-ffi'
    await testEnvironment.play([{ text: 'The model replied.' }])
    return testEnvironment
  }

  test.each([
    ['headless', 'task'],
    ['batch', 'tasks.jsonl'],
  ])('%s exits with the remedy before any request', async (profile, argument) => {
    const result = await runDsh(await createTestEnvironment(), ['--profile', profile, argument], wrapperCommand)
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(REMEDY) })
  })

  test('headless runs with full access', async () => {
    const args = ['--profile', 'headless', '--permission', 'danger-full-access', 'task']
    expect(await runDsh(await createTestEnvironment(), args, wrapperCommand)).toMatchObject({
      code: 0,
      stdout: 'The model replied.\n',
    })
  })

  test('doctor fails with the remedy', async () => {
    const result = await runDsh(await createTestEnvironment(), ['doctor'], wrapperCommand)
    expect(result).toMatchObject({ code: 1, stdout: expect.stringMatching(REMEDY) })
  })
})
