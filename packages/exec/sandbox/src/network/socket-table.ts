import { readdir, readFile, readlink } from 'node:fs/promises'

export interface TcpSocket {
  port: number
  inode: string
  isListening: boolean
  /** The loopback address that reaches the socket. */
  loopbackAddress: string
}

const LISTEN_STATE = '0A'
const readOptionalFile = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '')

/** The TCP sockets in the network namespace of the process `pid`. */
export async function listSockets(pid: number): Promise<TcpSocket[]> {
  const tables = await Promise.all(['tcp', 'tcp6'].map((name) => readOptionalFile(`/proc/${pid}/net/${name}`)))
  return tables
    .flatMap((table) => table.split('\n').slice(1, -1))
    .map((line) => {
      const fields = line.trim().split(/\s+/)
      const [address, port] = fields[1]!.split(':')
      return {
        port: Number.parseInt(port!, 16),
        inode: fields[9]!,
        isListening: fields[3] === LISTEN_STATE,
        loopbackAddress: toLoopbackAddress(address!),
      }
    })
}

export async function listListeners(pid: number): Promise<TcpSocket[]> {
  return (await listSockets(pid)).filter(({ isListening }) => isListening)
}

/** The socket inodes that are open in the process group `leaderPid`, or in a descendant of one of its members. */
export async function listSocketInodes(leaderPid: number | undefined): Promise<Set<string>> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name))
  const processes = await Promise.all(
    pids.map(async (pid) => {
      const stat = await readOptionalFile(`/proc/${pid}/stat`)
      const [, parentPid, groupId] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
      return { pid, parentPid, groupId }
    }),
  )
  const members = new Set(processes.filter(({ groupId }) => groupId === String(leaderPid)).map(({ pid }) => pid))
  for (const member of members) for (const { pid, parentPid } of processes) if (parentPid === member) members.add(pid)
  const targets = (await Promise.all([...members].map(listDescriptorTargets))).flat()
  return new Set(targets.flatMap((target) => /^socket:\[(\d+)\]$/.exec(target)?.[1] ?? []))
}

async function listDescriptorTargets(pid: string): Promise<string[]> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => [])
  return Promise.all(descriptors.map((descriptor) => readlink(`/proc/${pid}/fd/${descriptor}`).catch(() => '')))
}

/** `hexAddress` consists of little-endian 32-bit words. An IPv4-mapped address ends with the IPv4 word. */
function toLoopbackAddress(hexAddress: string): string {
  const bytes = Buffer.from(hexAddress.slice(-8), 'hex').reverse()
  if (bytes[0] === 127) return bytes.join('.')
  return hexAddress.length === 8 ? '127.0.0.1' : '::1'
}
