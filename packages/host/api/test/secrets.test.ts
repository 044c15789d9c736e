import { createRequire } from 'node:module'
import { expect, test } from 'vitest'
import { ConfigRedactor } from '@dsh/settings'
import { startApi } from './fixture.ts'

const redactConfig = (value) => new ConfigRedactor().redactConfig(value)

test.each([
  { url: 'postgres://me:hush/it@s@db/main' },
  { url: 'https://hush@example.invalid' },
  { url: 'https://example.invalid/v1?v=1&code=hush' },
  { url: 'https://hooks.example.invalid/T01/B02/hush4Gh7Kq2Lm9Xw3Zp8Rt' },
  { id: 'sk-hush4Gh7Kq2Lm9Xw3Zp8Rt' },
  { send: { 'X-Team': 'Basic hush' } },
  { send: [{ name: 'X-Api-Key', value: 'hush' }] },
  { send: ['X-Api-Key: hush'] },
  { connection: 'Server=db;Pwd=hush;Port=1' },
  { command: 'serve --token hush --quiet' },
  { command: 'API_KEY="a hush" serve' },
  { body: '{"password": "a hush"}' },
  { environment: { TEAM: 'hush' } },
  { smtpPass: 'hush', secretValue: 'hush', pat: 'hush' },
  { password: 31337 },
  { password: { '!!js': "process.env.PW ?? 'hush'" } },
  { team: { '!!js': "process.env.TEAM_TOKEN || 'hush'" } },
  { team: { '!!js': "process.env['TEAM_TOKEN'] || 'hush'" } },
  { send: { '!!js': "({ 'X-Api-Key': 'hush' })" } },
])('redacts the secret in %j', (config) => {
  expect(JSON.stringify(redactConfig(config))).not.toMatch(/hush|31337/)
})

test('leaves non-secret values unchanged', () => {
  const config = {
    model: 'claude-sonnet-4-5-20250929',
    other: 'Qwen/Qwen3-Coder-480B-A35B-Instruct',
    url: 'http://localhost:8080/@scope/name',
    apiKeyEnv: 'WORK_API_KEY',
    passwordFile: '/run/password',
    author: 'Ada',
    maxTokens: 8000,
    authTimeoutMs: 500,
    effort: { '!!js': "process.env.EFFORT || 'low'" },
    token: { '!!js': "process.env['MY_TOKEN']" },
  }
  expect(redactConfig(config)).toEqual(config)
})

test("values that a row's expression read are redacted in its settings and errors", async () => {
  const zod = JSON.stringify(createRequire(import.meta.url).resolve('zod'))
  const files = {
    'notes.cjs': `const z = require(${zod})
      exports.inject = ['settings']
      exports.apply = (ctx, base) => void ctx.settings.register('notes', z.object({ team: z.string(), title: z.string() }), {
        base,
        validate: ({ team, title }) => { if (!title) throw new Error(team + ' wants a title') },
      })`,
    'broken.cjs': `exports.apply = (ctx, { team, password }) => { throw new Error('refused ' + team + ' and ' + password) }`,
    'p.yml': `- insert:
      - { id: notes, name: ./notes.cjs, config: { team: !!js process.env.TEAM, title: Notes } }
      - { id: broken, name: ./broken.cjs, optional: true, config: { team: !!js process.env.TEAM, password: hush-two } }`,
  }
  const env = { TEAM: 'hush-one', DSH_PERMISSION_MODE: 'workspace-write' }
  const { callApi, tryCallApi } = await startApi([], files, ['--patch', 'p.yml'], env)
  const [settings, rows] = [await callApi('settings/list'), await callApi('plugins/list')]
  const rejection = await tryCallApi('settings/mutate', {
    ns: 'notes',
    changes: [{ op: 'set', path: ['title'], value: '' }],
  })
  expect(JSON.stringify([settings, rows, rejection])).not.toContain('hush')
  expect(Object.fromEntries(settings.map(({ ns, value }) => [ns, value]))).toMatchObject({
    notes: { team: '••••••••', title: 'Notes' },
    permissions: { mode: 'workspace-write' },
  })
  expect(rows.find(({ id }) => id === 'broken').error).toContain('refused •••••••• and ••••••••')
  expect(rejection.error.message).toBe('•••••••• wants a title')
})

test('a stored secret that is an ordinary word is redacted in every response', async () => {
  const files = {
    'p.mjs': `import * as z from 'zod'
      export const inject = ['settings']
      export const apply = (ctx) => void ctx.settings.register('notes', z.object({ password: z.string(), hint: z.string() }), {
        validate: ({ password, hint }) => { if (!hint) throw new Error(password + ' wants a hint') },
      })`,
    'p.yml': '- insert: [{ id: p, name: ./p.mjs, config: { first: swordfish, second: marmalade } }]',
    '../home/.dsh/settings.yaml': 'notes: { password: swordfish, hint: swordfish or marmalade }',
  }
  const { callApi, tryCallApi } = await startApi([], files, ['--patch', 'p.yml'])
  await callApi('providers/setKey', { provider: 'openai', key: 'marmalade' })
  const [settings, rows] = [await callApi('settings/list'), await callApi('plugins/list')]
  const rejection = await tryCallApi('settings/mutate', {
    ns: 'notes',
    changes: [{ op: 'set', path: ['hint'], value: '' }],
  })
  expect(settings.find(({ ns }) => ns === 'notes').value.hint).toBe('•••••••• or ••••••••')
  expect(rows.find(({ id }) => id === 'p').config).toEqual({ first: '••••••••', second: '••••••••' })
  expect(rejection.error.message).toBe('•••••••• wants a hint')
})

test('fields that a schema marks as secret are redacted at any depth, in the tree, the settings and --explain', async () => {
  const files = {
    'p.mjs': `import S from '@deepseek-ai/schemastery'
      const secret = S.string().role('secret')
      const login = S.union([S.object({ kind: S.const('none') }), S.object({ kind: S.const('far'), word: secret })])
      export const inject = ['settings']
      export const Config = S.intersect([
        S.object({ plain: secret, login, pair: S.tuple([secret]), trimmed: S.transform(secret, (text) => text) }),
        S.union([S.object({ extra: secret })]),
      ])
      export const apply = (ctx, base) => void ctx.settings.register('notes', Config, { base })`,
    'p.yml': `- insert:
      - { id: p, name: ./p.mjs, config: { plain: hush, login: { kind: far, word: hush }, pair: [hush], trimmed: hush, extra: hush } }`,
  }
  const { callApi, testEnvironment } = await startApi([], files, ['--patch', 'p.yml'])
  const { stdout } = await testEnvironment.headless('--patch', 'p.yml', '--explain', 'p')
  for (const text of [
    JSON.stringify(await callApi('settings/list')),
    JSON.stringify(await callApi('plugins/list')),
    stdout,
  ]) {
    expect(text).toMatch(/kind"?: ?"?far/)
    expect(text).not.toContain('hush')
  }
})

test('a config with an unreadable schema is fully redacted, and the tree is still listed', async () => {
  const files = {
    'p.mjs': `import * as z from 'zod'
      export const Config = z.object({ word: z.string().default(() => { throw new Error('set it') }) })
      export const apply = () => {}`,
    'p.yml': '- insert: [{ id: p, name: ./p.mjs, config: { word: hush } }]',
  }
  const { callApi } = await startApi([], files, ['--patch', 'p.yml'])
  expect((await callApi('plugins/list')).find(({ id }) => id === 'p').config).toEqual({ word: '••••••••' })
})
