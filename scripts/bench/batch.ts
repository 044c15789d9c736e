import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { createTextResponse, createToolCallResponse, DSH, execFileAsync } from './agent.ts'
import { reportResult, createTempDirectory, measureDuration } from './measure.ts'

const TASKS = 200
const STEPS = 10
const LARGE_FILES = 10_000
const MODEL_DELAY_MS = 100

const getPort = (server: Server): number => (server.address() as AddressInfo).port

/** Benchmarks ten-step tasks on the built command: nine reads and a command, then a response. Linux only. */
export async function benchBatch(): Promise<void> {
  const [home, cwd] = [createTempDirectory(), createTempDirectory()]
  mkdirSync(join(cwd, 'project'))
  writeFileSync(join(cwd, 'project/a.ts'), 'export const value = compute(1)\n'.repeat(100))
  let beforeReply: (step: number) => Promise<unknown>
  const model = createServer((request, response) => {
    void text(request).then(async (body) => {
      const step = body.split('"role":"tool"').length - 1
      await beforeReply(step)
      const [name, args] = step === 1 ? ['bash', { command: 'echo 1 >>out' }] : ['read', { file_path: 'a.ts' }]
      response.writeHead(200, { 'content-type': 'text/event-stream' })
      response.end(step < STEPS ? createToolCallResponse(step, name, args) : createTextResponse(1))
    })
  })
  await once(model.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${getPort(model)}`
  const options = {
    cwd,
    env: { PATH: process.env.PATH, HOME: home, DEEPSEEK_API_KEY: 'bench', DEEPSEEK_BASE_URL: url },
  }

  function runBatch(count: number, ...args: string[]): ReturnType<typeof execFileAsync> {
    const formatTaskLine = (id: number): string => `${JSON.stringify({ id, prompt: 'Do it.', workspace: 'project' })}\n`
    writeFileSync(join(cwd, 'tasks.jsonl'), Array.from({ length: count }, (_, id) => formatTaskLine(id)).join(''))
    return execFileAsync(process.execPath, [DSH, '--profile', 'batch', 'tasks.jsonl', '--fresh', ...args], options)
  }

  /** Measures the memory of dsh's process tree while all `count` tasks are blocked at their last step. */
  async function measurePeakMb(count: number): Promise<number> {
    const pendingReplies: (() => void)[] = []
    let peak = 0
    const running = runBatch(count, '--concurrency', String(count))
    beforeReply = (step) =>
      new Promise<void>((resolve) => {
        if (step < STEPS) return resolve()
        if (pendingReplies.push(resolve) < count) return
        peak = getProcessTreeKb(String(running.child.pid)) / 1024
        for (const release of pendingReplies) release()
      })
    await running
    return peak
  }

  const singleTaskMb = await measurePeakMb(1)
  let allTasksMb = 0
  reportResult(
    `Batch: ${TASKS} concurrent tasks`,
    await measureDuration(async () => (allTasksMb = await measurePeakMb(TASKS))),
  )
  reportResult('Batch: memory per additional task', (allTasksMb - singleTaskMb) / (TASKS - 1), 'MB')

  beforeReply = async () => {}
  writeLargeProject(join(cwd, 'large'))
  writeFileSync(join(cwd, 'large.jsonl'), JSON.stringify({ id: 1, prompt: 'Do it.', workspace: 'large' }))
  reportResult(
    `Batch: one task in a workspace of ${LARGE_FILES} files`,
    await measureDuration(() => execFileAsync(process.execPath, [DSH, '--profile', 'batch', 'large.jsonl'], options)),
  )

  beforeReply = () => sleep(MODEL_DELAY_MS)
  await withRedis(async (queue) => {
    const workers: ChildProcessWithoutNullStreams[] = []
    for (const count of [1, 2]) {
      workers.push(spawn(process.execPath, [DSH, '--profile', 'batch', 'worker', '--queue', queue], options))
      await once(workers.at(-1)!.stderr, 'data')
      const ms = await measureDuration(() => runBatch(40, '--queue', queue))
      reportResult(`Batch: ${count} default worker(s), ${MODEL_DELAY_MS} ms model latency`, 40_000 / ms, 'tasks/s')
    }
    await Promise.all(workers.map((worker) => (worker.kill(), once(worker, 'close'))))
  })
  model.close()
}

function writeLargeProject(root: string): void {
  for (let index = 0; index < LARGE_FILES; index++) {
    const directory = join(root, String(Math.floor(index / 25)))
    mkdirSync(directory, { recursive: true })
    writeFileSync(join(directory, `${index}.ts`), `export const value = compute(${index})\n`.repeat(30))
  }
  writeFileSync(join(root, 'a.ts'), 'export {}\n')
}

/** Proportional set size, which counts a shared page once. */
function getProcessTreeKb(pid: string): number {
  const readProcFile = (file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8')
  const children = readProcFile(`task/${pid}/children`).split(' ').filter(Boolean)
  return children.reduce(
    (total, child) => total + getProcessTreeKb(child),
    Number(/^Pss:\s+(\d+)/m.exec(readProcFile('smaps_rollup'))?.[1] ?? 0),
  )
}

async function withRedis(use: (url: string) => Promise<void>): Promise<void> {
  if (spawnSync('redis-server', ['--version']).error)
    return console.log('Batch: redis-server not found, skipping the worker benchmarks')
  const probe = createServer()
  await once(probe.listen(0, '127.0.0.1'), 'listening')
  const port = String(getPort(probe))
  await once(probe.close(), 'close')
  const redis = spawn('redis-server', ['--bind', '127.0.0.1', '--port', port, '--save', ''], {
    cwd: createTempDirectory(),
  })
  await new Promise((resolve) => redis.stdout.on('data', (chunk) => String(chunk).includes('Ready') && resolve(chunk)))
  await use(`redis://127.0.0.1:${port}`).finally(() => redis.kill())
}
