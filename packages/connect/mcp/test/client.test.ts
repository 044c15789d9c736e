import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import * as approval from '@dsh/interaction/approval'
import Commands from '@dsh/interaction/commands'
import { getText } from '@dsh/llm'
import * as policy from '@dsh/sandbox/policy'
import Subprocess from '@dsh/subprocess/local'
import { ask, listenOnLoopback, resultsOf, startHarness, createTempDirectory, waitUntil } from '@dsh/testkit'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { expect, onTestFinished, test } from 'vitest'
import * as planMode from '../../../feature/planning/src/plan-mode.ts'
import * as client from '../src/client.ts'
import { parseEntries } from '../src/entry.ts'
import { Secrets } from '../src/secrets.ts'
import { createEverythingConfig, EVERYTHING, createFixtureConfig, FIXTURE, isAlive } from './servers.ts'

async function createMcpFixture(servers, script?) {
  // Not under /tmp, which an agent can write to.
  const cwd = createTempDirectory({}, '/var/tmp')
  const harness = await startHarness(script)
  const { ctx, model } = harness
  for (const plugin of [policy, approval, Commands, Subprocess]) await ctx.plugin(plugin)
  const file = join(cwd, 'mcp.json')
  const fiber = await ctx.plugin(client, { file })
  await ctx.mcp.add(servers, { cwd })
  const agent = await harness.createAgent({ meta: { cwd: createTempDirectory({}) } })
  const { signal } = new AbortController()
  const callTool = async (name, args = {}, caller = agent) =>
    getText((await ctx.tools.execute({ callId: 'c', name, arguments: args, signal, agent: caller })).content)
  const getToolNames = (index = -1) => model.requests.at(index)!.tools?.map(({ name }) => name) ?? []
  return { ...harness, cwd, file, fiber, agent, callTool, getToolNames }
}

const parsePid = (text: string) => Number(/in (\d+)/.exec(text)![1])

test('a call requires approval, and read-only mode requires a separate approval', async () => {
  const { ctx, agent, callTool, cwd } = await createMcpFixture({
    a: createFixtureConfig(),
    b: createFixtureConfig('plain', { allow: true }),
  })
  await ask(agent)
  expect(await callTool('mcp__a__look')).toContain('set "allow": true')
  ctx.sandboxPolicy.set(agent.session, { mode: 'read-only' })
  expect(await callTool('mcp__b__look')).toContain('look in')
  expect(await callTool('mcp__b__change')).toContain('--permission workspace-write')
  expect(existsSync(join(cwd, 'changed'))).toBe(false)

  const answers = ['rejected', 'allowed-session', 'rejected']
  ctx.on('approval/request', async () => answers.shift())
  ctx.sandboxPolicy.set(agent.session, { mode: 'workspace-write' })
  expect(await callTool('mcp__a__change')).toContain('the user rejected')
  expect([await callTool('mcp__a__change'), await callTool('mcp__a__change')]).toEqual(['changed', 'changed'])
  ctx.sandboxPolicy.set(agent.session, { mode: 'read-only' })
  expect(await callTool('mcp__a__change')).toContain('the user rejected')
  ctx.sandboxPolicy.set(agent.session, { mode: 'danger-full-access' })
  expect(await callTool('mcp__a__change')).toBe('changed')
})

test('a session-wide approval covers its subagents and no other session', async () => {
  const { ctx, agent, callTool, createAgent } = await createMcpFixture({ a: createFixtureConfig() })
  await ask(agent)
  const answers = ['allowed-session']
  ctx.on('approval/request', async () => answers.shift() ?? 'rejected')
  const child = await createAgent({ meta: { origin: 'subagent', parentSession: agent.id } })
  expect([await callTool('mcp__a__change', {}, child), await callTool('mcp__a__change')]).toEqual([
    'changed',
    'changed',
  ])
  expect(await callTool('mcp__a__change', {}, await createAgent())).toContain('the user rejected')
})

