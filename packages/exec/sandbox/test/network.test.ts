import { createServer } from 'node:http'
import { connect } from 'node:net'
import { listenOnLoopback } from '@dsh/testkit'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { NetworkActivity } from '../src/index.ts'
import { resolveHostname } from '../src/network/addresses.ts'
import { getHostPatternError } from '../src/network/endpoint.ts'
import { BACKENDS, startSandboxFixture } from './fixture.ts'

// No test performs a DNS lookup, and every connection goes to a server that the test started.
vi.mock('../src/network/addresses.ts', async (importOriginal) => ({
  ...(await importOriginal()),
  resolveHostname: vi.fn(),
}))

const CURL = 'curl -sS'
const createServerCommand = (port) => `node -e 'http.createServer((_, r) => r.end("served")).listen(${port})'`
const createPollCommand = (port) => `until ${CURL} localhost:${port} 2>/dev/null; do sleep 0.05; done`

async function startServer(server = createServer((_, response) => response.end('from host'))) {
  const { url, close } = await listenOnLoopback(server)
  onTestFinished(close)
  return Number(new URL(url).port)
}

/** With `usesProxy`, the user's proxy is a loopback server that answers for every host. */
async function startFixture({ backend = BACKENDS.at(-1), usesProxy = false, addresses = [], files } = {}) {
  const fixture = await startSandboxFixture({ backend, files })
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'])
    for (const variant of [name, name.toLowerCase()]) vi.stubEnv(variant, undefined)
  resolveHostname.mockReset().mockImplementation(async () => {
    if (addresses.length) return addresses
    throw Object.assign(new Error('not found'), { code: 'ENOTFOUND' })
  })
  if (usesProxy) {
    const proxy = createServer(({ headers }, response) => response.end(`proxied ${headers.host};`))
    const port = await startServer(proxy)
    proxy.on('connect', (_, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n')
      socket.pipe(connect(port, '127.0.0.1')).pipe(socket)
    })
    vi.stubEnv('ALL_PROXY', `http://127.0.0.1:${port}`)
  }
  return fixture
}

describe.each(BACKENDS)('with %s', (backend) => {
  test('HTTP, CONNECT, SOCKS and fetch share one approval, and use the proxy of the user', async () => {
    const { runBash, approvalOutcomes, approvalReasons } = await startFixture({ backend, usesProxy: true })
    approvalOutcomes.push('allowed-once')
    const clients = [CURL, `${CURL} -p`, `${CURL} -x socks5h\${ALL_PROXY#http}`]
    const fetchCommand = `node -e 'fetch("http://a.test").then((r) => r.text()).then((t) => process.stdout.write(t))'`
    const command = `${clients.map((client) => `${client} http://a.test &`).join(' ')} ${fetchCommand}; wait`
    expect(await runBash(command)).toBe('proxied a.test;'.repeat(4))
    expect(approvalReasons).toEqual(['Allow connections to a.test?'])
    expect(await runBash(`${CURL} http://a.test`)).toContain('--allow-host a.test')
  })

  test('a server remains reachable after each grant and narrowing', async () => {
    const { ctx, root, agent, runBash } = await startFixture({ backend })
    const probe = await listenOnLoopback(createServer())
    const { port } = new URL(probe.url)
    await probe.close()
    expect(await runBash(`${createServerCommand(port)} >/dev/null 2>&1 & ${createPollCommand(port)}`)).toBe('served')
    for (const change of [{ network: true }, { network: false }, { folders: [`${root}/home`] }]) {
      ctx.sandboxPolicy.set(agent.session, change)
      expect(await runBash(`${CURL} localhost:${port}`)).toBe('served')
    }
  })

  test('a granted host port works without the proxy until it is revoked', async () => {
    const { ctx, agent, runBash } = await startFixture({ backend })
    const port = await startServer()
    await ctx.permissionRules.allow(agent.session, [`WebFetch(domain:localhost:${port})`], 'session')
    expect(await runBash(`${CURL} --noproxy '*' 127.0.0.1:${port}`)).toBe('from host')
    await ctx.permissionRules.revoke(agent.session, (await ctx.permissionRules.list(agent.session))[0])
    expect(await runBash(`${CURL} 127.0.0.1:${port}`)).toContain('exit code: 7')
  })
})

