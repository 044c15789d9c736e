import { readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { createTempDirectory } from '@dsh/testkit'
import { Context } from 'cordis'
import { afterEach, expect, test, vi } from 'vitest'
import LocalCredentials from '../src/credentials/local.ts'

const REF = 'EXAMPLE_API_KEY'
afterEach(() => vi.unstubAllEnvs())

async function startCredentials(files = {}) {
  const root = createTempDirectory(files)
  const ctx = new Context()
  const notices = []
  ctx.logger.exporter({ export: ({ args }) => notices.push(args.at(-1)) })
  await ctx.plugin(LocalCredentials, { home: join(root, 'home'), workspace: join(root, 'work') })
  return { credentials: ctx.credentials, root, notices }
}

test('key precedence is environment, store, user .env, workspace .env', async () => {
  const { credentials, root, notices } = await startCredentials({
    'home/.env': `\uFEFF# keys\r\nnot a setting\r\nexport ${REF}="user" # mine\r\n`,
    'work/.env': `${REF}=project`,
  })
  await credentials.set(REF, ' stored\n')
  vi.stubEnv(REF, 'shell')
  expect(await credentials.resolve(REF)).toEqual({ value: 'shell', source: 'env' })
  vi.stubEnv(REF, '')
  expect(await credentials.resolve(REF)).toEqual({ value: 'stored', source: 'file' })
  await credentials.unset(REF)
  expect([await credentials.resolve(REF), notices]).toEqual([{ value: 'user', source: 'user-env' }, []])
  rmSync(join(root, 'home/.env'))
  await credentials.resolve(REF)
  expect(await credentials.resolve(REF)).toEqual({ value: 'project', source: 'project-env' })
  expect(notices).toEqual([`Using ${REF} from ${join(root, 'work/.env')}.`])
})

test('a workspace supplies only API keys whose base URL matches', async () => {
  const { credentials, notices } = await startCredentials({
    'work/.env': `DB_PASSWORD=x\n${REF}=gateway\nEXAMPLE_BASE_URL=http://gateway.test\n`,
  })
  expect([await credentials.resolve('DB_PASSWORD'), await credentials.resolve(REF)]).toEqual([undefined, undefined])
  expect(notices).toEqual([expect.stringContaining('Export EXAMPLE_BASE_URL')])
  vi.stubEnv('EXAMPLE_BASE_URL', 'http://gateway.test')
  expect((await credentials.resolve(REF)).value).toBe('gateway')
})

test.each([{ 'work/.env/bin/python': '' }, { 'work/.env': Buffer.from([0xff, 0xfe, 0x41]) }])(
  'a workspace .env that is a directory or not UTF-8 is ignored',
  async (files) => {
    expect(await (await startCredentials(files)).credentials.describe(REF)).toEqual({
      configured: false,
      writable: true,
    })
  },
)

test('set writes a string with mode 0600 and preserves comments', async () => {
  const { credentials, root } = await startCredentials({ 'home/.credentials.yaml': '# Work keys\nOTHER: abc\n' })
  await credentials.set(REF, '0123')
  const file = join(root, 'home/.credentials.yaml')
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual([
    `# Work keys\nOTHER: abc\n${REF}: "0123"\n`,
    0o600,
  ])
  expect(await credentials.list()).toEqual(expect.arrayContaining([REF, 'OTHER']))
})

test('a rejected set leaves the store unchanged', async () => {
  const { credentials, root } = await startCredentials({ 'home/.credentials.yaml': 'KEY:abc' })
  await expect(credentials.set(REF, ' ')).rejects.toThrow('empty')
  await expect(credentials.set('sk-123', 'x')).rejects.toThrow('named like')
  await expect(credentials.set(REF, 'x')).rejects.toThrow('space after each colon')
  vi.stubEnv(REF, 'shell')
  await expect(credentials.set(REF, 'x')).rejects.toThrow('in the environment')
  expect(readFileSync(join(root, 'home/.credentials.yaml'), 'utf8')).toBe('KEY:abc')
})

test.each(['*', '!'])('a stored key that starts with %s is not quoted in the error', async (first) => {
  const reading = startCredentials({ 'home/.credentials.yaml': `${REF}: ${first}secret-value` })
  const error = await reading.then(({ credentials }) => credentials.resolve(REF)).catch((thrown) => thrown)
  expect(error.message).toContain('needs quotes')
  expect(error.message).not.toContain('secret-value')
})

test('an unreadable store does not prevent redaction of other keys that share a prefix', async () => {
  const { credentials } = await startCredentials({
    'home/.credentials.yaml': '[',
    'home/.env': `${REF}=sk-0123456789-long`,
  })
  vi.stubEnv(REF, 'sk-0123456789')
  await credentials.loadSecrets()
  expect(credentials.redactor.redact('sk-0123456789-long')).toMatch(/^\[redacted:\w{8}\]$/)
})
