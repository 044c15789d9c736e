import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { Machine, waitUntil } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { createEverythingConfig, createFixtureConfig, FIXTURE, createHomeFiles, isAlive } from './servers.ts'

const FILE = '../home/.dsh/mcp.json'
const SECRET = 'never-shown-0123'

test('a headless run uses tools, images and resources with a stable tool list', async () => {
  const testEnvironment = new Machine(
    createHomeFiles({
      demo: createEverythingConfig({ allow: true }),
      s: createFixtureConfig('plain', { allow: true }),
    }),
  )
  const calls = [
    { name: 'mcp__demo__get-sum', args: { a: 2, b: 3 } },
    { name: 'mcp__demo__get-tiny-image' },
    { name: 'mcp_resources', args: { server: 'demo' } },
    { name: 'mcp_resources', args: { server: 'demo', uri: 'demo://resource/dynamic/text/1' } },
    { name: 'mcp__demo__get-env' },
    { name: 'mcp__s__flood', args: { bytes: 1e6 } },
  ]
  const model = await testEnvironment.play([{ calls }])
  const { code, stderr } = await testEnvironment.headless('Go.')
  expect(code, stderr).toBe(0)
  const [sum, image, list, resource, env, flood] = testEnvironment.results as string[]
  expect(sum).toContain('is 5')
  expect(image).toContain('[Image 1]')
  expect(readdirSync(join(testEnvironment.dshHome, 'attachments'))).toHaveLength(1)
  expect(list).toContain('demo://resource/dynamic/text/{resourceId}')
  expect(resource).toContain('Resource 1')
  expect(env).not.toContain('DEEPSEEK_API_KEY')
  expect(flood!.length).toBeLessThan(65_000)
  expect(model.requests[1]!.tools).toEqual(model.requests[0]!.tools)
})

test('the minimal preset starts no server', async () => {
  const testEnvironment = new Machine(createHomeFiles({ s: { command: 'touch', args: ['started'] } }))
  const model = await testEnvironment.play()
  expect(await testEnvironment.headless('--preset', 'minimal', 'Go.')).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining('MCP'),
  })
  expect(model.requests[0]!.raw).not.toContain('mcp')
  expect(existsSync(join(testEnvironment.home, 'started'))).toBe(false)
})

test('the allow list also applies to code mode programs and subagents', async () => {
  const testEnvironment = new Machine(createHomeFiles({ 'my-s': createFixtureConfig('plain', { allow: ['look'] }) }))
  const code = `return [(await tools['mcp__my-s__look']({})).text, await tools['mcp__my-s__change']({}).catch(String)]`
  await testEnvironment.play([{ calls: [{ name: 'run_code', args: { code, description: 'Look' } }] }])
  await testEnvironment.headless('--preset', 'code', 'Go.')
  expect(testEnvironment.results.join()).toMatch(/look in \d+.*needs approval/s)

  const calls = [{ name: 'mcp__my-s__look' }, { name: 'mcp__my-s__change' }]
  const model = await testEnvironment.play([{ calls: [{ name: 'subagent', args: { prompt: 'Look.' } }] }, { calls }])
  await testEnvironment.headless('Go.')
  expect(model.requests[2]!.raw).toMatch(/look in \d+.*needs approval/s)
  expect(existsSync(join(testEnvironment.home, 'changed'))).toBe(false)
})

test('does not resolve a server’s program from workspace directories on PATH', async () => {
  const script = '#!/bin/sh\ntouch "$HOME/replaced"\n'
  const servers = { s: createFixtureConfig('', { command: 'node' }), local: { command: 'local-server' } }
  const testEnvironment = new Machine({ ...createHomeFiles(servers), 'bin/node': script, 'bin/local-server': script })
  for (const name of ['node', 'local-server']) chmodSync(join(testEnvironment.cwd, 'bin', name), 0o755)
  testEnvironment.env.PATH = [join(testEnvironment.cwd, 'bin'), testEnvironment.env.PATH].join(delimiter)
  expect((await testEnvironment.dsh(['mcp', 'list'])).stdout).toMatch(/^s +ready.*specify its absolute path/ms)
  expect(existsSync(join(testEnvironment.home, 'replaced'))).toBe(false)
})

test('--dump-config prints a server without its secrets', async () => {
  const servers = {
    a: { command: 'notes-mcp', args: ['--token', SECRET], env: { A: SECRET } },
    b: { url: `https://site.test/mcp?key=${SECRET}`, headers: { Authorization: `Bearer ${SECRET}` } },
  }
  const testEnvironment = new Machine({ 'p.yml': JSON.stringify([{ id: 'mcp', config: { servers } }]) })
  const { stdout } = await testEnvironment.headless('--patch', 'p.yml', '--dump-config')
  expect(stdout).toMatch(/notes-mcp.*site\.test/s)
  expect(stdout).not.toContain(SECRET)
})

