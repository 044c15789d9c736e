import type { ToolCall } from '@dsh/tools'

/** A TCP port of a job, and the URL that reaches it from the host. */
export interface ForwardedPort {
  port: number
  url: string
}

export type NetworkCaller = Pick<ToolCall, 'agent' | 'name' | 'callId'>

const MAX_NOTICE_COUNT = 10

/** The network events and sandbox notices of one command. A process that is spawned without one does not use the proxy. */
export class NetworkActivity {
  readonly caller: NetworkCaller
  readonly command: string
  /** The ports that a job listens on are forwarded to the host. */
  readonly isJob: boolean
  /** Receives a promise that settles when a pending approval is decided. */
  onApproval: ((decision: Promise<unknown>) => void) | undefined
  onPortsChange: ((ports: ForwardedPort[]) => void) | undefined
  private readonly notices = new Set<string>()

  constructor({ agent, name, callId }: NetworkCaller, command: string, isJob = false) {
    this.isJob = isJob
    this.caller = { agent, name, callId }
    this.command = command
  }

  addNotice(text: string): void {
    if (this.notices.size < MAX_NOTICE_COUNT) this.notices.add(text)
  }

  /** Consumes the notices for the model, one per line. */
  readNotices(): string {
    const text = [...this.notices].map((notice) => `[${notice}]`).join('\n')
    this.notices.clear()
    return text
  }
}
