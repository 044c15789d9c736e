import {
  DEFAULT_SPILL_LIMITS,
  type Environment,
  type ProcessHandle,
  type SpawnSpec,
  type Spill,
  Subprocess,
  SubprocessError,
  type TerminalSize,
} from '@dsh/subprocess'
import { quoteShellWord } from '@dsh/util'
import type { Context } from 'cordis'
import type { Link } from './link.ts'
import { RemoteProcess } from './process.ts'

/** A command line for a POSIX shell. The program's path may start with `~/`. */
export const formatCommand = (program: string, args: string[]): string =>
  [
    program.startsWith('~/') ? `~/${quoteShellWord(program.slice(2))}` : quoteShellWord(program),
    ...args.map(quoteShellWord),
  ].join(' ')

/** Spawns processes on the remote host, with its login environment. */
export class RemoteSubprocess extends Subprocess {
  constructor(
    ctx: Context,
    private readonly link: Link,
  ) {
    super(ctx)
  }

  spawn(spec: SpawnSpec): ProcessHandle {
    return new RemoteProcess(this.link, spec)
  }

  async resolveExecutable(command: string, env?: Environment): Promise<string> {
    return (await this.link.getWorker()).resolveExecutable(command, env)
  }

  /** The native pty library is built for the local host, so the remote host uses `script`. */
  override async inTerminal(argv: readonly string[], { columns, rows }: TerminalSize): Promise<string[]> {
    const script = await this.resolveExecutable('script').catch((cause: unknown) => {
      throw new SubprocessError('NO_TERMINAL', `Terminals need util-linux's script on ${this.link.name}.`, { cause })
    })
    const line = `stty cols ${columns} rows ${rows}; exec ${argv.map(quoteShellWord).join(' ')}`
    return ['env', 'SHELL=/bin/sh', script, '--quiet', '--return', '--flush', '--command', line, '/dev/null']
  }

  protected openSpill(): Spill {
    const { link } = this
    const path = `${link.hostInfo.tempDirectory}/${link.allocateId()}.txt`
    const writeBytes = (bytes: Buffer): void => link.notifyWorker((worker) => worker.appendSpill(path, bytes))
    const closeSpill = (): void => link.notifyWorker((worker) => worker.closeSpill(path))
    return { path, maxBytes: DEFAULT_SPILL_LIMITS.maxSpillBytes, write: writeBytes, close: closeSpill }
  }
}
