import { spawn, type ChildProcessByStdio } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Readable, Writable } from 'node:stream'
import { onTestFinished } from 'vitest'
import { DSH_BIN } from './bin.ts'
import { startModelServer, type ModelServer } from './model-server.ts'
import { createTempDirectory, writeFiles } from './temp.ts'

export interface Run {
  child: ChildProcessByStdio<Writable, Readable, Readable>
  stdout: string
  stderr: string
  code?: number | null
  ended: Promise<Run>
}

/** An end-to-end test environment for the built `dsh`: a home directory, a workspace and a model server. */
export class Machine {
  // Not under /tmp, which commands may always write to.
  readonly root = createTempDirectory({}, '/var/tmp')
  readonly home = join(this.root, 'home')
  readonly dshHome = join(this.home, '.dsh')
  readonly cwd = join(this.root, 'work')
  bin = DSH_BIN
  readonly env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    HOME: this.home,
    DSH_COMPILE_CACHE: process.env.DSH_COMPILE_CACHE,
    DEEPSEEK_API_KEY: 'sk-test-0123456789',
  }
  model!: ModelServer

  /** `files` are relative to the workspace. */
  constructor(files: Record<string, string | Uint8Array> = {}) {
    mkdirSync(this.home)
    mkdirSync(this.cwd)
    this.write(files)
  }

  write(files: Record<string, string | Uint8Array>): void {
    writeFiles(this.cwd, files)
  }

  read(path: string): string {
    return readFileSync(resolve(this.cwd, path), 'utf8')
  }

  /** Starts a model server, which later runs use as DeepSeek. */
  async play(...args: Parameters<typeof startModelServer>): Promise<ModelServer> {
    const model = await startModelServer(...args)
    onTestFinished(() => model.close())
    this.env.DEEPSEEK_BASE_URL = model.url
    return (this.model = model)
  }

  /** The tool results in the last model request. */
  get results(): unknown[] {
    return this.model.requests.at(-1)!.messages.flatMap(({ role, content }) => (role === 'tool' ? [content] : []))
  }

  /** Starts `dsh`, or the command `wrapper` with dsh's command line as its arguments. Its stdin stays open. */
  start(args: string[], wrapper: string[] = []): Run {
    const [command, ...rest] = [...wrapper, process.execPath, this.bin, ...args]
    // Without a server, requests go to a closed loopback port rather than to the real provider.
    const env = { DEEPSEEK_BASE_URL: 'http://127.0.0.1:1', ...this.env }
    const child = spawn(command!, rest, { cwd: this.cwd, env })
    const ended = once(child, 'close').then(([code]) => Object.assign(run, { code: code as number | null }))
    const run: Run = { child, stdout: '', stderr: '', ended }
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => (run.stdout += chunk))
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => (run.stderr += chunk))
    // Ignore EPIPE: dsh may exit without reading stdin.
    child.stdin.on('error', () => {})
    onTestFinished(async () => {
      child.kill('SIGKILL')
      await ended
    })
    return run
  }

  dsh(args: string[], input: string | Uint8Array = ''): Promise<Run> {
    const run = this.start(args)
    run.child.stdin.end(input)
    return run.ended
  }

  /** Runs `dsh plugin add`. A relative `bundle` path is resolved against the test process's working directory. */
  async install(bundle: string, profile = 'headless'): Promise<void> {
    const { code, stderr } = await this.dsh(['plugin', '--profile', profile, 'add', resolve(bundle)])
    if (code !== 0) throw new Error(`dsh plugin add exited with ${code}: ${stderr}`)
  }

  headless(...args: string[]): Promise<Run> {
    return this.dsh(['--profile', 'headless', ...args])
  }
}
