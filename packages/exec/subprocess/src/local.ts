import { basename, resolve } from 'node:path'
import type { Credentials } from '@dsh/settings'
import { Service, type Context } from 'cordis'
import * as z from 'zod'
import type { Spill } from './collector.ts'
import { createEnvironmentBuilder } from './environment.ts'
import { findExecutable } from './executable.ts'
import { LocalProcess, type SpawnFunction } from './process.ts'
import {
  Subprocess,
  SubprocessError,
  type Environment,
  type ProcessHandle,
  type SpawnSpec,
  type TerminalSize,
} from './service.ts'
import { DEFAULT_SPILL_LIMITS, SpillDirectory } from './spill-directory.ts'
import { Watchdog } from './watchdog.ts'

const Config = z
  .strictObject({
    /** Variables that children inherit even if their names match the secret patterns. */
    allowEnv: z.array(z.string()).default([]),
    /** Maximum size of one spill file. */
    maxSpillBytes: z.int().positive().default(DEFAULT_SPILL_LIMITS.maxSpillBytes),
    /** Maximum total size of the spill files. Beyond it, the oldest are deleted. */
    maxTotalSpillBytes: z.int().positive().default(DEFAULT_SPILL_LIMITS.maxTotalSpillBytes),
  })
  .prefault({})

/** Starts processes on this machine. */
export default class LocalSubprocess extends Subprocess {
  static readonly Config = Config

  private readonly activeProcesses = new Set<LocalProcess>()
  private readonly buildEnvironment: (overlay?: Environment) => Environment
  private readonly spills: SpillDirectory
  private readonly watchdog = new Watchdog()
  private spawnFunction: SpawnFunction | undefined

  constructor(ctx: Context, config: z.output<typeof Config>) {
    super(ctx)
    let credentials: Credentials | undefined
    ctx.inject(['credentials'], (inner) => void (credentials = inner.credentials))
    this.buildEnvironment = createEnvironmentBuilder(
      config.allowEnv,
      (value) => credentials?.containsKey(value) ?? false,
    )
    this.spills = new SpillDirectory(config)
    ctx.effect(() => {
      // An exit without disposal, such as a crash, allows no grace period.
      const releaseResources = (): void => {
        for (const child of this.activeProcesses) child.group.kill()
        this.spills.remove()
      }
      process.on('exit', releaseResources)
      return async () => {
        for (const child of this.activeProcesses) child.terminate()
        await Promise.all([...this.activeProcesses].map((child) => child.waitForExit()))
        process.off('exit', releaseResources)
        releaseResources()
        this.watchdog.release()
      }
    })
  }

  /** Node cannot start a `.cmd` shim, which needs cmd.exe and its quoting rules. */
  async [Service.init](): Promise<void> {
    if (process.platform !== 'win32') return
    const { spawn } = await import('cross-spawn')
    // cross-spawn would search the working directory before PATH.
    this.spawnFunction = (command, args, options) => {
      const path = findExecutable(
        basename(command) === command ? command : resolve(String(options.cwd), command),
        options.env,
      )
      if (!path) throw Object.assign(new Error(`${command} was not found`), { code: 'ENOENT' })
      return spawn(path, args, options)
    }
  }

  spawn(spec: SpawnSpec): ProcessHandle {
    const { activeProcesses, watchdog } = this
    const updateWatchdog = (): void => watchdog.watch([...activeProcesses].flatMap(({ pid }) => pid ?? []))
    if (!activeProcesses.size) updateWatchdog()
    const env = this.buildEnvironment({ ...spec.env, ...watchdog.tag })
    const child = new LocalProcess({ ...spec, env }, (mode) => this.createCollector(mode), this.spawnFunction)
    activeProcesses.add(child)
    updateWatchdog()
    void child.waitForExit().then(() => activeProcesses.delete(child) && updateWatchdog())
    return child
  }

  override listRemovedVariables(): string[] {
    const env = this.buildEnvironment()
    return Object.keys(process.env).filter((name) => !(name in env))
  }

  async resolveExecutable(command: string, env?: Environment): Promise<string> {
    const executablePath = findExecutable(command, env)
    if (!executablePath)
      throw new SubprocessError('EXECUTABLE_NOT_FOUND', `${command} was not found. Install it or fix PATH.`)
    return executablePath
  }

  override async inTerminal(argv: readonly string[], size: TerminalSize): Promise<string[]> {
    return (await import('./terminal.ts')).createRelayArgv(argv, size)
  }

  protected openSpill(): Spill {
    return this.spills.open()
  }
}