test('each call requests approval once in plan mode', async () => {
  const { ctx, agent, callTool } = await createMcpFixture({ a: createFixtureConfig() })
  await ctx.plugin(planMode)
  await ask(agent)
  const answers = ['allowed-once', 'rejected', 'rejected']
  ctx.on('approval/request', async () => answers.shift())
  ctx.planMode.set(agent, true)
  expect(await callTool('mcp__a__change')).toBe('changed')
  expect(await callTool('mcp__a__change')).toContain('the user rejected')
  ctx.planMode.set(agent, false)
  expect(await callTool('mcp__a__change')).toContain('the user rejected')
})

test('restarting a server with agent-writable files requires approval', async () => {
  const { ctx, agent, callTool, cwd, createAgent } = await createMcpFixture({
    s: createFixtureConfig('plain', { allow: true }),
  })
  await ask(await createAgent({ meta: { cwd } }))
  await callTool('mcp__s__die')
  expect(await callTool('mcp__s__look', {}, agent)).toContain(`an agent may have changed ${cwd}`)
  expect(ctx.mcp.status().servers[0]!.state).toBe('failed')
  ctx.on('approval/request', async () => 'allowed-once')
  expect(await callTool('mcp__s__look')).toContain('look in')
})

test('does not reload an agent-writable config file', async () => {
  const { ctx, cwd, file, createAgent } = await createMcpFixture({})
  const agent = await createAgent({ meta: { cwd } })
  await ask(agent)
  writeFileSync(file, JSON.stringify({ mcpServers: { s: createFixtureConfig() } }))
  await ask(agent)
  await ctx.mcp.refresh()
  expect(ctx.mcp.status()).toEqual({ servers: [], problem: expect.stringContaining('restart dsh') })
})

test('a subagent has the tools from the start of its parent’s turn', async () => {
  const mcpFixture = await createMcpFixture({ slow: createFixtureConfig('slow', { waitMs: 0 }) }, async (_, step) => {
    if (step) return undefined
    writeFileSync(join(mcpFixture.cwd, 'go'), '')
    await mcpFixture.ctx.mcp.settled()
    await ask(await mcpFixture.createAgent({ meta: { origin: 'subagent', parentSession: mcpFixture.agent.id } }))
    return undefined
  })
  await ask(mcpFixture.agent)
  await ask(mcpFixture.agent)
  expect([0, 1, 2].map((index) => mcpFixture.getToolNames(index).length)).toEqual([0, 0, 7])
})

test('redacts secrets, including in schemas, but not ordinary settings', async () => {
  const { agent, model } = await createMcpFixture({
    s: createFixtureConfig('keyed', { env: { SERVICE_TOKEN: 'never-shown' } }),
  })
  await ask(agent)
  expect(model.requests[0]!.tools![0]!.parameters.properties).toEqual({
    key: { default: expect.stringMatching(/^\[redacted:\w{8}\]$/) },
  })

  const url = 'https://site.test/mcp?features=database&token=sesame&id=Zx81kq'
  const headers = { 'X-Toolsets': 'issues', Version: '2022-06-28', 'X-Api-Key': 'swordfish', 'X-Own': 'p4ssw0rd' }
  const secrets = new Secrets(() => undefined)
  await secrets.resolveAddress(parseEntries({ s: { url, headers } }, '')[0]!.settings!, '')
  expect(secrets.redact('database issues 2022-06-28')).toBe('database issues 2022-06-28')
  expect(secrets.stringify({ a: ['plain', 1] })).toBe('{"a":["plain",1]}')
  expect(secrets.stringify({ a: ['plain', { b: 'open sesame' }] }).replace(/\[redacted:\w{8}\]/, '*')).toBe(
    '{"a":["plain",{"b":"open *"}]}',
  )
  expect(secrets.redact('sesame Zx81kq swordfish p4ssw0rd').replaceAll(/\[redacted:\w{8}\]/g, '*')).toBe('* * * *')
})

