import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync, watch } from 'node:fs'
import { basename, join } from 'node:path'
import { Machine, waitUntil } from '@dsh/testkit'
import { expect, test, vi } from 'vitest'
import { findFailingStep } from '../src/bisect/search.ts'
import { readDirectoryTree } from './fixture.ts'

const createBashCall = (command) => ({ calls: [{ name: 'bash', args: { command } }] })
const runRewind = (testEnvironment, ...args) => testEnvironment.dsh(['sessions', 'rewind', ...args])
function getLatestSessionId({ dshHome }) {
  const root = join(dshHome, 'sessions')
  const logs = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /[\da-f-]{36}\.jsonl$/.test(path),
  )
  const getModifiedTime = (log) => statSync(join(root, log)).mtimeMs
  return basename(logs.sort((a, b) => getModifiedTime(b) - getModifiedTime(a))[0]!, '.jsonl')
}
const listSnapshotStores = (testEnvironment) =>
  readdirSync(join(testEnvironment.dshHome, 'snapshots')).filter((name) => /^[\da-f]+$/.test(name))

test('a stored session is previewed, rewound, continued, undone and deleted with its snapshots', async () => {
  const testEnvironment = new Machine({ a: '0', b: '0' })
  await testEnvironment.play([
    createBashCall('echo -n 1 > a'),
    { text: 'One.' },
    createBashCall('echo -n 2 | tee a b c; echo REFUSED'),
    { text: 'Two.' },
  ])
  await testEnvironment.headless('First')
  await testEnvironment.headless('--continue', 'Second')
  const id = getLatestSessionId(testEnvironment)
  testEnvironment.write({ b: 'mine' })

  expect((await runRewind(testEnvironment, id)).stdout).toBe('1  First\n2  Second\n')
  const preview = await runRewind(testEnvironment, id, '--before-turn', '2')
  expect(preview.stdout).toMatch(/revert +a\n +delete +c\nKept.*\n +b: changed by hand[^]*Nothing was changed/)
  expect(testEnvironment.read('a')).toBe('2')
  expect((await runRewind(testEnvironment, id, '--before-turn', '3')).stderr).toContain('no turn 3')
  expect(await runRewind(testEnvironment, id, '--before-turn', '0')).toMatchObject({ code: 2 })

  const result = await runRewind(testEnvironment, id, '--before-turn', '2', '--yes', '--json')
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('1 path was not restored') })
  const { sessionId } = JSON.parse(result.stdout)
  expect((await testEnvironment.dsh(['sessions', 'list'])).stdout.match(/^\S+/gm)).toEqual([sessionId])
  expect((await runRewind(testEnvironment, sessionId)).stdout).toContain(`${id}  Second`)
  expect([testEnvironment.read('a'), testEnvironment.read('b'), existsSync(join(testEnvironment.cwd, 'c'))]).toEqual([
    '1',
    'mine',
    false,
  ])
  await testEnvironment.headless('--continue', 'Third')
  const sent = JSON.stringify(testEnvironment.model.requests.at(-1)!.messages)
  expect(sent).toMatch(/First.*Third/)
  expect(sent).not.toContain('REFUSED')

  await testEnvironment.dsh(['sessions', 'delete', id])
  expect(await runRewind(testEnvironment, sessionId, '--undo', '--yes')).toMatchObject({ code: 0 })
  expect([testEnvironment.read('a'), testEnvironment.read('c')]).toEqual(['2', '2'])
  await testEnvironment.dsh(['sessions', 'delete', sessionId])
  expect(listSnapshotStores(testEnvironment)).toEqual([])
})

test("a killed turn's changes can be restored with --overwrite once its session is unlocked", async () => {
  const testEnvironment = new Machine({ a: 'precious' })
  await testEnvironment.play([createBashCall('rm a; sleep 60'), createBashCall('echo 1 > b')])
  const run = testEnvironment.start(['--profile', 'headless', 'Go'])
  run.child.stdin.end()
  await waitUntil(() => expect(readDirectoryTree(testEnvironment.cwd)).toEqual({}))
  const id = getLatestSessionId(testEnvironment)
  expect((await runRewind(testEnvironment, id, '--before-turn', '1', '--yes', '--overwrite')).stderr).toContain(
    'in use',
  )
  run.child.kill('SIGKILL')
  await run.ended

  await testEnvironment.headless('Another session, which the dead one must not be taken to share the workspace with')
  expect((await runRewind(testEnvironment, getLatestSessionId(testEnvironment), '--before-turn', '1')).stdout).toMatch(
    /delete +b/,
  )
  expect((await runRewind(testEnvironment, id, '--before-turn', '1')).stdout).toContain('a: dsh was killed')
  await runRewind(testEnvironment, id, '--before-turn', '1', '--yes', '--overwrite')
  expect(testEnvironment.read('a')).toBe('precious')
})

test.each(['again', 'undo'])(
  'a rewind that is killed midway leaves files intact, and is recoverable: %s',
  async (recovery) => {
    const names = Array.from({ length: 1500 }, (_, index) => `f${index}`)
    const testEnvironment = new Machine(Object.fromEntries(names.map((name) => [name, 'old'])))
    await testEnvironment.play([createBashCall('for f in f*; do echo -n new > $f; done')])
    await testEnvironment.headless('Go')
    const id = getLatestSessionId(testEnvironment)
    const args = ['sessions', 'rewind', id, '--before-turn', '1', '--yes']
    const run = testEnvironment.start(args)
    const watcher = watch(testEnvironment.cwd, (_, name) => name === 'f0' && run.child.kill('SIGKILL'))
    await run.ended
    watcher.close()
    expect(names.every((name) => ['old', 'new'].includes(testEnvironment.read(name)))).toBe(true)

    const { code, stdout } = await (recovery === 'again'
      ? testEnvironment.dsh(args)
      : runRewind(testEnvironment, id, '--undo', '--yes'))
    expect([code, stdout.includes('Kept')]).toEqual([0, false])
    expect(readdirSync(testEnvironment.cwd).map((name) => testEnvironment.read(name))).toEqual(
      names.map(() => (recovery === 'again' ? 'old' : 'new')),
    )
  },
  60_000,
)

