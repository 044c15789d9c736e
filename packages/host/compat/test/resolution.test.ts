import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { evaluateInBundle, createBundleEnvironment } from './bundle.ts'

const createPackageFiles = (name, source) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, type: 'module', main: 'index.js' }),
  [`node_modules/${name}/index.js`]: source,
})

test("the original's specifiers resolve to built-in modules in dependencies, in CommonJS, and over a private copy", async () => {
  const files = {
    ...createPackageFiles('helper', "export { SessionId } from '@deepseek-ai/dsh-session'"),
    ...createPackageFiles('@deepseek-ai/dsh-tools', "export const RUN_CODE_NAME = 'private'"),
    'old.cjs': `const Schema = require('@deepseek-ai/schemastery')
      module.exports = [Schema.number().default(3)(), require('@deepseek-ai/dsh-tools').RUN_CODE_NAME, require('zod').z.enum(['a']).parse('a')]`,
  }
  const imports = `import { SessionId } from 'helper'; import old from './old.cjs'`
  const body = `return [SessionId('s'), old, (await import('@deepseek-ai/dsh-tools')).RUN_CODE_NAME]`
  expect(await evaluateInBundle(imports, body, files)).toEqual(['s', [3, 'run_code', 'a'], 'run_code'])
})

test('@dsh specifiers, cordis and zod resolve to the built-in modules if the bundle has no copy', async () => {
  const imports = `import { Context } from 'cordis'; import { z } from 'zod'; import * as v4 from 'zod/v4'
    import { Session } from '@dsh/session'`
  const body = `await ctx.inject(['sessions'], () => {})
    return [ctx.root.constructor === Context, z.string().parse('a'), v4.null().parse(null), Session.create('s').id]`
  expect(await evaluateInBundle(imports, body)).toEqual([true, 'a', null, 's'])
})

test("a bundle's copy of zod, and community packages in the original's scope, resolve normally", async () => {
  const files = {
    ...createPackageFiles('zod', 'export const z = 3'),
    ...createPackageFiles('@deepseek-ai/dsh-notes', 'export const n = 4'),
  }
  const imports = `import { z } from 'zod'; import { n } from '@deepseek-ai/dsh-notes'`
  expect(await evaluateInBundle(imports, 'return [z, n]', files)).toEqual([3, 4])
})

test.each([
  ['an installed bundle', '../home/.dsh/profiles/headless/node_modules/mine', '../home', 'builtin'],
  ['a directory in the home', '../home/code/mine', '../home', 'builtin'],
  ['a directory outside the home', 'mine', '..', 'builtin'],
  ['a package of a monorepo', '../home/code/mine', '../home/code', 'external'],
  [
    'an installed bundle',
    '../home/.dsh/profiles/headless/node_modules/mine',
    '../home/.dsh/profiles/headless',
    'external',
  ],
])(
  'for %s (%s), with a zod installed in %s, zod is %s',
  async (_description, directory, installDirectory, expectedOwner) => {
    const testEnvironment = new Machine({
      'patch.yml': `- insert: [{ id: mine, name: ./${directory}/index.mjs }]`,
      [`${installDirectory}/node_modules/zod/index.js`]: "exports.owner = 'external'",
      [`${directory}/old.cjs`]: "module.exports = require('zod')",
      [`${directory}/index.mjs`]: `import zod from 'zod'; import old from './old.cjs'
      export const apply = () => console.error(zod.owner ?? 'builtin', old.owner ?? 'builtin')`,
    })
    await testEnvironment.play([])
    expect((await testEnvironment.headless('--patch', 'patch.yml', 'Go')).stderr).toContain(
      `${expectedOwner} ${expectedOwner}`,
    )
  },
)

test("a plugin file in a patch can import the original's modules", async () => {
  const testEnvironment = new Machine({
    'patch.yml': '- insert: [{ id: mine, name: ./mine.mjs }]',
    'mine.mjs': `import { errorChain } from '@deepseek-ai/dsh-llm'
      export const apply = () => console.error(errorChain(new Error('a', { cause: new Error('b') })))`,
  })
  await testEnvironment.play([])
  expect(await testEnvironment.headless('--patch', 'patch.yml', 'Go')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('a: b'),
  })
})

test("a plugin inside dsh's checkout imports the built modules", async () => {
  const name = `${import.meta.dirname}/inside.mjs`
  const testEnvironment = new Machine({ 'patch.yml': JSON.stringify([{ insert: [{ id: 'mine', name }] }]) })
  await testEnvironment.play([])
  expect((await testEnvironment.headless('--patch', 'patch.yml', 'Go')).stderr).toContain('from the checkout')
})

