import { existsSync } from 'node:fs'
import { Context } from 'cordis'
import { expect, onTestFinished, test, vi } from 'vitest'
import LocalSubprocess from '../src/local.ts'
import { isRunning } from '../src/proc.ts'
import { getStdout, spawnShell, testSubprocessContract } from './contract.ts'

async function createContext(config?) {
  const ctx = new Context()
  onTestFinished(() => ctx.fiber.dispose())
  await ctx.plugin(LocalSubprocess, config)
  return ctx
}

testSubprocessContract(createContext)

test('children inherit no secret variables except those in allowEnv', async () => {
  const hidden = ['DEEPSEEK_API_KEY', 'GH_TOKEN', 'PGPASSWORD', 'npm_config__authToken', 'MYSQL_PWD', 'DSH_HOME']
  hidden.push('SESSION_COOKIE', 'AUTHORIZATION', 'SENTRY_DSN', 'API_BEARER')
  const inherited = ['KEYBOARD', 'MONKEY', 'TOKENIZERS_PARALLELISM', 'GIT_CONFIG_KEY_0', 'NPM_TOKEN']
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const name of [...hidden, ...inherited]) vi.stubEnv(name, 'marked')
  const child = spawnShell(await createContext({ allowEnv: ['NPM_TOKEN'] }), 'env | sed -n "s/=marked$//p"')
  await child.done
  expect(getStdout(child).trim().split('\n').sort()).toEqual(inherited.sort())
})

test('a spill file is capped at maxSpillBytes, and the note reports it', async () => {
  const ctx = await createContext({ maxSpillBytes: 500 })
  expect(ctx.subprocess.truncateText('x'.repeat(1000), 10)).toMatch(
    'The file is capped: only the first 500 of 1000 bytes are in',
  )
})

test('the oldest spill files are deleted at the total limit', async () => {
  const { subprocess } = await createContext({ maxTotalSpillBytes: 2500 })
  const paths = [1, 2, 3, 4].map(() => / in (.+)\]/.exec(subprocess.truncateText('x'.repeat(1000), 10))[1])
  expect(paths.map((path) => existsSync(path))).toEqual([false, false, true, true])
})

test('output whose spill file was evicted while open reports that, and names no file', async () => {
  const { subprocess } = await createContext({ maxTotalSpillBytes: 1500 })
  const collector = subprocess.createCollector({ maxBytes: 10, spill: true })
  collector.push(Buffer.alloc(1000, 'x'))
  subprocess.truncateText('y'.repeat(1000), 10)
  collector.push(Buffer.alloc(1000, 'x'))
  collector.end()
  expect(collector.readFrom(0)).toMatchObject({ text: expect.stringContaining('was deleted'), spillPath: undefined })
})

const testOnLinux = test.runIf(process.platform === 'linux')

testOnLinux('waitForExit ignores a zombie in a terminated group', async () => {
  // The zombie's parent leaves the session, and never reaps it.
  const parent = `sleep 600 & exec setsid sh -c 'echo $$; exec sleep 600'`
  const child = spawnShell(await createContext(), `(${parent}) & wait`, { graceMs: 600_000 })
  await expect.poll(() => getStdout(child)).toMatch(/\d\n/)
  onTestFinished(() => void process.kill(Number(getStdout(child))))
  child.terminate()
  expect(await child.waitForExit()).toBe(true)
})

testOnLinux('a descendant in a separate group is killed if it ignores SIGTERM', async () => {
  const signalIgnorer = `sh -c 'trap "" TERM; echo $$; exec sleep 600'`
  const child = spawnShell(await createContext(), `timeout 600 ${signalIgnorer} & wait`, { graceMs: 100 })
  await expect.poll(() => getStdout(child)).toMatch(/\d\n/)
  child.terminate()
  await expect.poll(() => isRunning(Number(getStdout(child)))).toBe(false)
})
