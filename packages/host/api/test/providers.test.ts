import { expect, test } from 'vitest'
import { startApi } from './fixture.ts'

const SETTINGS = '../home/.dsh/settings.yaml'
const KEYS = '../home/.dsh/.credentials.yaml'
const WORK = 'providers:\n  work:\n    baseURL: http://127.0.0.1:1/v1\n    models:\n      - id: a\n      - id: b\n'

async function startWithProvider(env = {}) {
  // Disable the settings watcher, which would race with tests that need edits that dsh has not loaded.
  const files = { [SETTINGS]: WORK, 'unwatched.yml': '- { id: settings-watch, disabled: true }' }
  const fixture = await startApi([], files, ['--patch', 'unwatched.yml'], env)
  const getServer = async () =>
    (await fixture.callApi('providers/list')).providers.find(({ id }) => id === 'work').server
  const saveProvider = (server, overrides) =>
    fixture.tryCallApi('providers/save', { id: 'work', server, sendKey: false, ...overrides })
  return { ...fixture, getServer, saveProvider, server: await getServer() }
}

test('a save merges the external edits made since the form was opened', async () => {
  const { testEnvironment, server, saveProvider, getServer } = await startWithProvider()
  testEnvironment.write({ [SETTINGS]: `${WORK}      - id: c\n        contextWindow: 9000\n    name: Mine # by hand\n` })
  expect(await saveProvider({ ...server, protocol: 'anthropic', models: ['b', 'd'] })).toEqual({ ok: true })
  expect(await getServer()).toMatchObject({ name: 'Mine', protocol: 'anthropic', models: ['b', 'd', 'c'] })
  expect(testEnvironment.read(SETTINGS)).toMatch(/contextWindow: 9000.*# by hand/s)

  // The form is older than the last list.
  await saveProvider({ ...server, models: [...server.models, 'e'] }, { seen: server })
  expect(await getServer()).toMatchObject({ name: 'Mine', protocol: 'anthropic', models: ['b', 'e', 'd', 'c'] })
})

test('a save is rejected if it conflicts with an external edit or the file is invalid', async () => {
  const { testEnvironment, server, saveProvider, tryCallApi, callApi } = await startWithProvider()
  const setDefault = () => tryCallApi('providers/setDefault', { chosen: { provider: 'work', model: 'a' } })
  for (const [text, change, expected] of [
    [`${WORK}    name: Mine\n`, () => saveProvider({ ...server, name: 'Other' }), 'meanwhile'],
    [`${WORK}agent-default-model: { provider: work, model: b }\n`, setDefault, 'meanwhile'],
    [`${WORK}  [oops`, () => saveProvider({ ...server, name: 'Third' }), 'settings.yaml:'],
  ]) {
    testEnvironment.write({ [SETTINGS]: text })
    expect((await change()).error.message).toContain(expected)
    expect(testEnvironment.read(SETTINGS)).toBe(text)
  }
  expect((await callApi('providers/list')).chosen.model).toBe('b')
})

test('a key is not sent to a new address through apiKeyEnv or a colliding id', async () => {
  const { testEnvironment, server, saveProvider, callApi } = await startWithProvider({ TEAM_TOKEN: 'team-0123456789' })
  testEnvironment.write({ [SETTINGS]: `${WORK}    apiKeyEnv: TEAM_TOKEN\n` })
  expect((await saveProvider({ ...server, baseURL: 'http://127.0.0.1:1/other' })).error.code).toBe('KEY_WOULD_MOVE')
  await callApi('providers/save', { id: 'my-llm', server, sendKey: false })
  expect((await saveProvider(server, { id: 'my.llm' })).error.message).toContain('would share the key MY_LLM_API_KEY')
  expect((await saveProvider(server, { id: 'replay' })).error.message).toContain('A plugin provides')
})

test('removing a provider keeps a key that another provider uses', async () => {
  const { testEnvironment, callApi } = await startWithProvider()
  await callApi('providers/setKey', { provider: 'work', key: 'shared-0123456789' })
  testEnvironment.write({ [SETTINGS]: `${WORK}  twin: { baseURL: 'http://127.0.0.1:1', apiKeyEnv: WORK_API_KEY }\n` })
  await callApi('providers/remove', { id: 'work' })
  expect(testEnvironment.read(KEYS)).toContain('shared-0123456789')
})

test('concurrent tests of invalid keys keep the valid key stored', async () => {
  const { testEnvironment, callApi } = await startApi([])
  const model = await testEnvironment.play([{ text: 'OK' }], { apiKey: 'good-0123456789' })
  testEnvironment.write({ [SETTINGS]: `providers: { work: { baseURL: '${model.url}' } }\n` })
  await callApi('providers/list')
  const testKey = (key) => callApi('providers/test', { provider: 'work', model: 'a', key })
  expect(await testKey('good-0123456789')).toEqual({ ok: true })
  const results = await Promise.all(['bad-one', 'bad-two', 'bad-three'].map(testKey))
  expect(results.map(({ code }) => code)).toEqual(['AUTH', 'AUTH', 'AUTH'])
  expect(testEnvironment.read(KEYS)).toContain('good-0123456789')
})

test('an invalid id or address is rejected, and a key in apiKeyEnv is redacted', async () => {
  const { testEnvironment, server, saveProvider, callApi } = await startWithProvider()
  expect((await saveProvider(server, { id: '__proto__' })).error.message).toContain('An id starts')
  expect((await saveProvider({ ...server, baseURL: 'http://' })).error.message).toContain('name a server')
  testEnvironment.write({ [SETTINGS]: `${WORK}    apiKeyEnv: gsk_hush4Gh7Kq2Lm9Xw3Zp8Rt\n` })
  const responses = [
    await callApi('providers/list'),
    await callApi('settings/list'),
    await callApi('providers/test', { provider: 'work', model: 'a' }),
  ]
  expect(responses[2].code).toBe('MISSING_CREDENTIAL')
  expect(JSON.stringify(responses)).not.toContain('hush')
})