test("rows can be inserted and matched by the original's package names", async () => {
  const testEnvironment = createBundleEnvironment(
    {},
    `- { id: tools, name: '@deepseek-ai/dsh-tools', disabled: true }
- insert: [{ id: other-tools, name: '@deepseek-ai/dsh-tools' }]`,
  )
  const model = await testEnvironment.play([])
  const run = await testEnvironment.headless('Go')
  expect(run.code).toBe(0)
  expect(run.stderr).not.toContain('skipped')
  expect(model.requests[0].tools.length).toBeGreaterThan(3)
})

test("a bundle can configure, add or reuse the id of a row that differs from the original's profile", async () => {
  const testEnvironment = createBundleEnvironment(
    { 'index.js': "export const apply = () => console.error('mine started')" },
    `- { id: attachment-local, config: { maxImagePixels: 5 } }
- { id: system-prompt, config: { persona: Be terse., theirs: true } }
- insert:
    - { id: tool-ask-user, name: '@deepseek-ai/dsh-tool-ask-user' }
    - { id: spill, name: dsh-sample }`,
  )
  const model = await testEnvironment.play([])
  const { code, stderr } = await testEnvironment.headless('Go')
  expect(code).toBe(0)
  expect(stderr).toMatch(/patch.yml:1: row "attachment-local" ignores the config keys maxImagePixels/)
  expect(stderr).toContain('mine started')
  expect(model.requests[0].raw).toContain('Be terse.')
  expect(model.requests[0].raw).toContain('ask_user_question')
  expect((await testEnvironment.headless('--dump-config')).stdout).toContain('dsh-sample:spill')
})

test("a community bundle in the original's scope runs, even with the id of a built-in row", async () => {
  const name = '@deepseek-ai/dsh-better-spill'
  const testEnvironment = new Machine({
    'b/package.json': JSON.stringify({ name, main: 'index.mjs', dsh: { bundle: { patch: 'patch.yml' } } }),
    'b/patch.yml': `- insert: [{ id: spill, name: '${name}' }]`,
    'b/index.mjs': "export const apply = () => console.error('mine started')",
  })
  await testEnvironment.install(`${testEnvironment.cwd}/b`)
  await testEnvironment.play([])
  expect(await testEnvironment.headless('Go')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('mine started'),
  })
})

test.each([
  ["import '@deepseek-ai/dsh-tools/inner'", 'imports "@deepseek-ai/dsh-tools" or a file of it'],
  ["import { nope } from '@deepseek-ai/dsh-tools'", 'imports "nope" from "@deepseek-ai/dsh-tools"'],
  ["import '@deepseek-ai/dsh-nope'", 'imports "@deepseek-ai/dsh-nope"'],
  ["export const inject = ['nope']", 'needs the service "nope"'],
])('the error for a missing dependency names the bundle: %s', async (line, expectedMessage) => {
  const { code, stderr } = await createBundleEnvironment({
    'index.js': `${line}\nexport const apply = () => {}`,
  }).headless('Go')
  expect(code).toBe(2)
  expect(stderr).toContain(`the bundle "dsh-sample" ${expectedMessage}`)
  expect(stderr).toContain('compatibility.md')
})

test('a profile without external plugins registers no module hooks', async () => {
  const testEnvironment = new Machine({
    'spy.cjs': `const Module = require('node:module')
      Module.register = Module.registerHooks = () => console.error('hooked')`,
    'patch.yml': '- insert: [{ id: mine, name: ./mine.mjs }]',
    'mine.mjs': 'export const apply = () => {}',
  })
  testEnvironment.env.NODE_OPTIONS = '--require ./spy.cjs'
  await testEnvironment.play([])
  expect((await testEnvironment.headless('Go')).stderr).not.toContain('hooked')
  expect((await testEnvironment.headless('--patch', 'patch.yml', 'Go')).stderr).toContain('hooked')
})

test('a bundle can wait for the other rows, and list them', async () => {
  const testEnvironment = createBundleEnvironment({
    'index.js': `export function apply(ctx) {
      const loader = ctx.get('loader')
      void loader.await().then(() => {
        const { options, disabled, fiber } = [...loader.entries()].find(({ id }) => id === 'agent-loop')
        console.error(options.name, disabled, fiber.state)
      })
    }`,
  })
  await testEnvironment.play([])
  expect((await testEnvironment.headless('Go')).stderr).toContain('@dsh/agent-loop false 2')
})
