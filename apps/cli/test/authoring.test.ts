import { execFile } from 'node:child_process'
import { readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { browserTest, DSH_BIN, Machine, openPage, startWeb } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { linkModules } from '../../../packages/typert/typert-generator/test/project.ts'

const MODULES = join(DSH_BIN, '../../../../node_modules')

/** Replaces `npm install` (covered by scripts/check-package.sh). Returns a function that runs npm with dsh on PATH. */
function createNpmRunner(testEnvironment, directory) {
  const cwd = join(testEnvironment.cwd, directory)
  const { dependencies, devDependencies } = JSON.parse(testEnvironment.read(`${directory}/package.json`))
  linkModules(cwd, Object.keys({ ...dependencies, ...devDependencies }))
  symlinkSync(DSH_BIN, join(testEnvironment.root, 'dsh'))
  const env = {
    ...testEnvironment.env,
    PATH: [testEnvironment.root, join(MODULES, '.bin'), testEnvironment.env.PATH].join(delimiter),
  }
  return (...args) =>
    promisify(execFile)('npm', args, { cwd, env }).catch(({ stdout, stderr }) => expect.fail(stdout + stderr))
}

test('a new bundle passes its own tests, with a declaration for every module', async () => {
  const testEnvironment = new Machine()
  expect(await testEnvironment.dsh(['plugin', 'new', 'hello'])).toMatchObject({ code: 0, stderr: '' })
  const npm = createNpmRunner(testEnvironment, 'hello')
  expect((await npm('test')).stdout).toMatch(/Tests.*2 passed/)

  const { paths } = JSON.parse(testEnvironment.read('hello/.dsh-sdk/tsconfig.host.json')).compilerOptions
  for (const [file] of Object.values(paths)) expect(testEnvironment.read(`hello/.dsh-sdk/${file}`)).toContain('export')
  testEnvironment.write({
    'hello/src/index.ts': testEnvironment.read('hello/src/index.ts').replace('({ name })', '({ nmae })'),
  })
  await expect(npm('run', 'build')).rejects.toThrow(/Property 'nmae' does not exist/)
})

test("the tutorial's files pass their tests, and run", async () => {
  const tutorial = readFileSync(join(MODULES, '../docs/tutorial.md'), 'utf8')
  const files = [...tutorial.matchAll(/`(\S+)`:\n\n```\w+\n(.+?)```/gs)]
  const testEnvironment = new Machine()
  await testEnvironment.dsh(['plugin', 'new', 'workdays'])
  testEnvironment.write(Object.fromEntries(files.map(([, file, text]) => [`workdays/${file}`, text])))
  expect((await createNpmRunner(testEnvironment, 'workdays')('test')).stdout).toMatch(/Tests.*3 passed/)

  await testEnvironment.install(join(testEnvironment.cwd, 'workdays'))
  const task = ['--model', 'replay/workdays/script.yml', 'Count.']
  expect(await testEnvironment.headless(...task)).toMatchObject({ code: 0, stdout: 'May has 21 working days.\n' })
  const patched = await testEnvironment.headless('--patch', 'workdays/holidays.yml', ...task)
  expect(patched).toMatchObject({ code: 1, stderr: expect.stringContaining('20 working days') })
})

browserTest('a new client plugin calls its remote method', async () => {
  const testEnvironment = new Machine()
  expect(await testEnvironment.dsh(['plugin', 'new', '--client', '@me/say-hi'])).toMatchObject({ code: 0, stderr: '' })
  await createNpmRunner(testEnvironment, 'say-hi')('run', 'build')
  await testEnvironment.install(join(testEnvironment.cwd, 'say-hi'), 'web')
  const greet = { calls: [{ name: 'say_hi_greet', args: { name: 'Ada' } }] }
  await testEnvironment.play(({ tools, messages }) =>
    tools && messages.at(-1).role === 'user' ? greet : { text: 'Greeted.' },
  )

  const { page, errors } = await openPage((await startWeb(testEnvironment)).link)
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill('Greet Ada.')
  await page.keyboard.press('Enter')
  await page.getByRole('paragraph').getByText('Greeted.').waitFor()
  await page.getByRole('button', { name: 'Greetings' }).click()
  await page.getByText('Greetings so far: 1').waitFor()
  expect(errors).toEqual([])
})

test.each([
  [['new'], /needs one name/],
  [['new', 'a', 'b'], /needs one name/],
  [['new', 'a', '--web'], /Unknown option '--web'/],
  [['new', '../up'], /cannot name a bundle/],
  [['new', 'My Bundle'], /cannot name a bundle/],
  [['new', 'a'.repeat(51)], /50 characters/],
  [['new', '@dsh/mine'], /is taken/],
  [['new', '@me/tools'], /is taken/],
  [['new', 'zod'], /is taken/],
  [['new', 'used'], /not empty/],
  [['sdk'], /no package.json/],
])('plugin %j is rejected and writes no files', async (args, message) => {
  const testEnvironment = new Machine({ 'used/README.md': 'Mine' })
  expect(await testEnvironment.dsh(['plugin', ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  })
  expect(readdirSync(testEnvironment.cwd, { recursive: true })).toEqual(['used', join('used', 'README.md')])
})
