import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { createTempDirectory } from '@dsh/testkit'
import { Queue } from 'bullmq'
import { Redis } from 'ioredis'
import { expect, onTestFinished, test } from 'vitest'
import { runPromptAsCommand, getPrompt, parseResults, createBatchFixture } from './fixture.ts'

const isSkipped = Boolean(spawnSync('redis-server', ['--version']).error) && !process.env.CI
if (isSkipped) process.stderr.write('Skipping the tests of queued batches: there is no redis-server on PATH.\n')
const redisTest = test.skipIf(isSkipped)

async function startRedis(appendonly = 'no') {
  const probe = createServer()
  await once(probe.listen(0, '127.0.0.1'), 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  const args = [
    '--bind',
    '127.0.0.1',
    '--port',
    String(port),
    '--dir',
    createTempDirectory(),
    '--save',
    '',
    '--appendonly',
    appendonly,
  ]
  let server
  async function startServer() {
    server = spawn('redis-server', args)
    let stdout = ''
    server.stdout.on('data', (chunk) => (stdout += chunk))
    await expect.poll(() => stdout).toContain('Ready to accept')
  }
  const killServer = () => server.kill('SIGKILL') && once(server, 'close')
  onTestFinished(killServer)
  await startServer()
  return { url: `redis://127.0.0.1:${port}`, restart: async () => (await killServer(), startServer()) }
}

async function startWorkers(startDsh, url, count, ...args) {
  const workers = Array.from({ length: count }, () => startDsh('worker', '--queue', url, ...args))
  for (const worker of workers) await expect.poll(() => worker.stderr).toContain('waiting for tasks')
  return workers
}

redisTest.each(['yes', 'no'])(
  'every task has one result after a worker is killed and Redis restarts (appendonly: %s)',
  async (appendonly) => {
    const redis = await startRedis(appendonly)
    let release
    const released = new Promise((resolve) => (release = resolve))
    const ids = Array.from({ length: 9 }, (_, index) => `t${index}`)
    const tasks = ids.map((id) => ({ id, prompt: `echo ${id} | tee out`, verify: `grep ${id} out` }))
    const { testEnvironment, startDsh } = await createBatchFixture(
      tasks,
      (request) => released.then(() => runPromptAsCommand(request)),
      { lockMs: 2000 },
    )
    const workers = await startWorkers(startDsh, redis.url, 3, '--concurrency', '1')
    const batch = startDsh('tasks.jsonl', '--queue', redis.url)
    await expect.poll(() => testEnvironment.model.requests).toHaveLength(3)

    workers[0].child.kill('SIGKILL')
    await redis.restart()
    release()
    const results = parseResults(await batch.ended).sort((a, b) => a.id.localeCompare(b.id))
    expect([batch.code, results]).toMatchObject([0, ids.map((id) => ({ id, answer: id, passed: true }))])
    expect(readFileSync(results[0].log, 'utf8')).toContain('echo t0')
  },
)

redisTest("a stopped worker releases its task, and a task has its worker's permissions", async () => {
  const { url } = await startRedis()
  const script = (request, step) => (step ? runPromptAsCommand(request) : { hang: true })
  const { testEnvironment, startDsh } = await createBatchFixture([{ id: 'a', prompt: 'touch x' }], script)
  const [first] = await startWorkers(startDsh, url, 1)
  const batch = startDsh('tasks.jsonl', '--queue', url)
  await expect.poll(() => testEnvironment.model.requests).toHaveLength(1)
  first.child.kill('SIGTERM')
  await first.ended
  await startWorkers(startDsh, url, 1, '--permission', 'read-only')
  expect(parseResults(await batch.ended)).toMatchObject([{ diff: '', answer: expect.stringContaining('Read-only') }])

  const connection = new Redis(url)
  onTestFinished(() => connection.disconnect())
  const queue = new Queue('dsh-batch', { connection })
  const task = { id: 'b', prompt: 'x', workspace: testEnvironment.cwd, permission: 'danger-full-access' }
  const { id } = await queue.add('task', { task })
  await expect.poll(async () => (await queue.getJob(id)).failedReason).toContain('rejected an invalid task')
})

redisTest("one worker's rate limit pauses all workers, and the budget aborts their tasks", async () => {
  const { url } = await startRedis()
  const loopReply = { calls: [{ name: 'glob', args: { pattern: '*' } }] }
  const limited = { status: 429, headers: { 'retry-after': '600' }, json: {} }
  const tasks = ['loop', 'limited'].map((id) => ({ id, prompt: id }))
  const { testEnvironment, startDsh } = await createBatchFixture(tasks, (request) =>
    getPrompt(request) === 'loop' ? loopReply : limited,
  )
  await startWorkers(startDsh, url, 2, '--concurrency', '1')
  const batch = startDsh('tasks.jsonl', '--queue', url)
  const counts = []
  const isRequestCountStable = () =>
    counts.push(testEnvironment.model.requests.length) > 2 && counts.at(-3) > 0 && counts.at(-3) === counts.at(-1)
  await expect.poll(() => testEnvironment.model.requests.map(getPrompt)).toContain('limited')
  await expect.poll(isRequestCountStable, { interval: 500 }).toBe(true)
  expect([batch.stdout, batch.code]).toEqual(['', undefined])

  const other = await startRedis()
  const budgetFixture = await createBatchFixture([tasks[0]], () => loopReply)
  await startWorkers(budgetFixture.startDsh, other.url, 1)
  expect((await budgetFixture.runBatch('--queue', other.url, '--max-tokens', '20000')).code).toBe(3)
  const connection = new Redis(other.url)
  onTestFinished(() => connection.disconnect())
  await expect.poll(() => new Queue('dsh-batch', { connection }).getActiveCount()).toBe(0)
})
