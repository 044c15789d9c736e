// Reads process information from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs'

interface RunningProcess {
  pid: number
  group: number
  session: number
}

/** The index of `num_threads` among the stat fields that follow the process name. */
const THREAD_COUNT_INDEX = 17

export const isRunning = (pid: number): boolean => readProcessInfo(pid) !== undefined

/** The processes of a session, without its zombies. */
export function listSessionProcesses(session: number): RunningProcess[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => readProcessInfo(Number(name)) ?? [])
    .filter((processInfo) => processInfo.session === session)
}

function readProcessInfo(pid: number): RunningProcess | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    const [state, , group, session] = fields
    // A process whose main thread has exited has the state Z while its other threads run.
    if (state === 'Z' && fields[THREAD_COUNT_INDEX] === '1') return undefined
    return { pid, group: Number(group), session: Number(session) }
  } catch {
    return undefined
  }
}