test('adds a slow server’s tools at the next turn, even if another agent receives them earlier', async () => {
  const mcpFixture = await createMcpFixture(
    { slow: createFixtureConfig('slow', { waitMs: 0 }), dead: createFixtureConfig('broken') },
    async (_, step) => {
      if (step) return undefined
      writeFileSync(join(mcpFixture.cwd, 'go'), '')
      await mcpFixture.ctx.mcp.settled()
      await ask(await mcpFixture.createAgent())
      return { calls: [{ name: 'mcp__slow__look' }] }
    },
  )
  await ask(mcpFixture.agent)
  await ask(mcpFixture.agent)
  expect([0, 1, 2, 3].map((index) => mcpFixture.getToolNames(index).length)).toEqual([0, 7, 0, 7])
  expect(mcpFixture.ctx.mcp.status().servers[0]!.problem).toMatch(/^it exited with code 3: cannot sign in/)
})

test('applies a changed tool list at the next turn', async () => {
  const { ctx, agent, getToolNames } = await createMcpFixture({ s: createFixtureConfig('plain', { allow: true }) }, [
    { calls: [{ name: 'mcp__s__grow' }] },
  ])
  await ask(agent)
  expect(getToolNames()).not.toContain('mcp__s__grown')
  await waitUntil(() => ctx.mcp.status().servers[0]!.tools.length === 8)
  await ask(agent)
  expect(getToolNames()).toContain('mcp__s__grown')
})

test('a crash, timeout or oversized message fails only the current call', async () => {
  const servers = {
    s: createFixtureConfig('plain', { allow: true }),
    t: createFixtureConfig('plain', { allow: true, timeoutMs: 50 }),
  }
  const { agent, callTool } = await createMcpFixture(servers)
  await ask(agent)
  expect(await callTool('mcp__s__die')).toContain('exited with code 7')
  expect(await callTool('mcp__s__flood', { bytes: 17 * 2 ** 20 })).toContain('over 16 MiB')
  expect(await callTool('mcp__s__look')).toContain('look in')
  expect(await callTool('mcp__t__hang')).toContain('the request timed out')
})

test('exposes a large server through search and lists a small server’s tools directly', async () => {
  const calls = [
    { name: 'mcp_search', args: { query: 'create invoices' } },
    { name: 'mcp_call', args: { name: 'mcp__big__create_invoice' } },
    { name: 'mcp_call', args: { name: 'mcp__big__thing_1' } },
  ]
  const servers = { big: createFixtureConfig('many', { allow: ['create_invoice'] }), odd: createFixtureConfig('odd') }
  const { ctx, agent, getToolNames } = await createMcpFixture(servers, [{ calls }])
  await ask(agent)
  expect(getToolNames()).toEqual([
    expect.stringMatching(/^mcp__odd__files_read_all_\w{12}$/),
    'mcp__odd__list',
    'mcp_call',
    'mcp_search',
  ])
  expect(resultsOf(agent.session)).toEqual([
    expect.stringMatching(/^mcp__big__create_invoice\n/),
    expect.stringContaining('create_invoice in'),
    expect.stringContaining('needs approval'),
  ])
  expect(ctx.mcp.status().servers[1]!.notes).toEqual([
    'The tool "scalar" is omitted: its parameters are not an object.',
  ])
})

test('an agent-scoped server is hidden from other agents and stops with its agent', async () => {
  const { ctx, agent: other, callTool, getToolNames } = await createMcpFixture({})
  const { agent, dispose } = await ctx.agents.create({})
  await ctx.mcp.add({ own: createFixtureConfig('plain', { allow: true }) }, { agent })
  await ask(agent)
  await ask(other)
  expect([getToolNames(0).length, getToolNames(1).length]).toEqual([7, 0])
  const pid = parsePid(await callTool('mcp__own__look', {}, agent))
  await dispose()
  expect(isAlive(pid)).toBe(false)
})

