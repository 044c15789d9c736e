import { dirname, join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

test('a built-in row is printed after each layer, with its services and defaults, and no app starts', async () => {
  const testEnvironment = new Machine({
    '../home/.dsh/cordis.patch.yml': '- id: agent-loop\n  config: { maxParallelCalls: !!js 1 + 1 }',
    'p.yml': '# off\n- { id: agent-loop, inject: [fs], disabled: true }',
  })
  const { code, stdout, stderr } = await testEnvironment.dsh(['web', '--patch', 'p.yml', '--explain', 'agent-loop'])
  expect([code, stderr]).toEqual([0, ''])
  const [state, base, home, overlay, services, config] = stdout.split('\n\n')
  expect(state).toBe(`Row "agent-loop" is disabled by ${testEnvironment.cwd}/p.yml:2.`)
  expect(base).toMatch(/^After @dsh\/base\/cordis.patch.yml:\d+:\n {2}id: agent-loop\n {2}name: '@dsh\/agent-loop'$/)
  expect(home).toMatch(/\.dsh\/cordis.patch.yml:2:[^]*maxParallelCalls: !!js 1 \+ 1$/)
  expect(overlay).toMatch(/disabled: true[^]*maxParallelCalls/)
  expect(services).toMatch(/^Provides: agentLoop\nInjects: agents, .*, fs \(by the row\)$/)
  expect(config).toContain('maxParallelCalls: integer > 0, default 10')
})

test.each([
  [
    'schemastery',
    `import S from '@deepseek-ai/schemastery'
     const Config = S.object({ word: S.string().role('secret').default('hush-default'), size: S.number().default(3).description('How many'), url: S.string().required() })`,
  ],
  [
    'zod',
    `import * as z from 'zod'
     const Config = z.object({ word: z.string().default('hush-default').meta({ role: 'secret' }), size: z.number().default(3).describe('How many'), url: z.string() })`,
  ],
])('a %s plugin is described without being started, and no secret is shown', async (_name, schema) => {
  const testEnvironment = new Machine({
    'p.mjs': `${schema}
      import { Service } from 'cordis'
      class Base extends Service { constructor(ctx) { super(ctx, 'notes'); console.log('started') } }
      export default class extends Base { static Config = Config; static inject = ['tools'] }`,
    'p.yml': `
- insert: [{ id: p, name: ./p.mjs, config: { word: hush1, url: 'https://me:hush2@example.invalid' } }]
- { id: p, config: { note: hush-stored-key, apiKey: !!js "process.env.K || 'hush3'" } }`,
    'q.yml': '- { id: p, config: { word: hush4, url: "https://me:hush5@example.invalid" } }',
    '../home/.dsh/.env': 'MY_API_KEY=hush-stored-key',
  })
  const { stdout } = await testEnvironment.headless('--patch', 'p.yml', '--patch', 'q.yml', '--explain=p')
  expect(stdout).not.toMatch(/hush|started/)
  expect(stdout).toContain('Provides: notes\nInjects: tools')
  expect(stdout).toContain('size: number, default 3\n      How many\n  url: string, required')
})

test('an unknown id, a missing module and a group are each reported', async () => {
  const testEnvironment = new Machine({
    'p.yml': '- insert: [{ id: g, group: true, config: [{ id: p, name: ./gone.mjs }] }]',
  })
  const explainRow = (...args) => testEnvironment.headless('--patch', 'p.yml', '--explain', ...args)
  expect(await explainRow('tool-bsah')).toMatchObject({ code: 2, stderr: expect.stringContaining('"tool-bash"?') })
  expect(await explainRow()).toMatchObject({ code: 2, stderr: expect.stringContaining('needs a value') })
  expect((await explainRow('p')).stdout).toMatch(/does not load:\n.*cannot find the module/)
  expect((await explainRow('g')).stdout).toMatch(/is a group[^]*- id: p\n/)
})

test("a new profile's patch references the schema, and an outdated copy is replaced", async () => {
  const testEnvironment = new Machine({ '../home/.dsh/cordis.patch.schema.json': '{}' })
  await testEnvironment.headless('--dump-config')
  const patch = join(testEnvironment.dshHome, 'profiles/headless/cordis.patch.yml')
  const [, path] = /\$schema=(\S+)/.exec(testEnvironment.read(patch))!
  expect(JSON.parse(testEnvironment.read(join(dirname(patch), path))).title).toBe('A dsh patch')
})
