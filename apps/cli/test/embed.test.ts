import { execFile } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { Machine } from '@dsh/testkit'
import { expect, onTestFinished, test, vi } from 'vitest'

const ROOT = fileURLToPath(new URL('../../..', import.meta.url))
const { start } = createRequire(import.meta.url)('../dist/embed.cjs')

const createCall = (name, args) => ({ calls: [{ name, args }] })
const createWriteCall = (file_path) => createCall('write', { file_path, content: 'x' })
const readOnly = { mode: 'read-only' }

/** Creates a project with dsh in its `node_modules`. */
function createProject(files = {}) {
  const testEnvironment = new Machine(files)
  mkdirSync(join(testEnvironment.cwd, 'node_modules'))
  symlinkSync(ROOT, join(testEnvironment.cwd, 'node_modules/dsh'))
  return testEnvironment
}

function runProgram(testEnvironment, file) {
  testEnvironment.bin = file
  return testEnvironment.dsh([])
}

/** Starts the built entry point in this process, with a temporary home and a mock model server. */
async function startEmbedded(script) {
  const testEnvironment = new Machine()
  await testEnvironment.play(script)
  for (const [name, value] of Object.entries(testEnvironment.env)) vi.stubEnv(name, value)
  const logs = []
  const dsh = await start({ home: testEnvironment.dshHome, log: (line) => logs.push(line) })
  onTestFinished(() => dsh.close().finally(vi.unstubAllEnvs))
  return {
    testEnvironment,
    dsh,
    logs,
    runTask: (task, options) => dsh.run(task, { cwd: testEnvironment.cwd, ...options }),
  }
}

test('the example runs, and type-checks against the declarations alone', async () => {
  const testEnvironment = createProject({
    'wrong.mts': `import { start } from 'dsh'
      await using dsh = await start()
      // @ts-expect-error
      await dsh.run('task', { permissions: { mode: 'all' } })`,
  })
  cpSync(join(ROOT, 'docs/examples/embed'), testEnvironment.cwd, { recursive: true })
  expect(await runProgram(testEnvironment, 'index.mjs')).toMatchObject({
    code: 0,
    stdout: 'calling write\ncompleted: That is all.\ncompleted: That is all.\n',
    stderr: expect.stringContaining('A write call was denied'),
  })
  expect(testEnvironment.read('note.txt')).toBe('Hello')

  const flags = `--noEmit --strict --checkJs --module nodenext --types node --typeRoots ${ROOT}/node_modules/@types`
  const tsc = [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags.split(' '), 'index.mjs', 'wrong.mts']
  await promisify(execFile)(process.execPath, tsc, { cwd: testEnvironment.cwd }).catch(({ stdout }) =>
    expect.fail(stdout),
  )
})

test('close() cancels running tasks and restores the process state', async () => {
  const testEnvironment = createProject({
    '../home/.dsh/.env': 'DSH_PERMISSION_MODE=danger-full-access',
    'program.cjs': `const { deepEqual } = require('node:assert/strict')
      const { readFileSync } = require('node:fs')
      const { setTimeout: sleep } = require('node:timers/promises')
      const getState = () => ({
        listeners: process.eventNames().map((name) => [name, process.listenerCount(name)]),
        globals: Object.getOwnPropertyNames(globalThis).filter((name) => !name.startsWith('__zod')),
        env: { ...process.env },
        others: [Error.stackTraceLimit, process.cwd(), process.exitCode, process.stdout.write, console.log],
        handles: process._getActiveHandles().length,
        children: readFileSync('/proc/self/task/' + process.pid + '/children', 'utf8'),
      })
      async function main() {
        const before = (process.stderr, getState(), getState())
        const dsh = await require('dsh').start()
        let begin
        const begun = new Promise((resolve) => (begin = resolve))
        const task = dsh.run('Work', { limits: { timeoutMs: 600_000 }, onEvent: (event) => event.text && begin() })
        await begun
        await dsh.close()
        console.log((await task).reason, await dsh.run('More').catch(({ code }) => code))
        // The OS releases sockets and processes asynchronously.
        for (let tries = 0; tries < 400 && !require('node:util').isDeepStrictEqual(getState(), before); tries++) await sleep(25)
        deepEqual(getState(), before)
      }
      main()`,
  })
  const job = createCall('bash', { command: 'sleep 600', run_in_background: true })
  const foregroundCall = createCall('bash', { command: 'echo "$PWD"' })
  await testEnvironment.play([
    job,
    foregroundCall,
    { text: 'Partly', hang: true },
    job,
    foregroundCall,
    { text: 'Partly', hang: true },
  ])
  const ended = { code: 0, stdout: 'aborted CLOSED\n' }
  expect(await runProgram(testEnvironment, 'program.cjs')).toMatchObject(ended)
  expect(testEnvironment.model.requests[0].raw).toContain('Sandbox: none')
  testEnvironment.write({ '../home/.dsh/.env': '' })
  expect(await runProgram(testEnvironment, 'program.cjs')).toMatchObject(ended)
})

