import { loadHomeEnvironment } from '@dsh/boot'
import { createTempDirectory } from '@dsh/testkit'
import { afterEach, expect, test } from 'vitest'

const loadEnvContent = async (content) => loadHomeEnvironment(createTempDirectory({ '.env': content }))
afterEach(() => Reflect.deleteProperty(process.env, 'DSH_SAMPLE'))

test.each([
  ['\uFEFFDSH_SAMPLE=a\r\n', 'a'],
  ['OTHER=b\rDSH_SAMPLE=a\r', 'a'],
  ['export DSH_SAMPLE = a # why', 'a'],
  ['DSH_SAMPLE="a#b"', 'a#b'],
  ['# DSH_SAMPLE is off\nOTHER=${HOME}\nsource more.env\nDSH_SAMPLE=', undefined],
])('%j is read', async (text, value) => {
  await loadEnvContent(text)
  expect(process.env.DSH_SAMPLE).toBe(value)
})

test.each([
  ['set DSH_SAMPLE=secret', 'Write DSH_SAMPLE=value'],
  ['$env:DSH_SAMPLE = "secret"', 'Write DSH_SAMPLE=value'],
  ['DSH_SAMPLE secret', 'Write DSH_SAMPLE=value'],
  ['DSH_SAMPLE: secret', 'Write DSH_SAMPLE=value'],
  ['dsh_sample=secret', 'uppercase'],
  ['MY_API_KEY=“secret”', 'curly'],
  ['MY_API_KEY="secret', 'unclosed'],
  ['MY_API_KEY=secret#1', 'truncated'],
  ['MY_BASE_URL=http://${secret}/v1', 'not expanded'],
])('%j is rejected with its line number and without its value', async (line, reason) => {
  const { message } = await loadEnvContent(`# Mine\n${line}\n`).catch((error) => error)
  expect(message).toMatch(new RegExp(`\\.env:2: .*${reason}`))
  expect(message).not.toContain('secret')
})

test('UTF-16 is rejected even without a byte order mark', () =>
  expect(loadEnvContent(Buffer.from('DSH_SAMPLE=a', 'utf16le'))).rejects.toThrow('save it as UTF-8'))
