import { expect, test } from 'vitest'
import { startApi } from './fixture.ts'

const createBashCall = (command, extraArgs) => ({ name: 'bash', args: { command, ...extraArgs } })

test('two approvals are pending concurrently, and each answer resolves the matching request', async () => {
  const { testEnvironment, callApi, tryCallApi, waitForStatus, startSession } = await startApi(({ messages }) =>
    messages.at(-1).role === 'tool'
      ? undefined
      : { calls: [createBashCall(`touch ~/${messages.at(-1).content}`, { writable_dir: '~' })] },
  )
  const ids = [await startSession('yes'), await startSession('no')]
  const [[first], [second]] = (await Promise.all(ids.map((id) => waitForStatus(id, 'waiting')))).map(
    ({ state }) => state.pending,
  )
  await callApi('chat/answer', { pendingId: second.id, answer: { kind: 'approval', outcome: 'rejected' } })
  const yes = { pendingId: first.id, answer: { kind: 'approval', outcome: 'allowed-once' } }
  await callApi('chat/answer', yes)
  expect((await tryCallApi('chat/answer', yes)).error.code).toBe('NOT_PENDING')
  const results = (await Promise.all(ids.map((id) => waitForStatus(id, 'idle')))).map(
    ({ items }) => items.find(({ kind }) => kind === 'tool').status,
  )
  expect([results, testEnvironment.read('../home/yes')]).toEqual([['done', 'error'], ''])
})

test('a session killed during a command reopens with its queue, and resumes', async () => {
  const { testEnvironment, web, callApi, waitForStatus, startSession } = await startApi([
    { calls: [createBashCall('echo so far; sleep 60')] },
  ])
  const id = await startSession()
  await expect
    .poll(async () => (await callApi('chat/open', { id })).items.at(-1))
    .toMatchObject({ status: 'running', output: 'so far\n' })
  await callApi('chat/send', { id, prompt: { text: 'queued' } })
  await web.stop('SIGKILL')
  await web.restart()
  const { items, state } = await callApi('chat/open', { id })
  expect([items.at(-1).code, state.queue.map(({ text }) => text)]).toEqual(['interrupted', ['queued']])
  await callApi('chat/resume', { id })
  expect((await waitForStatus(id, 'idle')).items.slice(0, items.length)).toMatchObject(
    items.map(({ kind, index }) => ({ kind, index })),
  )
  expect([testEnvironment.model.requests.at(-1).messages.at(-1).content, testEnvironment.model.rejections]).toEqual([
    'queued',
    [],
  ])
})

test('an idle session is unloaded, releases its lock, and keeps its settings', async () => {
  const { testEnvironment, callApi, waitForStatus, startSession } = await startApi(
    [],
    { 'p.yml': '- { id: api-views, config: { idleMs: 200 } }' },
    ['--patch', 'p.yml'],
  )
  const id = await startSession()
  const choices = { provider: 'deepseek-official', model: 'picked', mode: 'read-only', network: false }
  await waitForStatus(id, 'idle')
  await callApi('chat/choose', { id, choices })
  await expect.poll(async () => (await testEnvironment.headless('--resume', id, 'from the terminal')).code).toBe(0)
  await callApi('chat/send', { id, prompt: { text: 'again' } })
  const { items } = await waitForStatus(id, 'idle')
  expect(items.filter(({ kind }) => kind === 'user').map(({ text }) => text)).toEqual([
    'task',
    'from the terminal',
    'again',
  ])
  expect(testEnvironment.model.requests.at(-1)).toMatchObject({
    model: 'picked',
    raw: expect.stringContaining('Sandbox: read-only'),
  })
})

test('invalid calls return an error code', async () => {
  const { postBody, tryCallApi, startSession } = await startApi([])
  const id = await startSession()
  const upload = { name: 'a.bin', mediaType: '', base64: 'AAEC' }
  const outcomes = [
    await postBody('sessions/list', ' '.repeat(49 * 2 ** 20)),
    await postBody('sessions/list', '{'),
    await tryCallApi('sessions/nothing'),
    await tryCallApi('chat/open', { id: 1 }),
    await tryCallApi('sessions/list', { limit: -1 }),
    await tryCallApi('chat/open', { id: 'missing' }),
    await tryCallApi('sessions/create', { cwd: '/no/such/folder' }),
    await tryCallApi('chat/send', { id, prompt: { text: ' ' } }),
    await tryCallApi('chat/send', { id, prompt: { text: '', uploads: [upload] } }),
  ]
  expect(outcomes.map(({ error }) => error.code).join(' ')).toBe(
    'too-large invalid-request unknown-endpoint invalid-arguments invalid-arguments SESSION_NOT_FOUND NOT_A_FOLDER EMPTY_PROMPT NOT_TEXT',
  )
})

test("a plugin's route under a namespace does not shadow its remote methods", async () => {
  const files = {
    'p.yml': '- insert: [{ id: mine, name: ./mine.mjs, inject: [webServer] }]',
    'mine.mjs': `export const apply = (ctx) => ctx.webServer.register({
      kind: 'prefix', path: '/api/sessions', handler: (_, response) => response.end('{ "ok": true, "value": "mine" }') })`,
  }
  const { callApi } = await startApi([], files, ['--patch', 'p.yml'])
  expect([await callApi('sessions/list'), await callApi('sessions/other')]).toEqual([[], 'mine'])
})
