import { isRunning, listSessionProcesses } from './proc.ts'

const POLL_INTERVAL_MS = 500
const TERMINATION_POLL_INTERVAL_MS = 10
const TASKKILL = `${process.env.SystemRoot}\\System32\\taskkill.exe`

/** The process group that a child leads. It exists while any descendant is a member. */
export class ProcessGroup {
  /** Resolves once the group is empty, or has been killed. */
  readonly exited: Promise<void>

  private readonly graceMs: number
  /** Cleared when the group exits, because the system may reuse the id. */
  private id: number | undefined
  private resolve!: () => void
  private pollTimer: NodeJS.Timeout | undefined
  private killTimer: NodeJS.Timeout | undefined
  /** The pids that were running at the last scan of /proc, which is too slow to repeat at each poll. */
  private runningPids: number[] = []

  constructor(id: number | undefined, graceMs: number) {
    this.id = id
    this.graceMs = graceMs
    this.exited = new Promise((resolve) => (this.resolve = resolve))
    if (id === undefined) this.markExited()
  }

  /** Other descendants emit no exit event, so the group is polled after the leader exits. */
  handleLeaderExit(): void {
    if (!this.killTimer && this.sendSignal(0))
      this.pollTimer = setInterval(() => this.sendSignal(0), POLL_INTERVAL_MS).unref()
  }

  terminate(): void {
    if (this.killTimer) return
    if (!this.signalSession('SIGTERM')) return
    clearInterval(this.pollTimer)
    this.pollTimer = setInterval(() => this.pollExit(), TERMINATION_POLL_INTERVAL_MS)
    this.killTimer = setTimeout(() => this.kill(), this.graceMs)
  }

  kill(): void {
    this.signalSession('SIGKILL')
    this.markExited()
  }

  /** Signalling a zombie succeeds, and in a container an orphan may remain a zombie indefinitely. */
  private pollExit(): void {
    if (process.platform !== 'linux') return void this.sendSignal(0)
    if (this.runningPids.some(isRunning)) return
    this.runningPids = listSessionProcesses(this.id!).map(({ pid }) => pid)
    if (this.runningPids.length) return
    // The scan misses a process that was forked while it ran.
    this.sendSignal('SIGKILL')
    this.markExited()
  }

  private signalSession(signal: NodeJS.Signals): boolean {
    const { id } = this
    const isAlive = this.sendSignal(signal)
    if (id !== undefined && process.platform === 'linux') signalOtherGroups(id, signal)
    return isAlive
  }

  private sendSignal(signal: NodeJS.Signals | 0): boolean {
    if (this.id === undefined) return false
    try {
      if (process.platform !== 'win32') return process.kill(-this.id, signal)
      // Windows has no process groups, but taskkill can terminate a process tree.
      if (signal)
        process.getBuiltinModule('node:child_process').spawnSync(TASKKILL, ['/PID', String(this.id), '/T', '/F'])
      return process.kill(this.id, 0)
    } catch {
      this.markExited()
      return false
    }
  }

  private markExited(): void {
    this.id = undefined
    clearInterval(this.pollTimer)
    clearTimeout(this.killTimer)
    this.resolve()
  }
}

/** Programs such as `timeout` create a new process group, but remain in the session of `leader`. */
function signalOtherGroups(leader: number, signal: NodeJS.Signals): void {
  for (const { pid, group } of listSessionProcesses(leader)) {
    try {
      if (group !== leader) process.kill(pid, signal)
    } catch {
      // The process has already exited.
    }
  }
}
