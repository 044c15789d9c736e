import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { ROOT } from '../workspace.ts'
import { getMedian, sampleMedian, reportResult, createTempDirectory, measureDuration } from './measure.ts'

export const DSH = join(ROOT, 'apps/cli/bin/dsh.js')
export const execFileAsync = promisify(execFile)

export const createSseFrame = (delta: object, finish_reason?: string): string =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`

export function createTextResponse(deltas: number): string {
  return `${Array.from({ length: deltas }, (_, index) => createSseFrame({ content: `w${index} ` })).join('')}${createSseFrame({}, 'stop')}data: [DONE]\n\n`
}

export function createToolCallResponse(step: number, name: string, args: object): string {
  const tool_calls = [{ index: 0, id: `call_${step}`, function: { name, arguments: JSON.stringify(args) } }]
  return `${createSseFrame({ tool_calls }, 'tool_calls')}data: [DONE]\n\n`
}

interface BenchTarget {
  name: string
  /** The arguments passed to Node. */
  args: string[]
  env: NodeJS.ProcessEnv
  /** The name of the `read` tool's path parameter. */
  pathKey: string
}

interface Script {
  replies: string[]
  /** Text that the last request must contain, to verify that the workload ran. */
  expectedText: string
}

interface Workload {
  name: string
  size: number
  createScript: (size: number, target: BenchTarget) => Script
}

const TASK = 'Do it.'
const createRange = (length: number): number[] => Array.from({ length }, (_, index) => index)

const WORKLOADS: Workload[] = [
  { name: 'request', size: 1, createScript: () => ({ replies: [createTextResponse(1)], expectedText: TASK }) },
  {
    name: 'deltas in one response',
    size: 50_000,
    createScript: (size) => ({ replies: [createTextResponse(size)], expectedText: TASK }),
  },
  {
    name: 'steps that read a file',
    size: 300,
    createScript: (size, { pathKey }) => ({
      replies: [
        ...createRange(size).map((n) => createToolCallResponse(n, 'read', { [pathKey]: `${n}.ts` })),
        createTextResponse(1),
      ],
      expectedText: `compute(${size - 1})`,
    }),
  },
  {
    name: 'steps that run a command',
    size: 100,
    createScript: (size) => ({
      replies: [
        ...createRange(size).map((n) => createToolCallResponse(n, 'bash', { command: `echo ran-$((${n} + 1))` })),
        createTextResponse(1),
      ],
      expectedText: `ran-${size}`,
    }),
  },
]

/** Linux only. `getrusage` would count the memory of the process that started it. */
const PRINT_PEAK = `data:text/javascript,import fs from 'node:fs'
  ;process.on('exit', () => fs.existsSync('/proc') && fs.writeSync(2, fs.readFileSync('/proc/self/status')))`

/** Times full runs of the built command with default settings, and of pi if on PATH, against a zero-latency model. */
export async function benchAgent(): Promise<void> {
  const [home, cwd] = [createTempDirectory(), createTempDirectory()]
  // The files are small enough to fit in the context window, because the script has no reply for a compaction.
  for (const index of createRange(3000))
    writeFileSync(join(cwd, `${index}.ts`), `export const value = compute(${index})\n`.repeat(15))

  let replies: string[] = []
  let lastRequest = ''
  const server = createServer((request, response) => {
    if (replies.length === 1) request.on('data', (part) => (lastRequest += part))
    request
      .resume()
      .on('end', () => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(replies.shift()))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

  /** Returns its stderr. */
  async function runScript(
    { name, args, env }: BenchTarget,
    script: Script,
    nodeFlags: string[] = [],
  ): Promise<string> {
    replies = [...script.replies]
    lastRequest = ''
    const options = { cwd, env: { PATH: process.env.PATH, HOME: home, ...env }, maxBuffer: Infinity }
    const running = execFileAsync(process.execPath, [...nodeFlags, ...args, TASK], options)
    running.child.stdin!.end()
    const { stdout, stderr } = await running
    if (!lastRequest.includes(script.expectedText) || !stdout.includes('w0'))
      throw new Error(`The run of ${name} failed: ${stderr}`)
    return stderr
  }

  /** Runs are interleaved, so that transient load affects all `targets` equally. */
  async function compareTargets(
    targets: BenchTarget[],
    { name, createScript: script }: Workload,
    size: number,
    runs: number,
  ): Promise<void> {
    const entries = targets.map((target) => ({
      contender: target,
      script: script(size, target),
      times: [] as number[],
    }))
    for (let round = 0; round < runs; round++)
      for (const { contender: target, script, times } of entries)
        times.push(await measureDuration(() => runScript(target, script)))
    for (const { contender: target, script, times } of entries) {
      const label = `${size.toLocaleString('en')} ${name}: ${target.name}`
      reportResult(label, getMedian(times))
      const peak = /VmHWM:\s*(\d+)/.exec(await runScript(target, script, ['--import', PRINT_PEAK]))
      if (peak) reportResult(`${label}, peak memory`, Number(peak[1]) / 1024, 'MB')
    }
  }

  reportResult(
    'Node baseline: startup and exit',
    await sampleMedian(9, () => measureDuration(() => execFileAsync(process.execPath, ['-e', '0'], { env: {} }))),
  )
  const dshTarget = createDshTarget(url)
  const targets = [dshTarget, ...createPiTargets(url, home)]
  for (const workload of WORKLOADS) await compareTargets(targets, workload, workload.size, workload.size === 1 ? 15 : 5)
  for (const workload of WORKLOADS.filter(({ size }) => size > 1))
    await compareTargets([dshTarget], workload, workload.size * 10, 1)
  server.close()
}

function createDshTarget(url: string): BenchTarget {
  const env = { DEEPSEEK_API_KEY: 'bench', DEEPSEEK_BASE_URL: url }
  return { name: 'dsh', args: [DSH, '--profile', 'headless'], env, pathKey: 'file_path' }
}

/** Returns an empty array if pi is not installed. */
function createPiTargets(baseUrl: string, home: string): BenchTarget[] {
  const bin = process.env.PATH?.split(delimiter)
    .map((directory) => join(directory, 'pi'))
    .find(existsSync)
  if (!bin) return []
  const bench = { baseUrl, api: 'openai-completions', apiKey: 'bench', models: [{ id: 'bench', contextWindow: 1e6 }] }
  mkdirSync(join(home, '.pi/agent'), { recursive: true })
  writeFileSync(join(home, '.pi/agent/models.json'), JSON.stringify({ providers: { bench } }))
  const args = [bin, '--provider', 'bench', '--model', 'bench', '--print']
  return [{ name: 'pi', args, env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' }, pathKey: 'path' }]
}
