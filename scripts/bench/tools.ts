import { once } from 'node:events'
import { existsSync, linkSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer, type RequestListener, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { createTextResponse, createToolCallResponse, DSH, execFileAsync } from './agent.ts'
import { reportResult, createTempDirectory } from './measure.ts'

/** A tool call and the text that its result must contain. It is reported only if `label` is non-empty. */
type Step = [label: string, tool: string, args: object, expected: string]

const LINE = 'the quick brown fox jumps over the lazy dog again\n'
const GIGABYTE = `yes 'some line of output' | head -c 1000000000`

const MCP_SERVER = `
const tools = Array.from({ length: 1000 }, (_, n) => ({ name: 't' + n, description: 'Does job ' + n, inputSchema: { type: 'object' } }))
readline.createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const result =
    method === 'initialize' ? { ...params, capabilities: { tools: {} }, serverInfo: { name: 'many', version: '1' } }
    : method === 'tools/list' ? { tools }
    : { content: [{ type: 'text', text: 'a row of a result. '.repeat(790000) }] }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
})`

/** Times single calls on large inputs through the built command, from the model's response to the next request. */
export async function benchTools(): Promise<void> {
  for (const bench of [benchLargeFiles, benchManyFiles, benchCommands, benchPrograms, benchMcp, benchWebFetch])
    await bench(createTempDirectory())
}

function benchLargeFiles(cwd: string): Promise<void> {
  writeFileSync(join(cwd, 'lines'), `${LINE.repeat(4e6)}needle\n`)
  writeFileSync(join(cwd, 'line'), 'abcdefghi '.repeat(2e7))
  writeFileSync(join(cwd, 'editable'), LINE.repeat(2e5))
  const edit = { old_string: 'fox', new_string: 'cat', replace_all: true }
  return runSteps('Large files', cwd, [
    ['read the start of 200 MB', 'read', { file_path: 'lines' }, 'quick'],
    ['read the end', 'read', { file_path: 'lines', offset: 4e6 }, 'needle'],
    ['read one line of 200 MB', 'read', { file_path: 'line' }, 'line cut'],
    ['grep 200 MB', 'grep', { pattern: 'needle', path: 'lines' }, '4000001'],
    ['reject an edit of 200 MB', 'edit', { file_path: 'lines', ...edit }, '64 MiB'],
    ['reject a write over 200 MB', 'write', { file_path: 'lines', content: '' }, 'have not read'],
    ['', 'read', { file_path: 'editable', limit: 1 }, 'quick'],
    ['edit 200,000 occurrences in 10 MB', 'edit', { file_path: 'editable', ...edit }, 'Edited'],
  ])
}

function benchManyFiles(cwd: string): Promise<void> {
  for (let index = 0; index < 4000; index++) {
    const directory = join(cwd, `package-${index % 20}`, `module-${index}`)
    mkdirSync(directory, { recursive: true })
    writeFileSync(join(directory, '0.ts'), `export const value = compute(${index})\n`.repeat(30))
    // Hard links are several times faster to create and remove than files.
    for (let copy = 1; copy < 25; copy++) linkSync(join(directory, '0.ts'), join(directory, `${copy}.ts`))
  }
  const file_path = 'package-0/module-0/0.ts'
  return runSteps('100,000 files', cwd, [
    ['glob', 'glob', { pattern: '*.ts' }, 'of 100000 files'],
    ['grep, with no match', 'grep', { pattern: 'needle' }, 'No matching'],
    ['first command', 'bash', { command: 'echo ran' }, 'ran'],
    ['subsequent command', 'bash', { command: 'echo ran' }, 'ran'],
    ['', 'read', { file_path }, 'compute'],
    ['edit', 'edit', { file_path, old_string: 'value', new_string: 'sum', replace_all: true }, 'Edited'],
  ])
}

function benchCommands(cwd: string): Promise<void> {
  return runSteps('Commands', cwd, [
    ['first command (starts the sandbox)', 'bash', { command: 'echo ran' }, 'ran'],
    ['1 GB of output', 'bash', { command: GIGABYTE }, 'bytes cut here'],
    ['', 'bash', { command: GIGABYTE, run_in_background: true }, 'job-1'],
    ['job with 1 GB of output', 'job_output', { job_id: 'job-1', waitMs: 60_000 }, 'completed'],
    ['', 'bash', { command: 'sleep 60', run_in_background: true }, 'job-2'],
    ['kill a job', 'job_kill', { job_id: 'job-2' }, 'killed'],
  ])
}

function benchPrograms(cwd: string): Promise<void> {
  writeFileSync(join(cwd, 'file'), LINE.repeat(30))
  const code = `let lines = 0
    for (let n = 0; n < 3000; n++) lines += (await tools.read({ file_path: 'file' })).lines.length
    return lines`
  const steps: Step[] = [['program with 3,000 read calls', 'run_code', { code, description: 'Read' }, '90000']]
  return runSteps('Code mode', cwd, steps, ['--preset', 'code'])
}

function benchMcp(cwd: string): Promise<void> {
  const file = join(createTempDirectory(), 'mcp.json')
  const many = { command: process.execPath, args: ['-e', MCP_SERVER], allow: true }
  writeFileSync(file, JSON.stringify({ mcpServers: { many } }))
  const steps: Step[] = [
    ['search 1,000 tools', 'mcp_search', { query: 'job 777' }, 't777'],
    ['15 MB result', 'mcp_call', { name: 'mcp__many__t777', arguments: {} }, 'bytes cut here'],
  ]
  return runSteps('MCP', cwd, steps, ['--mcp-config', file])
}

async function benchWebFetch(cwd: string): Promise<void> {
  const page = `<p>Some <b>bold</b> text and a <a href="/next">link</a>: ${LINE}</p>`.repeat(9000)
  const { server, url } = await startHttpServer((_, response) =>
    response.setHeader('content-type', 'text/html').end(page),
  )
  const patch = join(createTempDirectory(), 'patch.yml')
  writeFileSync(patch, '- { id: web-providers, config: { privateRanges: [127.0.0.1/32] } }')
  const steps: Step[] = [['fetch 1 MB of HTML', 'web_fetch', { url }, '**bold**']]
  await runSteps('Web', cwd, steps, ['--patch', patch, '--allow-network'])
  server.close()
}

async function runSteps(title: string, cwd: string, steps: Step[], flags: string[] = []): Promise<void> {
  const replies = [
    ...steps.map(([, tool, args], index) => createToolCallResponse(index, tool, args)),
    createTextResponse(1),
  ]
  const requests: { ms: number; result: string; peakMb: number | undefined }[] = []
  let repliedAt = 0
  const { server, url } = await startHttpServer(async (request, response) => {
    const ms = performance.now() - repliedAt
    const { messages } = JSON.parse(await text(request)) as { messages: { role: string; content: string }[] }
    const result = messages.findLast(({ role }) => role === 'tool')?.content ?? ''
    requests.push({ ms, result, peakMb: getPeakMb(running.child.pid!) })
    repliedAt = performance.now()
    response.setHeader('content-type', 'text/event-stream').end(replies.shift())
  })
  const env = { PATH: process.env.PATH, HOME: createTempDirectory(), DEEPSEEK_API_KEY: 'bench', DEEPSEEK_BASE_URL: url }
  const running = execFileAsync(process.execPath, [DSH, '--profile', 'headless', ...flags, 'Do it.'], { cwd, env })
  running.child.stdin!.end()
  await running.finally(() => server.close())

  for (const [index, [label, tool, , expected]] of steps.entries()) {
    const { ms, result } = requests[index + 1]!
    if (!result.includes(expected)) throw new Error(`Unexpected result from ${tool}: ${result.slice(0, 500)}`)
    if (label) reportResult(`${title}: ${label}`, ms)
  }
  const { peakMb } = requests.at(-1)!
  if (peakMb) reportResult(`${title}: peak memory`, peakMb, 'MB')
}

async function startHttpServer(listener: RequestListener): Promise<{ server: Server; url: string }> {
  const server = createServer(listener)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }
}

/** Linux only. */
function getPeakMb(pid: number): number | undefined {
  const file = `/proc/${pid}/status`
  return existsSync(file) ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync(file, 'utf8'))![1]) / 1024 : undefined
}