test('an undo reverts both attempts of a killed rewind, even if the undo is also killed', async () => {
  const names = Array.from({ length: 1000 }, (_, index) => `f${index}`)
  const testEnvironment = new Machine(Object.fromEntries(names.map((name) => [name, 'old'])))
  await testEnvironment.play([createBashCall('for f in f*; do echo -n new > $f; done')])
  await testEnvironment.headless('Go')
  const killAndRetry = async (...args) => {
    const run = testEnvironment.start(['sessions', 'rewind', ...args])
    const watcher = watch(testEnvironment.cwd, (_, name) => name === 'f10' && run.child.kill('SIGKILL'))
    await run.ended
    watcher.close()
    // On a busy machine, the kill may come too late.
    if (run.code === 0) return JSON.parse(run.stdout)
    const retry = await runRewind(testEnvironment, ...args)
    expect(retry.stderr).toBe('')
    return JSON.parse(retry.stdout)
  }
  const { sessionId } = await killAndRetry(getLatestSessionId(testEnvironment), '--before-turn', '1', '--yes', '--json')
  await killAndRetry(sessionId, '--undo', '--yes', '--json')
  expect(new Set(readdirSync(testEnvironment.cwd).map((name) => testEnvironment.read(name)))).toEqual(new Set(['new']))
}, 60_000)

test("a user's edit during a rejected write is not attributed to the session", async () => {
  const testEnvironment = new Machine({
    a: 'old',
    '../approver.mjs': `import { writeFileSync } from 'node:fs'
      export const apply = (ctx) => ctx.on('approval/request', () => (writeFileSync('a', 'mine'), 'rejected'))`,
    '../p.yml': '- insert: [{ id: approver, name: ./approver.mjs }]',
  })
  await testEnvironment.play([{ calls: [{ name: 'write', args: { file_path: 'a', content: 'new' } }] }])
  await testEnvironment.dsh(['--profile', 'headless', '--patch', '../p.yml', '--permission', 'read-only', 'Go'])
  await runRewind(testEnvironment, getLatestSessionId(testEnvironment), '--before-turn', '1', '--yes')
  expect(testEnvironment.read('a')).toBe('mine')
})

test('bisect finds and reverts the failing step, and runs outside the workspace', async () => {
  const testEnvironment = new Machine({
    'lib/index.js': 'exports.value = 1\n',
    '.hg/store': '',
    'check.js': "require('fs').writeFileSync('report', ''); require('assert').equal(require('lib').value, 1)",
  })
  const commands = ['echo 1 > a', 'sed -i s/1/2/ lib/index.js', 'echo 2 > a', 'echo 3 > b']
  await testEnvironment.play([...commands.map(createBashCall), { text: 'Done.' }])
  mkdirSync(join(testEnvironment.cwd, 'node_modules'))
  symlinkSync('../lib', join(testEnvironment.cwd, 'node_modules/lib'))
  await testEnvironment.headless('Go')
  const runBisect = (...args) =>
    testEnvironment.dsh(['sessions', 'bisect', getLatestSessionId(testEnvironment), ...args])
  const originalTree = readDirectoryTree(testEnvironment.cwd)

  const result = await runBisect('--', 'node', 'check.js')
  expect(result.stdout).toMatch(/step 2 of 4.*sed -i s.*-exports.value = 1\n\+exports.value = 2.*AssertionError/s)
  expect(result.stdout).toContain('Every run used the current node_modules.')
  expect(result.stderr).toContain('At the start: passes')
  expect(await runBisect('--', 'test', 'a b', '=', 'a b')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('passes after'),
  })
  expect((await runBisect('--', `touch ${testEnvironment.cwd}/escaped`)).stdout).toContain('already failed')
  expect(await runBisect()).toMatchObject({ code: 2 })
  expect(readDirectoryTree(testEnvironment.cwd)).toEqual(originalTree)

  const conflict = await runBisect('--revert', '--json', '--', 'test ! -e a')
  expect([conflict.code, JSON.parse(conflict.stdout).reverted.kept]).toMatchObject([1, [{ path: 'a' }]])
  expect(await runBisect('--revert', '--', 'node check.js')).toMatchObject({ code: 0 })
  expect(['lib/index.js', 'a', 'b'].map((path) => testEnvironment.read(path))).toEqual([
    'exports.value = 1\n',
    '2\n',
    '3\n',
  ])
})

test('bisect finds the first failing step in a logarithmic number of runs', async () => {
  for (let stepCount = 1; stepCount <= 33; stepCount++)
    for (let failingStep = 1; failingStep <= stepCount; failingStep++) {
      const isPassing = vi.fn(async (step) => step < failingStep)
      expect(await findFailingStep(stepCount, isPassing)).toEqual({ outcome: 'found', step: failingStep })
      expect(isPassing.mock.calls.length).toBeLessThanOrEqual(2 + Math.ceil(Math.log2(stepCount)))
    }
})
