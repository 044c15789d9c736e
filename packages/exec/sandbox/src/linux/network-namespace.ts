import type { Socket } from 'node:net'
import { SocketRelay } from '../network/relay.ts'
import type { InitProcess } from './init-process.ts'

/** The absolute paths of the programs that join a namespace and start the relay. */
interface Programs {
  nsenter: string
  perl: string | undefined
}

/** A network namespace that a session's sandboxes share. The first creates it, and the relay keeps it alive. */
export class NetworkNamespace {
  relay: SocketRelay | undefined
  private readonly onProxyConnection: (client: Socket) => void
  private lastStart: Promise<unknown> = Promise.resolve()
  private isClosed = false

  constructor(onProxyConnection: (client: Socket) => void) {
    this.onProxyConnection = onProxyConnection
  }

  /**
   * Starts an init process in this namespace. `start` receives the argv prefix that joins it, which is empty if the
   * process must create it. A sandbox that joins is nested in the user namespace that owns the network.
   */
  startMember(
    { nsenter, perl }: Programs,
    start: (joinArgv: string[]) => Promise<InitProcess>,
  ): Promise<{ initProcess: InitProcess; joinArgv: string[] }> {
    const createJoinArgv = (pid: number): string[] => [
      nsenter,
      `--target=${pid}`,
      '--user',
      '--net',
      '--preserve-credentials',
      '--',
    ]
    const starting = this.lastStart.then(async () => {
      await this.relay?.ready
      const joinArgv = this.relay?.isRunning ? createJoinArgv(this.relay.pid) : []
      const initProcess = await start(joinArgv)
      if (!joinArgv.length && !this.isClosed)
        this.relay = new SocketRelay(createJoinArgv(initProcess.pid), perl, this.onProxyConnection)
      return { initProcess, joinArgv }
    })
    this.lastStart = starting.catch(() => {})
    return starting
  }

  close(): void {
    this.isClosed = true
    this.relay?.close()
  }
}
