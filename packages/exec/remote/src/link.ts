import { readFileSync } from 'node:fs'
import { PassThrough, type Readable, type Writable } from 'node:stream'
import type { Policy } from '@dsh/sandbox'
import { CodedError, getErrorMessage, waitWithTimeout } from '@dsh/util'
import type { BirpcReturn } from 'birpc'
import { type HostInfo, type HostCalls, openChannel, type WirePolicy, type WorkerCalls } from './protocol.ts'

const WORKER_URL = new URL(
  import.meta.url.endsWith('.ts') ? '../../../../apps/cli/dist/remote-worker.js' : 'remote-worker.js',
  import.meta.url,
)

/** Marks the start of the loader's output, which may follow the output of a login script. */
const HANDSHAKE_MARKER = '\0dsh-remote\0'
const LOGIN_TIMEOUT_MS = 60_000

/** For `node -e`: reads `argv[1]` bytes of script from stdin, and runs it. It contains no single quote. */
const LOADER_SCRIPT = [
  'const [major, minor] = process.versions.node.split(".").map(Number)',
  'if (major < 20 || (major == 20 && minor < 9)) console.error("Node 20.9 or later is needed"), process.exit(1)',
  `fs.writeSync(1, ${JSON.stringify(HANDSHAKE_MARKER)})`,
  'const script = Buffer.alloc(+process.argv[1])',
  'for (let at = 0; at < script.length; ) at += fs.readSync(0, script, at, script.length - at) || process.exit(1)',
  'new Function("require", script.toString())(require)',
].join(';')

/** One run of a command on the remote machine. */
export interface Connection {
  input: Writable
  output: Readable
  /** Resolves to the reason for the disconnection. */
  ended: Promise<string>
}

export type Worker = BirpcReturn<WorkerCalls, HostCalls>

/** The output callbacks of one remote process. */
export interface Listener {
  onOutput: (...args: Rest<HostCalls['writeOutput']>) => Promise<void>
  onCollected: (...args: Rest<HostCalls['updateCollector']>) => void
}
type Rest<F> = F extends (id: number, ...rest: infer R) => unknown ? R : never

/** The single connection to a remote host. After a disconnection, the next call reconnects. */
export class Link {
  readonly listeners = new Map<number, Listener>()
  /** Reported by the latest connection. */
  hostInfo!: HostInfo
  private currentWorker: Promise<Worker> | undefined
  private connection: Connection | undefined
  private readonly policyIds = new WeakMap<Policy, number>()
  private lastId = 0

  /** `connect` runs Node on the remote host with `nodeArgs`. */
  constructor(
    readonly name: string,
    private readonly cwd: string,
    private readonly connect: (nodeArgs: string[]) => Connection,
  ) {}

  getWorker(): Promise<Worker> {
    return (this.currentWorker ??= this.open())
  }

  /** A no-op while disconnected, because the resources of the previous connection were released with it. */
  notifyWorker(call: (worker: Worker) => unknown): void {
    this.currentWorker?.then(call).catch(() => {})
  }

  allocateId(): number {
    return ++this.lastId
  }

  serializePolicy(policy: Policy): WirePolicy {
    if (!this.policyIds.has(policy)) this.policyIds.set(policy, this.allocateId())
    const { session: _session, isRemote: _isRemote, ...fields } = policy
    return { ...fields, id: this.policyIds.get(policy)! }
  }

  async close(): Promise<void> {
    this.connection?.input.end()
    await this.connection?.ended
  }

  private async open(): Promise<Worker> {
    const script = readFileSync(WORKER_URL)
    const { input, output, ended } = (this.connection = this.connect(['-e', LOADER_SCRIPT, String(script.length)]))
    const { listeners } = this
    input.on('error', () => {})
    const { rest, handshake } = skipToHandshake(output)
    const worker = openChannel<WorkerCalls, HostCalls>(rest, input, {
      writeOutput: async (id, ...args) => listeners.get(id)?.onOutput(...args),
      updateCollector: async (id, ...args) => listeners.get(id)?.onCollected(...args),
    })
    const disconnected = ended.then((reason) => {
      const hint = 'What was running there has been ended, and the next call connects again.'
      this.currentWorker = undefined
      worker.$close(new CodedError('REMOTE_LOST', `the connection to ${this.name} was lost (${reason}). ${hint}`))
      throw new Error(reason)
    })
    try {
      // Before the handshake, stdin may be read by a login prompt, or by a shell that would execute the script.
      const started = Promise.race([handshake, disconnected])
      if (!(await waitWithTimeout(LOGIN_TIMEOUT_MS, started)))
        throw new Error('Node did not start within a minute. Does a login script there wait for input?')
      await started
      input.write(script)
      this.hostInfo = await Promise.race([worker.getHostInfo(this.cwd), disconnected])
      return worker
    } catch (cause) {
      input.end()
      throw new CodedError('REMOTE_UNREACHABLE', `cannot work on ${this.name}: ${getErrorMessage(cause)}`, { cause })
    }
  }
}

function skipToHandshake(output: Readable): { rest: Readable; handshake: Promise<void> } {
  const rest = new PassThrough()
  let received = Buffer.alloc(0)
  const handshake = new Promise<void>((resolve) => {
    output.on('data', function scanForMarker(bytes: Buffer) {
      received = Buffer.concat([received.subarray(-HANDSHAKE_MARKER.length), bytes])
      const markerIndex = received.indexOf(HANDSHAKE_MARKER)
      if (markerIndex < 0) return
      rest.write(received.subarray(markerIndex + HANDSHAKE_MARKER.length))
      output.off('data', scanForMarker).pipe(rest)
      resolve()
    })
  })
  // An undecodable reply must close the connection, or its call would never settle.
  rest.on('error', () => output.destroy())
  return { rest, handshake }
}
