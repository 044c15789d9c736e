import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { buildSync } from 'esbuild'
import { expect, test } from 'vitest'
import { linkModules, manifest } from '../../../packages/typert/typert-generator/test/project.ts'

const SERVICE = `import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import type { Context } from 'cordis'
export default class Notes extends TypertRemoteService {
  constructor(ctx: Context) { super(ctx, 'notes') }
  @Remote async repeat(text: string, times: number): Promise<string> { return text.repeat(times) }
}`

const CALLER = `export const inject = ['typertGateway', 'notes']
export async function apply(ctx) {
  for (const times of [2, '2']) console.error(JSON.stringify(await ctx.typertGateway.invoke('notes/repeat', { text: 'a', times })))
}`

const PATCH = `- insert:
  - { id: typert-gateway, name: '@dsh/typert-registry/gateway' }
  - { id: typert-loader, name: '@dsh/typert-loader' }
  - { id: notes, name: ./notes/lib/index.js }
  - { id: caller, name: ./caller.mjs }`

test('a third party generates with its own TypeScript, and runs with its own copies of the libraries', async () => {
  const testEnvironment = new Machine({
    'notes/package.json': `\uFEFF${JSON.stringify(manifest, null, 2).replaceAll('\n', '\r\n')}`,
    'notes/tsconfig.json': JSON.stringify({ extends: './.dsh-sdk/tsconfig.host.json', include: ['src'] }),
    'notes/tsconfig.client.json': JSON.stringify({
      extends: './.dsh-sdk/tsconfig.client.json',
      include: ['client.ts'],
    }),
    'notes/client.ts': "export { default } from 'notes/remote'",
    'notes/src/index.ts': SERVICE,
    'caller.mjs': CALLER,
    'patch.yml': PATCH,
  })
  const dir = join(testEnvironment.cwd, 'notes')
  const matchUsageError = (message) => ({ code: 2, stderr: expect.stringMatching(message) })
  expect(await testEnvironment.dsh(['typert', 'notes'])).toMatchObject(matchUsageError(/needs TypeScript 7/))
  expect(await testEnvironment.dsh(['typert'])).toMatchObject(matchUsageError(/cannot read .*package.json/))

  linkModules(dir, ['typescript', 'zod', 'cordis', '@types/node'])
  await testEnvironment.dsh(['plugin', 'sdk', 'notes'])
  const run = await testEnvironment.dsh(['typert', 'notes'])
  expect(run).toMatchObject({ code: 0, stderr: '', stdout: expect.stringMatching(/^notes: notes\/repeat\n/) })

  const [entry, outfile] = [join(dir, 'src/index.ts'), join(dir, 'lib/index.js')]
  buildSync({
    entryPoints: [entry],
    outfile,
    bundle: true,
    external: ['@dsh/*'],
    platform: 'node',
    format: 'esm',
    target: 'es2023',
  })
  await testEnvironment.play([{ text: 'done' }])
  const { stderr } = await testEnvironment.headless('--patch', 'patch.yml', 'task')
  expect(stderr).toContain('{"ok":true,"value":"aa"}')
  expect(stderr).toContain('{"code":"invalid-arguments","message":"times must be of type number"}')

  testEnvironment.write({ 'notes/src/index.ts': SERVICE.replace('times: number', 'times: any') })
  expect(await testEnvironment.dsh(['typert', 'notes'])).toMatchObject(
    matchUsageError(/index.ts:5: Typert cannot represent any at/),
  )
})
