import { randomUUID } from 'node:crypto'
import type { Socket } from 'node:net'
import type { Exit, ProcessHandle, SpawnSpec, Subprocess } from '@dsh/subprocess'
import { quoteShellWord } from '@dsh/util'
import { MarkedOutput } from './marked-output.ts'

/**
 * Starts a new bash, which reads and runs one command, and then writes the marker and the status to both outputs.
 * A remaining process has 100 ms to finish writing. If it is still running, the runner exits, because they share
 * the outputs and the process group. Such a process is detected as a new orphan, which excludes the children of a
 * background job. A process that exits during the scan may have forked, so it also counts.
 * A runner that is a subreaper, as its second argument states, lists its children instead of the host's processes.
 * The outputs pass through pipes, because Node provides sockets, which cannot be opened as /dev/stdout.
 */
const RUNNER_SCRIPT = String.raw`
exec > >(trap '' TERM; exec cat) 2> >(trap '' TERM; exec cat >&2)
trap '_state=gone' TERM
_children=$(test "$2" = subreaper && echo /proc/$$/task/$$/children)
_list_processes() {
  [[ -e $_children ]] || { printf -v $1 '%s ' /proc/[0-9]*; return; }
  read -r _pids <$_children
  printf -v $1 '/proc/%s ' $_pids
}
_has_orphan() {
  _list_processes _after
  [[ $_after != "$_before" ]] || return
  for _process in $_after; do
    [[ $_before != *"$_process "* ]] || continue
    _stat=
    read -r -d '' _stat 2>/dev/null <$_process/stat
    [[ ! $_stat || $_stat =~ \)\ .\ (1|$$)\ [^\)]*$ ]] && return
  done
  return 1
}
_state=idle
while [[ $_state == idle ]]; do
  _list_processes _before
  bash --norc -c 'IFS= read -r -d "" _line || kill $PPID; exec </dev/null; eval "unset _line; $_line"'
  _status=$?
  for _try in {1..10}; do
    _has_orphan || break
    ((_try < 10)) || _state=gone
    sleep 0.01
  done
  printf '%s%03d%s' "$1" $_status $_state
  printf '%s%03d%s' "$1" $_status $_state >&2
done
`
const OUTPUTS = ['stdout', 'stderr'] as const

/** Whether a runner can execute the spec instead of a dedicated process. */
export function canUseRunner({ stdio, argv }: SpawnSpec): boolean {
  const collected = OUTPUTS.every((name) => typeof stdio[name] === 'object')
  return collected && stdio.stdin === 'ignore' && !argv.some((arg) => arg.includes('\0'))
}

/** A persistent shell in a sandbox that prestarts the next command's bash, to reduce latency. */
export class Runner {
  isIdle = true
  private readonly subprocess: Subprocess
  private readonly child: ProcessHandle
  private readonly marker = `\x01${randomUUID()}`
  private readonly outputs: Record<'stdout' | 'stderr', MarkedOutput>
  private onExit: ((exit: Exit) => void) | undefined

  /** `start` runs a command line inside the sandbox, with all three streams piped. */
  constructor(subprocess: Subprocess, start: (argv: string[]) => ProcessHandle) {
    this.subprocess = subprocess
    this.child = start(['bash', '--norc', '-c', RUNNER_SCRIPT, 'sandbox', this.marker])
    const marker = Buffer.from(this.marker)
    this.outputs = { stdout: new MarkedOutput(marker), stderr: new MarkedOutput(marker) }
    for (const name of OUTPUTS) this.child[name]!.on('data', (chunk: Buffer) => this.outputs[name].push(chunk))
    const ended = this.child.done.catch(() => ({ exitCode: 127, signal: null }))
    void ended.then(async (exit) => {
      this.isIdle = false
      // The pipes may still contain output, but an orphan process may keep them open indefinitely.
      await Promise.race([
        Promise.all(OUTPUTS.map((name) => waitForClose(this.child[name] as Socket))),
        waitForDrainTimeout(),
      ])
      this.onExit?.(exit)
    })
  }

  run({ argv, cwd, stdio, signal }: SpawnSpec): ProcessHandle {
    signal?.throwIfAborted()
    this.isIdle = false
    const collected = {
      stdout: this.subprocess.createCollector(stdio.stdout),
      stderr: this.subprocess.createCollector(stdio.stderr),
    }
    let ownsProcess = true
    let isTerminated = false
    const terminateCommand = (): void => {
      isTerminated ||= ownsProcess
      if (ownsProcess) this.child.terminate()
    }
    signal?.addEventListener('abort', terminateCommand)

    const done = new Promise<Exit>((resolve) => {
      this.onExit = resolve
      void Promise.all(OUTPUTS.map((name) => this.outputs[name].collectUntilMarker(collected[name]))).then(
        ([trailer]) => {
          ownsProcess = isTerminated || !trailer!.endsWith('idle')
          resolve({ exitCode: Number.parseInt(trailer!, 10), signal: null })
        },
      )
    }).finally(() => {
      signal?.removeEventListener('abort', terminateCommand)
      for (const name of OUTPUTS) this.outputs[name].end()
      this.isIdle = !ownsProcess
    })
    this.child.stdin!.write(`cd -P -- ${quoteShellWord(cwd)} || exit; ${toScript(argv)}\0`)

    const waitForExit = async (abortSignal?: AbortSignal): Promise<boolean> => {
      await done
      return !ownsProcess || this.child.waitForExit(abortSignal)
    }
    return { pid: this.child.pid, collected, done, terminate: terminateCommand, waitForExit }
  }

  /** Makes the runner exit after the current command, if any. */
  closeInput(): void {
    this.child.stdin!.end()
  }
}

/** The prestarted bash is equivalent to one that `argv` would start, so it evaluates a bash script directly. */
function toScript(argv: readonly string[]): string {
  const isScript = argv.length === 4 && argv.slice(0, 3).join(' ') === 'bash --norc -c'
  return isScript ? `eval ${quoteShellWord(argv[3]!)}` : `exec -- ${argv.map(quoteShellWord).join(' ')}`
}

function waitForClose(stream: Socket): Promise<unknown> {
  return stream.readableEnded ? Promise.resolve() : new Promise((resolve) => stream.once('close', resolve))
}

const waitForDrainTimeout = (): Promise<unknown> => new Promise((resolve) => setTimeout(resolve, 500).unref())