describe.skipIf(!BACKENDS.length)('the proxy', () => {
  test('one approval for the session covers all hosts of a registry', async () => {
    const { runBash, approvalOutcomes, approvalReasons } = await startFixture({ usesProxy: true })
    approvalOutcomes.push('allowed-session')
    await runBash(`${CURL} http://pypi.org`)
    expect(await runBash(`${CURL} http://files.pythonhosted.org`)).toBe('proxied files.pythonhosted.org;')
    expect(approvalReasons).toEqual([expect.stringContaining('Allow PyPI')])
  })

  test('a rejection needs no DNS lookup, and is reported although the command succeeds', async () => {
    const { runBash, approvalOutcomes, approvalReasons } = await startFixture()
    approvalOutcomes.push('rejected')
    expect(await runBash('curl -s https://a.test; curl -s https://a.test; true')).toBe(
      '[Network access to a.test:443 was denied: the user rejected it. Do not try to get it another way.]',
    )
    expect([approvalReasons.length, resolveHostname.mock.calls]).toEqual([1, []])
  })

  test('the proxy starts without perl', async () => {
    const { ctx, runBash } = await startFixture()
    const resolveExecutable = ctx.subprocess.resolveExecutable.bind(ctx.subprocess)
    const spy = vi
      .spyOn(Object.getPrototypeOf(ctx.subprocess), 'resolveExecutable')
      .mockImplementation((program, env) => resolveExecutable(program === 'perl' ? 'missing-perl' : program, env))
    onTestFinished(() => spy.mockRestore())
    expect(await runBash('curl -s https://a.test')).toContain('--allow-host a.test')
  })

  test('a deny rule overrides a granted host, without an approval request', async () => {
    const files = { 'work/.claude/settings.json': '{"permissions":{"deny":["WebFetch(domain:a.test)"]}}' }
    const { ctx, agent, runBash, approvalReasons } = await startFixture({ files })
    ctx.sandboxPolicy.set(agent.session, { hosts: ['*.test'] })
    expect(await runBash('curl -s https://A.test./')).toContain('the deny rule WebFetch(domain:a.test)')
    expect(approvalReasons).toEqual([])
  })

  test("a job's denied connection is not attributed to a later command", async () => {
    const { ctx, root, agent, runBash } = await startFixture()
    const command = 'until [ -e start ]; do sleep 0.05; done; curl -s https://a.test; touch end'
    const network = new NetworkActivity({ agent, name: 'bash', callId: 'job' }, command, true)
    const sandboxPolicy = ctx.sandboxPolicy.of(agent.session)
    ctx.shell.start(ctx.shell.resolve({ command, workdir: `${root}/work`, sandboxPolicy, network }))
    await runBash('true')
    expect(await runBash('touch start; until [ -e end ]; do sleep 0.05; done')).toBe('(no output)')
    expect(network.readNotices()).toContain('a.test:443 was denied')
  })

  test('an allowed host that is unreachable is reported', async () => {
    const { ctx, agent, runBash } = await startFixture()
    ctx.sandboxPolicy.set(agent.session, { hosts: ['*.test'] })
    expect(await runBash('curl -s https://a.test; true')).toContain('a.test:443 is unreachable (ENOTFOUND)')
  })

  test('an allowed name that resolves to loopback needs a grant of that port', async () => {
    const { ctx, agent, runBash } = await startFixture({ addresses: ['127.0.0.1'] })
    const port = await startServer()
    await ctx.permissionRules.allow(agent.session, ['WebFetch(domain:*)', 'WebFetch(domain:localhost)'], 'session')
    expect(await runBash(`${CURL} a.test:${port}`)).toContain(`--allow-host localhost:${port}`)
    ctx.sandboxPolicy.set(agent.session, { hosts: [`localhost:${port}`] })
    expect(await runBash(`${CURL} a.test:${port}`)).toBe('from host')
  })

  test('a refused host port is requested when the command runs again', async () => {
    const { runBash, approvalOutcomes } = await startFixture()
    const command = `${CURL} localhost:${await startServer()}`
    expect(await runBash(command)).toContain('run the same command again')
    approvalOutcomes.push('allowed-once')
    expect(await runBash(command)).toBe('from host')
  })

  test('the timeout of a command excludes a pending approval', async () => {
    const { runBash, approvalOutcomes, approvalReasons } = await startFixture({ usesProxy: true })
    const approval = Promise.withResolvers()
    approvalOutcomes.push(approval.promise)
    const result = runBash(`${CURL} http://a.test`, { timeoutMs: 3000 })
    await expect.poll(() => approvalReasons).toHaveLength(1)
    setTimeout(() => approval.resolve('allowed-once'), 3100)
    expect(await result).toBe('proxied a.test;')
  })

  test("a job's port is forwarded to another number if the host uses it, until the job ends", async () => {
    const { ctx, agent } = await startFixture()
    const port = await startServer()
    const network = new NetworkActivity({ agent, name: 'bash', callId: 'c' }, createServerCommand(port), true)
    const forwarded = Promise.withResolvers()
    network.onPortsChange = forwarded.resolve
    const sandboxPolicy = ctx.sandboxPolicy.of(agent.session)
    const job = ctx.shell.start(ctx.shell.resolve({ command: network.command, workdir: '/', sandboxPolicy, network }))
    const [{ url }] = await forwarded.promise
    const fetchText = async () => (await fetch(url)).text()
    expect(await fetchText()).toBe('served')
    job.kill()
    await expect.poll(() => fetchText().catch(() => 'closed')).toBe('closed')
  })
})

test.each(['https://a.test', 'a.test/path', '*', '', 'localhost', 'a.test:99999'])(
  '%j is not a host grant',
  (pattern) => {
    expect(getHostPatternError(pattern)).toBeDefined()
  },
)
