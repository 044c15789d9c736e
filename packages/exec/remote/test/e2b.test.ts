import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import LocalCredentials from '@dsh/settings/credentials'
import BashShell from '@dsh/shell/bash'
import { Machine, startHarness, createTempDirectory } from '@dsh/testkit'
import { Sandbox } from 'e2b'
import { expect, onTestFinished, test, vi } from 'vitest'
import { testFsContract } from '../../fs/test/contract.ts'
import { testShellContract } from '../../shell/test/contract.ts'
import { testSubprocessContract } from '../../subprocess/test/contract.ts'
import * as e2b from '../src/e2b.ts'
import { startE2b } from './e2b-mock.ts'

/** The path of Node 20.9, the version in E2B's default image. `.ci/run` installs it. */
const OLDEST_NODE = process.env.OLDEST_NODE
const node = OLDEST_NODE ?? process.execPath

async function createContext(mock?) {
  const { env } = mock ?? (await startE2b())
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  const { ctx } = await startHarness()
  await ctx.plugin(LocalCredentials, { home: createTempDirectory(), workspace: createTempDirectory() })
  await ctx.plugin(e2b, { node })
  await ctx.inject(['fs', 'subprocess'], () => {})
  await ctx.plugin(BashShell)
  return ctx
}

testFsContract(createContext)
testSubprocessContract(createContext)
testShellContract(createContext)

test.runIf(process.env.CI || OLDEST_NODE)('these tests run the worker on Node 20.9', () => {
  expect(execFileSync(node, ['--version'], { encoding: 'utf8' })).toMatch(/^v20\.9\./)
})

test('a new sandbox has a retention period of 30 days', async () => {
  const mock = await startE2b()
  await createContext(mock)
  expect(mock.requestBodies[0]).toMatch(/retention\w*":2592000\b/i)
})

test('a failed renewal is logged as a warning', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  const renewal = vi.spyOn(Sandbox.prototype, 'setTimeout').mockRejectedValue(new Error('limit reached'))
  onTestFinished(() => (vi.useRealTimers(), renewal.mockRestore()))
  const ctx = await createContext()
  const messages = []
  ctx.logger.exporter({ levels: { default: 3 }, export: (message) => void messages.push(message) })
  await vi.advanceTimersByTimeAsync(60_000)
  expect(messages).toContainEqual(
    expect.objectContaining({ type: 'warn', args: expect.arrayContaining(['limit reached']) }),
  )
})

test('a task runs in a new sandbox, which is paused on exit and can be resumed', async () => {
  const { home, calls, env } = await startE2b()
  const testEnvironment = new Machine()
  Object.assign(testEnvironment.env, env)
  await testEnvironment.play([{ calls: [{ name: 'bash', args: { command: 'env >seen' } }] }])
  const writeConfig = (overrides) =>
    testEnvironment.write({
      '../home/.dsh/profiles/cloud/cordis.patch.yml': JSON.stringify([
        { id: 'remote', config: { node, ...overrides } },
      ]),
    })
  const runTask = () => testEnvironment.dsh(['--profile', 'cloud', 'Go'])
  expect(await testEnvironment.dsh(['plugin', '--profile', 'cloud', 'add', '@dsh/headless', '@dsh/e2b'])).toMatchObject(
    {
      code: 0,
    },
  )
  writeConfig({})
  expect(await runTask()).toMatchObject({ code: 0, stderr: expect.stringContaining('sandboxId: sandbox1') })
  expect(readFileSync(`${home}/seen`, 'utf8')).not.toContain('API_KEY')

  writeConfig({ sandboxId: 'sandbox1' })
  expect((await runTask()).code).toBe(0)
  expect(calls).toEqual(['/v2/sandboxes', '/sandboxes/sandbox1/pause', '/v2/sandboxes/sandbox1/connect'])
  testEnvironment.env.E2B_API_KEY = `e2b_${'1'.repeat(40)}`
  expect(await runTask()).toMatchObject({ code: 2, stderr: expect.stringContaining('Cannot open an E2B sandbox') })
})