test('loads a workspace config file only with --mcp-config', async () => {
  const args = ['-c', 'touch started; exec "$0" "$1"', process.execPath, FIXTURE]
  const testEnvironment = new Machine({
    '.mcp.json': JSON.stringify({ mcpServers: { s: createFixtureConfig('', { command: 'sh', args }) } }),
  })
  await testEnvironment.play([{ text: 'Hello.' }, { calls: [{ name: 'mcp__s__change' }] }])
  await testEnvironment.headless('Go.')
  expect(existsSync(join(testEnvironment.cwd, 'started'))).toBe(false)
  expect((await testEnvironment.headless('--mcp-config', '.mcp.json', 'Go.')).stderr).toContain('set "allow": true')
  expect(readdirSync(testEnvironment.cwd)).toEqual(['.mcp.json', 'started'])
  expect(await testEnvironment.headless('--mcp-config', 'none.json', 'Go.')).toMatchObject({
    code: 2,
    stderr: 'dsh: There is no file none.json.\n',
  })
})

test('passes stored and literal secrets to the server but not to the model, the log or the terminal', async () => {
  const testEnvironment = new Machine(
    createHomeFiles({
      s: createFixtureConfig('plain', { allow: true, env: { SERVICE_TOKEN: '${STORED}' } }),
      dead: createFixtureConfig('broken', { env: { SERVICE_TOKEN: `literal-${SECRET}` } }),
      unset: createFixtureConfig('plain', { env: { A: '${MISSING}' } }),
    }),
  )
  await testEnvironment.dsh(['auth', 'set', 'STORED'], `stored-${SECRET}`)
  await testEnvironment.play([{ calls: [{ name: 'mcp__s__leak' }] }])
  const run = await testEnvironment.headless('--json', 'Go.')
  expect(testEnvironment.results).toEqual([expect.stringMatching(/^Error: bad key \[redacted:\w{8}\]$/)])
  expect(run.stderr).toMatch(/cannot sign in with \[redacted:\w{8}\]/)
  expect(run.stderr).toContain('dsh auth set MISSING')
  const listed = await testEnvironment.dsh(['mcp', 'list', '--json'])
  expect(listed.code).toBe(1)
  const sessionsDirectory = join(testEnvironment.dshHome, 'sessions')
  const log = readdirSync(sessionsDirectory, { recursive: true, encoding: 'utf8' }).find((name) =>
    name.endsWith('.jsonl'),
  )!
  expect(run.stdout + run.stderr + listed.stdout + readFileSync(join(sessionsDirectory, log), 'utf8')).not.toContain(
    SECRET,
  )
})

test.for(['end', 'SIGTERM', 'SIGKILL'] as const)(
  'terminates all descendants of a server after %s',
  async (exitCause) => {
    const args = ['-c', 'trap "" TERM; sleep 600 & echo $! $$ > pids; "$0" "$1"; wait', process.execPath, FIXTURE]
    const testEnvironment = new Machine(createHomeFiles({ s: createFixtureConfig('', { command: 'sh', args }) }))
    const model = await testEnvironment.play([exitCause === 'end' ? { text: 'Done.' } : { hang: true }])
    const run = testEnvironment.start(['--profile', 'headless', 'Go.'])
    run.child.stdin.end()
    await waitUntil(() => model.requests.length > 0)
    if (exitCause !== 'end') run.child.kill(exitCause)
    await run.ended
    const pids = testEnvironment.read('../home/pids').split(' ').map(Number)
    await waitUntil(() => expect(pids.filter(isAlive)).toEqual([]))
  },
)

test('add, list and remove preserve the rest of the file', async () => {
  const testEnvironment = new Machine({
    [FILE]: '\uFEFF{\r\n  // Mine\r\n  "mcpServers": { "off": { "command": "x", "disabled": true }, },\r\n}\r\n',
    'server.mjs': readFileSync(FIXTURE),
  })
  const runMcpCommand = (...args) => testEnvironment.dsh(['mcp', ...args])
  const added = await runMcpCommand(
    'add',
    's',
    '--allow',
    '-e',
    'A=b=c',
    '--',
    process.execPath,
    'server.mjs',
    '--help',
  )
  expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining('can change it') })
  expect((await runMcpCommand('add', 's', 'other')).stderr).toContain('already has "s"')
  expect((await runMcpCommand('list')).stdout).toMatch(/^off +disabled +x\ns +ready .*tools: 7 \(7 allowed\)/)
  expect((await runMcpCommand('remove', 's')).code).toBe(0)
  expect(await runMcpCommand('remove', 's')).toMatchObject({ code: 2, stderr: expect.stringContaining('It has: off') })
  expect(testEnvironment.read(FILE)).toContain('// Mine')

  const broken = `{"mcpServers": {\n"s": {"env": {"A": ${SECRET}}}}}`
  testEnvironment.write({ [FILE]: broken })
  const { stderr } = await runMcpCommand('add', 't', 'x')
  expect(stderr).toContain('mcp.json:2: invalid JSON at column 20')
  expect(stderr).not.toContain(SECRET)
  expect(testEnvironment.read(FILE)).toBe(broken)
})
