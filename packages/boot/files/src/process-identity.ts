import { readFileSync, readlinkSync } from 'node:fs'
import { getErrorCode } from '@dsh/util'
import { computeShortHash } from './hash.ts'

/** Matches the result of `getProcessIdentity`. */
export const IDENTITY_PATTERN = String.raw`[\da-f]{12}-\d+-\d+`

/** The index of `starttime` among the fields of /proc/<pid>/stat that follow the command name. */
const START_TIME_INDEX = 19

let namespaceHash: string | undefined
let currentIdentity: string | undefined

/** `<namespace>-<pid>-<start time>`. The start time, 0 without /proc, tells a process from a later one with its pid. */
export function getProcessIdentity(): string {
  return (currentIdentity ??= `${getNamespaceHash()}-${process.pid}-${readStatus(process.pid)?.startTime ?? 0}`)
}

/** Whether the process has certainly exited. False for one of another host or container, whose pid means nothing here. */
export function hasProcessExited(identity: string): boolean {
  const [namespace, pid, startTime] = identity.split('-')
  if (namespace !== getNamespaceHash()) return false
  const status = readStatus(Number(pid))
  if (status) return status.isZombie || status.startTime !== startTime
  try {
    process.kill(Number(pid), 0)
    return false
  } catch (error) {
    return getErrorCode(error) === 'ESRCH'
  }
}

function getNamespaceHash(): string {
  const { hostname } = process.getBuiltinModule('node:os')
  return (namespaceHash ??= computeShortHash(`${hostname()} ${readPidNamespace()}`))
}

function readPidNamespace(): string {
  try {
    return readlinkSync('/proc/self/ns/pid')
  } catch {
    return ''
  }
}

function readStatus(pid: number): { isZombie: boolean; startTime: string | undefined } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    return { isZombie: fields[0] === 'Z', startTime: fields[START_TIME_INDEX] }
  } catch {
    return undefined
  }
}