test('editing the config file or unloading the plugin terminates a server and its descendants', async () => {
  const { agent, callTool, file, fiber, getToolNames } = await createMcpFixture({})
  const startServer = async (label) => {
    const args = ['-c', '"$0" "$1"; :', process.execPath, FIXTURE, label]
    writeFileSync(
      file,
      JSON.stringify({ mcpServers: { s: createFixtureConfig('', { command: 'sh', args, allow: true }) } }),
    )
    await ask(agent)
    return parsePid(await callTool('mcp__s__look'))
  }
  const first = await startServer('one')
  expect(await startServer('one')).toBe(first)
  const second = await startServer('two')
  await waitUntil(() => !isAlive(first))
  await fiber.dispose()
  await waitUntil(() => !isAlive(second))
  await ask(agent)
  expect(getToolNames()).toEqual([])
})

test('registers prompts as commands', async () => {
  const { ctx, agent, model } = await createMcpFixture({ demo: createEverythingConfig() })
  await ctx.mcp.settled()
  const runCommand = async (line) => {
    const { kind, text } = (await ctx.commands.execute(agent, line))!
    await agent.whenIdle()
    return kind === 'error' ? text : (text ?? getText(model.requests.at(-1)!.messages.at(-1)!.content))
  }
  expect(await runCommand('/demo-args-prompt')).toBe('Usage: /demo-args-prompt <city> [state]')
  expect(await runCommand('/demo-args-prompt "Santa Fe" New Mexico')).toContain('Santa Fe, New Mexico')
  expect(await runCommand('/demo-args-prompt state=Utah Park City')).toContain('Park City, Utah')
  expect(await runCommand('/mcp restart demo')).toMatch(/^demo: ready/)
})

test('a prompt command does not restart a server with agent-writable files', async () => {
  const args = ['-c', 'echo $$ > pid; exec "$0" "$1"', process.execPath, EVERYTHING]
  const { ctx, cwd, createAgent } = await createMcpFixture({ demo: createEverythingConfig({ command: 'sh', args }) })
  const agent = await createAgent({ meta: { cwd } })
  await ask(agent)
  process.kill(Number(readFileSync(join(cwd, 'pid'), 'utf8')))
  await waitUntil(() => ctx.mcp.status().servers[0]!.state === 'failed')
  expect((await ctx.commands.execute(agent, '/demo-args-prompt Oslo'))!.text).toContain('/mcp restart demo')
})

test('the HTTP transport sends headers and renews an expired session', async () => {
  const { createServer: createEverything } = await import(join(EVERYTHING, '../server/index.js'))
  const sessions = new Map()
  const http = createServer(async (request, response) => {
    const { authorization, 'mcp-session-id': id } = request.headers
    if (authorization !== 'Bearer right-key') return response.writeHead(500).end(`no such key: ${authorization}`)
    if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end()
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (sessionId) => void sessions.set(sessionId, transport),
      onsessionclosed: (sessionId) => void sessions.delete(sessionId),
    })
    await createEverything().server.connect(transport)
    await transport.handleRequest(request, response)
  })
  const listener = await listenOnLoopback(http)
  onTestFinished(() => listener.close())
  const createServerConfig = (key) => ({
    url: `${listener.url}/mcp`,
    headers: { Authorization: `Bearer ${key}` },
    allow: true,
    waitMs: 30_000,
  })
  const { ctx, agent, callTool, fiber } = await createMcpFixture({
    good: createServerConfig('right-key'),
    wrong: createServerConfig('wrong-key'),
  })
  await ask(agent)
  expect(await callTool('mcp__good__echo', { message: 'one' })).toBe('Echo: one')
  sessions.clear()
  expect(await callTool('mcp__good__echo', { message: 'two' })).toBe('Echo: two')
  expect(ctx.mcp.status().servers[1]!.problem).toMatch(/500.*no such key: Bearer \[redacted:\w{8}\]/)
  await fiber.dispose()
  expect(sessions.size).toBe(0)
})
