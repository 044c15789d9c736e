import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join } from 'node:path'
import { createTextResponse, DSH, createSseFrame, execFileAsync } from './agent.ts'
import { sampleMedian, reportResult, createTempDirectory, measureDuration } from './measure.ts'

const TASK = ['--profile', 'headless', '--model', 'replay/script.yml', 'Do it.']
const DUMP = ['--profile', 'headless', '--dump-config']

const createRange = (length: number): number[] => Array.from({ length }, (_, index) => index)

/** A new home and workspace, in which the built command runs. */
class BenchEnvironment {
  readonly env: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: createTempDirectory(), DEEPSEEK_API_KEY: 'bench' }
  private readonly cwd = createTempDirectory()

  constructor() {
    this.writeFile('script.yml', '- text: Done.')
  }

  writeFile(path: string, text: string): void {
    const file = join(this.cwd, path)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text)
  }

  runDsh(args: string[]): Promise<unknown> {
    const running = execFileAsync(process.execPath, [DSH, ...args], {
      cwd: this.cwd,
      env: this.env,
      maxBuffer: Infinity,
    })
    running.child.stdin!.end()
    return running
  }

  async measureCommand(name: string, args: string[], runs = 3): Promise<void> {
    reportResult(name, await sampleMedian(runs, () => measureDuration(() => this.runDsh(args))))
  }
}

/** Times full runs of the launcher's options and subcommands, with an empty home and with large ones. */
export async function benchCli(): Promise<void> {
  await benchCommands(new BenchEnvironment())
  await benchBundles(new BenchEnvironment())
  await benchPatch(new BenchEnvironment())
  await benchSkills(new BenchEnvironment())
  await benchSubagents(new BenchEnvironment())
}

async function benchCommands(environment: BenchEnvironment): Promise<void> {
  const lists = ['auth', 'mcp', 'plugin', 'sessions', 'storage'].map((command) => `${command} list`)
  for (const line of ['--version', '--help', DUMP.join(' '), 'web --explain agent-loop', 'doctor', ...lists])
    await environment.measureCommand(`dsh ${line}`, line.split(' '))
  await environment.measureCommand('Scripted task', TASK)
}

async function benchBundles(environment: BenchEnvironment): Promise<void> {
  const names = createRange(50).map((index) => `bundle-${index}`)
  for (const name of names) {
    const manifest = { name, type: 'module', main: 'index.js', dsh: { bundle: { patch: 'patch.yml' } } }
    environment.writeFile(`${name}/package.json`, JSON.stringify(manifest))
    environment.writeFile(`${name}/patch.yml`, `- insert: [{ id: ${name}, name: ${name} }]`)
    environment.writeFile(`${name}/index.js`, createToolPluginSource(name))
  }
  const directories = names.map((name) => `./${name}`)
  await environment.measureCommand('50 bundles: link all', ['plugin', 'add', ...directories], 1)
  await environment.measureCommand('50 bundles: relink one', ['plugin', 'add', directories[0]!])
  await environment.measureCommand('50 bundles: list', ['plugin', 'list'])
  await environment.measureCommand('50 bundles: --dump-config', DUMP)
  await environment.measureCommand('50 bundles: scripted task', TASK)
}

function createToolPluginSource(name: string): string {
  return `import { createTool } from '@dsh/tools'
    import * as z from 'zod'
    export const inject = ['tools']
    export const apply = (ctx) => void ctx.tools.register(createTool({
      name: '${name}',
      description: 'Repeat the text.',
      parameters: z.object({ text: z.string() }),
      output: { schema: z.string(), render: (_args, text) => [{ type: 'text', text }] },
      execute: ({ text }) => text,
    }))`
}

async function benchPatch(environment: BenchEnvironment): Promise<void> {
  const rows = createRange(5000).map(
    (index) => `  - { id: row-${index}, name: ./plugin.mjs, config: { index: ${index} } }`,
  )
  environment.writeFile('patch.yml', ['- insert:', ...rows].join('\n'))
  environment.writeFile('plugin.mjs', 'export function apply() {}')
  await environment.measureCommand('5,000-row patch: --dump-config', ['--patch', 'patch.yml', ...DUMP], 1)
  await environment.measureCommand('5,000-row patch: scripted task', ['--patch', 'patch.yml', ...TASK], 1)
}

async function benchSkills(environment: BenchEnvironment): Promise<void> {
  for (const index of createRange(1000)) {
    const text = `---\ndescription: Do job ${index}.\n---\n${'Follow this step.\n'.repeat(300)}`
    environment.writeFile(`.dsh/skills/job-${index}/SKILL.md`, text)
  }
  await environment.measureCommand('1,000 skills: scripted task', TASK)
}

/** Uses a mock model, because each subagent would rerun a replay script. Only the first response spawns subagents. */
async function benchSubagents(environment: BenchEnvironment): Promise<void> {
  const tool_calls = createRange(100).map((index) => ({
    index,
    id: `call_${index}`,
    function: { name: 'subagent', arguments: JSON.stringify({ prompt: `Do part ${index}.` }) },
  }))
  const first = [`${createSseFrame({ tool_calls }, 'tool_calls')}data: [DONE]\n\n`]
  const server = createServer((request, response) =>
    request
      .resume()
      .on('end', () =>
        response.writeHead(200, { 'content-type': 'text/event-stream' }).end(first.pop() ?? createTextResponse(1)),
      ),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  // Warm up the compile cache.
  await environment.runDsh(TASK)
  environment.env.DEEPSEEK_BASE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  await environment.measureCommand('100 subagents, one request each', ['--profile', 'headless', 'Do it.'], 1)
  server.close()
}
