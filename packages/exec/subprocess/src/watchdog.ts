import { randomUUID } from 'node:crypto'
import type { Socket } from 'node:net'

/** Kills the last received list of groups. With /proc, the tag also identifies processes that left their group. */
const SCRIPT = `
while read -r line; do groups=$line; done
for group in $groups; do kill -9 -"$group"; done
for file in $(grep -lszxF "$1" /proc/[0-9]*/environ); do pid=\${file#/proc/}; kill -9 "\${pid%/environ}"; done
`
const TAG = 'STARTED_BY_AGENT'

/** A separate process that kills dsh's descendants when its stdin closes, even if dsh crashed. */
export class Watchdog {
  /** For the environment of every child. */
  readonly tag = { [TAG]: randomUUID() }
  private input: Socket | undefined

  /** Replaces the list of process groups. The first call spawns the watchdog. */
  watch(groups: readonly number[]): void {
    // Windows terminates children with their parent, through the job object that Node assigns them to.
    if (process.platform === 'win32') return
    this.input ??= this.start()
    this.input?.write(`${groups.join(' ')}\n`)
  }

  release(): void {
    this.input?.end()
  }

  private start(): Socket | undefined {
    const { spawn } = process.getBuiltinModule('node:child_process')
    const child = spawn('/bin/sh', ['-c', SCRIPT, 'dsh-watchdog', `${TAG}=${this.tag[TAG]}`], {
      cwd: '/',
      env: { PATH: '/usr/bin:/bin:/run/current-system/sw/bin' },
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    })
    // If the watchdog fails to start, children are still terminated on every exit except SIGKILL.
    child.on('error', () => {}).unref()
    return (child.stdin as Socket | null)?.on('error', () => {}).unref()
  }
}
