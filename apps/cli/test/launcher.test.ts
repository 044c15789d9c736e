import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { Machine, waitUntil } from '@dsh/testkit'
import { expect, test } from 'vitest'

const PROFILE = '../home/.dsh/profiles/mine'
const PROFILE_FLAGS = ['--profile', 'mine']

/** A profile whose one row runs `body`. */
const createPluginEnvironment = (body) =>
  new Machine({
    [`${PROFILE}/package.json`]: '{ "dsh": { "profile": { "bundles": [] } } }',
    [`${PROFILE}/cordis.patch.yml`]: '- insert: [{ id: mine, name: esm-only }]',
    [`${PROFILE}/node_modules/esm-only/package.json`]: '{ "type": "module", "exports": { "import": "./a.js" } }',
    [`${PROFILE}/node_modules/esm-only/a.js`]: `export const inject = ['launch']; export const apply = async (ctx) => { ${body} }`,
  })

async function startUntilReady(testEnvironment) {
  const run = testEnvironment.start(PROFILE_FLAGS)
  await waitUntil(() => expect(run.stdout).toContain('ready'))
  return run
}

test.each([
  [['--help'], 0, /--dump-config/],
  [['--version'], 0, /^\d+\.\d+\.\d+\n$/],
  [['--profile', 'headless', '--help'], 0, /--max-steps/],
  [['--profile=headless', '--dump-default-config'], 0, /task: !!js ctx.headlessStartup.task/],
  [[], 2, /Usage: dsh --profile/],
  [['--profile'], 2, /needs a value/],
  [['--profile', '../x'], 2, /no profile/],
  [['--profile', 'headless', '--patch', 'gone.yml'], 2, /gone.yml: there is no such patch/],
  [['--safe-mode', '--patch', 'a.yml'], 2, /omit --patch/],
  [['sessions', 'list', '--profile', 'nowhere'], 2, /no profile "nowhere"/],
])('dsh %j exits with %d', async (args, code, text) => {
  const [outputStream, emptyStream] = code ? ['stderr', 'stdout'] : ['stdout', 'stderr']
  expect(await new Machine().dsh(args)).toMatchObject({
    code,
    [outputStream]: expect.stringMatching(text),
    [emptyStream]: '',
  })
})

test('concurrent first runs create one profile', async () => {
  const testEnvironment = new Machine()
  const runs = await Promise.all([1, 2, 3, 4].map(() => testEnvironment.headless('--dump-config')))
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0])
  expect(readdirSync(join(testEnvironment.dshHome, 'profiles/headless'))).toEqual(['cordis.patch.yml', 'package.json'])
})

test('the app gets everything from the first unknown token, and sets the exit code', async () => {
  const testEnvironment = createPluginEnvironment(`ctx.effect(() => () => console.log('closed'))
    ctx.logger.info('quiet'); ctx.logger.warn('a\\n%s', '\\x1b[2J')
    ctx.launch.app(async () => (console.log(ctx.launch.args.join()), 3))`)
  const run = await testEnvironment.dsh([...PROFILE_FLAGS, '-x', '--patch', 'p'])
  expect(run).toMatchObject({ code: 3, stdout: '-x,--patch,p\nclosed\n', stderr: 'dsh: a \\x1b[2J\n' })
})

test.each([
  ['', 2, /has no app/],
  ['await new Promise(() => {})', 2, /row "mine".*never finished starting/],
  ['throw new Error("boom")', 2, /^dsh: .*row "mine".*boom\n.*\n$/],
  ['ctx.launch.app(() => new Promise(() => {}))', 1, /without finishing/],
  ['ctx.launch.app(async () => { throw new Error("boom") })', 1, /^dsh: .*boom.*\n$/],
  ['setTimeout(() => Promise.reject(new Error("stray")), 50)', 1, /^dsh: .*stray.*\n$/],
])('a plugin that runs %j exits with %d', async (body, code, text) => {
  expect(await createPluginEnvironment(body).dsh(PROFILE_FLAGS)).toMatchObject({
    code,
    stderr: expect.stringMatching(text),
  })
})

test('the build keeps class names', async () => {
  const testEnvironment = createPluginEnvironment(
    'ctx.launch.app(async () => (console.log(ctx.get("loader").constructor.name), 0))',
  )
  expect((await testEnvironment.dsh(PROFILE_FLAGS)).stdout).toBe('Loader\n')
})

test('DSH_DEBUG=1 adds the stack', async () => {
  const testEnvironment = createPluginEnvironment('throw new Error("boom")')
  testEnvironment.env.DSH_DEBUG = '1'
  expect((await testEnvironment.dsh(PROFILE_FLAGS)).stderr).toMatch(/^\s+at .*a\.js/m)
})

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
])('%s lets the app settle, then unloads', async (name, code) => {
  const run = await startUntilReady(
    createPluginEnvironment(`const timer = setInterval(() => {}, 1000)
      ctx.effect(() => () => (clearInterval(timer), console.log('closed')))
      ctx.launch.app((signal) => new Promise((end) => {
        signal.onabort = () => setTimeout(() => (console.log('settled'), end(0)), 20)
        console.log('ready')
      }))`),
  )
  run.child.kill(name)
  expect(await run.ended).toMatchObject({
    code,
    stdout: 'ready\nsettled\nclosed\n',
    stderr: `dsh: stopped by ${name}\n`,
  })
})

test('a second signal skips the clean-up of an unresponsive app', async () => {
  const run = await startUntilReady(
    createPluginEnvironment(`setInterval(() => {}, 1000); ctx.effect(() => () => console.log('closed'))
      ctx.launch.app(() => new Promise(() => console.log('ready')))`),
  )
  const timer = setInterval(() => run.child.kill('SIGINT'), 150)
  expect(await run.ended.finally(() => clearInterval(timer))).toMatchObject({ code: 130, stdout: 'ready\n' })
})

test('a plugin may be an app just by keeping the process alive', async () => {
  const run = await startUntilReady(createPluginEnvironment(`setInterval(() => console.log('ready'), 50)`))
  run.child.kill('SIGTERM')
  expect((await run.ended).code).toBe(143)
})

test('a slow reader receives all output, and a closed pipe ends the run', async () => {
  const testEnvironment = createPluginEnvironment(`ctx.effect(() => () => console.error('closed'))
    ctx.launch.app(async () => (process.stdout.write('x'.repeat(2e6)), 0))`)
  const [slow, closed] = [testEnvironment.start(PROFILE_FLAGS), testEnvironment.start(PROFILE_FLAGS)]
  slow.child.stdout.pause()
  closed.child.stdout.destroy()
  await waitUntil(() => expect(slow.stderr).toBe('closed\n'))
  slow.child.stdout.resume()
  expect((await slow.ended).stdout).toHaveLength(2e6)
  expect(await closed.ended).toMatchObject({ code: 141, stderr: expect.stringMatching(/^closed\ndsh: .*EPIPE\n$/) })
})

test('a tree of built-in rows captures no stack traces', async () => {
  const testEnvironment = new Machine({
    'spy.cjs': "process.on('exit', () => console.error('depth', Error.stackTraceLimit))",
  })
  testEnvironment.env.NODE_OPTIONS = '--require ./spy.cjs'
  await testEnvironment.play([])
  expect((await testEnvironment.headless('Go')).stderr).toContain('depth 0')
})
