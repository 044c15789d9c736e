import { expect, test } from 'vitest'
import { startApi } from './fixture.ts'

const MODEL = { provider: 'deepseek-official', model: 'picked' }
const QUICK_UNLOAD = '- { id: api-views, config: { idleMs: 100 } }\n'

/** Slash commands that simulate the actions of other plugins. */
const PLUGIN = `
import { existsSync, writeFileSync } from 'node:fs'
export const inject = ['agents', 'approval', 'commands', 'sandboxPolicy']
export function apply(ctx) {
  const add = (name, run) =>
    ctx.commands.register({ name, description: name, handler: async (call) => ({ kind: 'success', text: String(await run(call)) }) })
  ctx.on('agent/disposed', () => writeFileSync('unloaded', ''), { global: true })
  add('lock', ({ agent }) => ctx.sandboxPolicy.set(agent.session, { mode: 'read-only' }))
  add('end', ({ agent }) => void setTimeout(() => agent.ctx.fiber.dispose()))
  add('wait', async ({ signal }) => {
    while (!existsSync('go') && !signal.aborted) await new Promise((resolve) => setTimeout(resolve, 10))
    signal.throwIfAborted()
    return 'waited'
  })
  add('child', async ({ agent }) => {
    const child = await ctx.agents.create({ meta: { origin: 'subagent', parentSession: agent.id } })
    child.agent.session.append('tool/call', { turn: 1, step: 1, callId: 'c1', name: 'bash', arguments: '{"command":"ls"}' })
    return ctx.approval.request({ agent: child.agent, toolName: 'bash', callId: 'c1', reason: 'Why.' })
  })
}`

async function startWithPlugin(patch = '') {
  const files = { 'plugin.mjs': PLUGIN, 'p.yml': `${patch}- insert: [{ id: mine, name: ./plugin.mjs }]` }
  const fixture = await startApi([], files, ['--patch', 'p.yml'])
  const { testEnvironment, callApi, waitForStatus } = fixture
  const waitForUnload = () => expect.poll(() => testEnvironment.read('unloaded')).toBe('')
  async function probeSandboxMode(id) {
    await callApi('chat/send', { id, prompt: { text: 'again' } })
    await waitForStatus(id, 'idle')
    return testEnvironment.model.requests
      .at(-1)
      .raw.match(/Sandbox: [\w-]+/g)
      .at(-1)
  }
  const getLastItem = async (id) => (await callApi('chat/open', { id })).items.at(-1)
  return { ...fixture, waitForUnload, probeSandboxMode, getLastItem }
}

test('after a restart, a session has the default permissions, limited to those last selected', async () => {
  const { web, callApi, waitForStatus, startSession, probeSandboxMode } = await startWithPlugin()
  const [strict, permissive] = [await startSession(), await startSession()]
  await callApi('chat/choose', { id: strict, choices: { ...MODEL, mode: 'read-only', network: false } })
  await callApi('chat/choose', { id: permissive, choices: { ...MODEL, mode: 'danger-full-access', network: true } })
  await Promise.all([waitForStatus(strict, 'idle'), waitForStatus(permissive, 'idle')])
  await web.restart()
  expect((await waitForStatus(strict, 'idle')).state.choices.mode).toBe('read-only')
  expect((await waitForStatus(permissive, 'idle')).state.choices).toMatchObject({
    mode: 'workspace-write',
    network: false,
  })
  expect([await probeSandboxMode(strict), await probeSandboxMode(permissive)]).toEqual([
    'Sandbox: read-only',
    'Sandbox: workspace-write',
  ])
})

test('an unload does not restore permissions that were revoked after their selection', async () => {
  const { testEnvironment, callApi, waitForUnload, probeSandboxMode } = await startWithPlugin(QUICK_UNLOAD)
  const choices = { ...MODEL, mode: 'danger-full-access', network: false }
  const id = await callApi('sessions/create', { cwd: testEnvironment.cwd, choices })
  await Promise.all([
    callApi('chat/send', { id, prompt: { text: 'task' } }),
    callApi('chat/runCommand', { id, line: '/lock' }),
  ])
  await waitForUnload()
  expect(await probeSandboxMode(id)).toBe('Sandbox: read-only')
})

test('a session whose agent was disposed externally accepts the next message', async () => {
  const { testEnvironment, callApi, waitForStatus, startSession, waitForUnload, probeSandboxMode } =
    await startWithPlugin()
  const id = await startSession()
  await waitForStatus(id, 'idle')
  await callApi('chat/runCommand', { id, line: '/end' })
  await waitForUnload()
  await probeSandboxMode(id)
  expect(testEnvironment.model.requests).toHaveLength(2)
})

test('a command survives a client disconnect, and is aborted by chat/stop', async () => {
  const { testEnvironment, web, callApi, waitForStatus, startSession, getLastItem } = await startWithPlugin()
  const id = await startSession()
  await waitForStatus(id, 'idle')
  const stopped = callApi('chat/runCommand', { id, line: '/wait' })
  await expect.poll(() => getLastItem(id)).toMatchObject({ commandName: 'wait' })
  await callApi('chat/stop', { id })
  await stopped
  expect((await getLastItem(id)).code).toBe('command-failed')

  const page = new AbortController()
  const headers = { authorization: `Bearer ${web.token}` }
  const body = JSON.stringify({ args: { id, line: '/wait' } })
  const abandonedRequest = fetch(`${web.url}/api/chat/runCommand`, {
    method: 'POST',
    headers,
    body,
    signal: page.signal,
  })
  await expect.poll(() => getLastItem(id)).toMatchObject({ code: 'command', text: '' })
  page.abort()
  await expect(abandonedRequest).rejects.toThrow('abort')
  await getLastItem(id)
  testEnvironment.write({ go: '' })
  await expect.poll(() => getLastItem(id)).toMatchObject({ code: 'command', text: 'waited' })
})

test("a subagent's approval is pending in its parent session", async () => {
  const { callApi, waitForStatus, startSession, getLastItem } = await startWithPlugin()
  const id = await startSession()
  await waitForStatus(id, 'idle')
  const command = callApi('chat/runCommand', { id, line: '/child' })
  const [pending] = (await waitForStatus(id, 'waiting')).state.pending
  expect([pending.callId, pending.reason, pending.subagentArgs]).toEqual([undefined, 'Why.', '{"command":"ls"}'])
  await callApi('chat/answer', { pendingId: pending.id, answer: { kind: 'approval', outcome: 'allowed-once' } })
  await command
  expect((await getLastItem(id)).text).toBe('allowed-once')
})

test('the settings commands update the session settings, and reject unlisted values', async () => {
  const { callApi, startSession, probeSandboxMode, getLastItem, testEnvironment } = await startWithPlugin()
  const id = await startSession()
  await callApi('chat/choose', { id, choices: { ...MODEL, mode: 'workspace-write', network: false } })
  for (const line of ['/model deepseek-flash', '/effort off', '/permission read-only', '/permission root'])
    await callApi('chat/runCommand', { id, line })
  expect(await getLastItem(id)).toMatchObject({ code: 'command-failed', text: expect.stringContaining('not one of') })
  const { state } = await callApi('chat/open', { id })
  expect(state.choices).toMatchObject({ model: 'deepseek-flash', effort: 'off', mode: 'read-only' })
  expect(await probeSandboxMode(id)).toBe('Sandbox: read-only')
  expect(testEnvironment.model.requests.at(-1).model).toBe('deepseek-flash')
})