test('a task reports its events, answer and usage, and can be resumed', async () => {
  const { testEnvironment, runTask } = await startEmbedded([
    { reasoning: 'Hm.', ...createWriteCall('a') },
    { text: ['Do', 'ne.'] },
  ])
  const events = []
  const result = await runTask('Write', { onEvent: (event) => events.push(event) })
  const filterEvents = (kind) => events.filter(({ type }) => type === kind)
  expect(result).toEqual({
    sessionId: events[0].sessionId,
    reason: 'completed',
    text: 'Done.',
    usage: expect.anything(),
  })
  expect(['reasoning', 'text'].map((kind) => filterEvents(kind).reduce((all, { text }) => all + text, ''))).toEqual([
    'Hm.',
    'Done.',
  ])
  expect(filterEvents('tool-call')).toMatchObject([
    { id: filterEvents('tool-result')[0].id, name: 'write', input: { file_path: 'a' } },
  ])
  expect(filterEvents('usage').reduce((sum, { usage }) => sum + usage.outputTokens, 0)).toBe(result.usage.outputTokens)

  const resume = result.sessionId
  await expect(runTask('More', { resume, cwd: testEnvironment.home })).rejects.toThrow(
    `this session works in ${testEnvironment.cwd}`,
  )
  expect(await runTask('More', { resume })).toMatchObject({ sessionId: resume, reason: 'completed' })
  expect(testEnvironment.model.requests.at(-1).raw).toContain('Done.')
})

test('concurrent tasks have separate permissions, approvals, limits and signals', async () => {
  const names = ['allowed', 'truthy', 'unattended', 'child', 'limited', 'cancelled']
  const { testEnvironment, runTask, logs } = await startEmbedded(({ messages, raw }) => {
    const name = /task:(\w+)/.exec(raw)[1]
    if (name === 'cancelled') return { text: 'Partly', hang: true }
    if (messages.some(({ role }) => role === 'tool')) return { text: name }
    return name === 'parent' ? createCall('subagent', { prompt: 'task:child' }) : createWriteCall(name)
  })
  const approvalRequests = []
  const controller = new AbortController()
  const results = await Promise.all([
    runTask('task:allowed', { permissions: readOnly, approve: async () => true }),
    runTask('task:truthy', { permissions: readOnly, approve: () => 'no' }),
    runTask('task:unattended', { permissions: readOnly }),
    runTask('task:parent', { permissions: readOnly, approve: (request) => approvalRequests.push(request) > 0 }),
    runTask('task:limited', { limits: { maxSteps: 1 } }),
    runTask('task:cancelled', {
      signal: controller.signal,
      onEvent: ({ type }) => type === 'text' && controller.abort(),
    }),
    runTask('task:never', { signal: AbortSignal.abort() }),
  ])
  expect(results.map(({ reason, text }) => text || reason).join()).toBe(
    'allowed,truthy,unattended,parent,limit,aborted,aborted',
  )
  expect(names.filter((name) => existsSync(join(testEnvironment.cwd, name)))).toEqual(['allowed', 'child', 'limited'])
  expect(approvalRequests).toMatchObject([{ tool: 'write', input: { file_path: 'child' }, isSubagent: true }])
  expect(logs).toEqual([expect.stringContaining('has no "approve"')])
})

test('an error thrown by a callback cancels the task and rejects run()', async () => {
  const { testEnvironment, runTask } = await startEmbedded(() => createWriteCall('a'))
  const callbackError = new Error('a bug in the program')
  await expect(runTask('Write', { permissions: readOnly, approve: () => Promise.reject(callbackError) })).rejects.toBe(
    callbackError,
  )
  const onEvent = ({ type }) => {
    if (type === 'tool-call') throw callbackError
  }
  await expect(runTask('Write', { onEvent })).rejects.toBe(callbackError)
  expect(existsSync(join(testEnvironment.cwd, 'a'))).toBe(false)
})

test('an error thrown by a callback after the task has ended is logged', async () => {
  const { runTask, logs } = await startEmbedded([])
  let fail
  const late = new Promise((_, reject) => (fail = reject))
  expect(await runTask('Go', { onEvent: () => late })).toMatchObject({ reason: 'completed' })
  fail(new Error('the database is down'))
  await expect.poll(() => logs).toEqual([expect.stringContaining('the database is down')])
})

test('invalid input is reported with its cause', async () => {
  const { testEnvironment, runTask } = await startEmbedded([])
  for (const [task, options, expectedMessage] of [
    [' ', {}, 'task: is empty'],
    ['Go', { permission: readOnly }, '"permission"'],
    ['Go', { limits: { timeoutMs: 2 ** 31 } }, 'options.limits.timeoutMs'],
    ['Go', { cwd: join(testEnvironment.cwd, 'missing') }, 'options.cwd: must be an existing directory'],
    ['Go', { cwd: join(testEnvironment.bin, 'under-a-file') }, 'options.cwd: must be an existing directory'],
    ['Go', { resume: 'unknown' }, 'unknown'],
  ])
    await expect(runTask(task, options)).rejects.toThrow(expectedMessage)
  await expect(start({ home: testEnvironment.dshHome, profile: 'headles' })).rejects.toThrow(/no profile "headles"/)
  await expect(start({ home: testEnvironment.home })).rejects.toMatchObject({ code: 'HOME_IN_USE' })
  vi.stubEnv('DEEPSEEK_API_KEY', '')
  expect(await runTask('Go')).toMatchObject({ reason: 'error', error: { code: 'MISSING_CREDENTIAL' } })
})

test('retry events report the delay and the fallback model', async () => {
  const { runTask } = await startEmbedded([
    { status: 429, headers: { 'retry-after-ms': '600' }, json: { error: { message: 'Slow down' } } },
    { status: 402, json: { error: { message: 'Insufficient Balance' } } },
  ])
  const events = []
  await runTask('Go.', { fallbackModel: 'deepseek-v4-pro', onEvent: (event) => events.push(event) })
  expect(events.filter(({ type }) => type === 'retry')).toMatchObject([
    { error: expect.stringContaining('Slow down'), delayMs: 600 },
    { delayMs: 0, fallbackModel: 'deepseek-official/deepseek-v4-pro' },
  ])
})
