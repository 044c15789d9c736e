import { closeSync, fdatasync, ftruncateSync, fstatSync, mkdirSync, openSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { promisify } from 'node:util'
import { syncDirectory } from '@dsh/files'
import { position, SessionError, type Session } from '@dsh/session'
import { errorChain, Queue } from '@dsh/util'
import { encodeLines } from './format.ts'

const syncData = promisify(fdatasync)

/** Appends one session to its file. It tracks only an offset in the log, so a failed write can be retried. */
export class LogWriter {
  private readonly session: Session
  private readonly file: string
  private readonly onChange: () => void
  private fd: number | undefined
  /** The number of events in the file; `undefined` until the file exists. */
  private storedCount: number | undefined
  /** The byte length of the complete lines. After a failed write, the file may be longer. */
  private size = 0
  private torn = false
  private unsynced = false
  private isDirectorySynced: boolean
  private readonly syncQueue = new Queue()

  /**
   * `storedCount` is the number of events in an existing file. `onChange` is called after a write that starts or ends
   * a turn, or occurs outside one.
   */
  constructor(session: Session, file: string, storedCount: number | undefined, onChange: () => void) {
    this.onChange = onChange
    this.session = session
    this.file = file
    this.storedCount = storedCount
    this.isDirectorySynced = storedCount !== undefined
  }

  /** Writes new events to the OS cache, where they survive a process crash. Synchronous: it takes microseconds. */
  write(): void {
    const { session, storedCount = 0 } = this
    if (storedCount === session.seq) return
    try {
      const fd = (this.fd ??= this.openFile())
      if (this.torn) ftruncateSync(fd, this.size)
      const events = session.snapshotEvents(storedCount)
      const bytes = encodeLines(this.size ? events : [session.header, ...events])
      this.torn = true
      writeFileSync(fd, bytes)
      this.torn = false
      this.size += bytes.length
      this.storedCount = session.seq
      this.unsynced = true
      if (!session.fold(position).inTurn || events.some(({ type }) => type === 'turn/start')) this.onChange()
    } catch (cause) {
      throw this.createWriteError(cause)
    }
  }

  /** Writes new events and waits for `fdatasync`. */
  async sync(): Promise<void> {
    this.write()
    await this.syncQueue.run(() => this.syncFile())
  }

  /** Call `sync` first: this writes nothing. */
  async close(): Promise<void> {
    await this.syncQueue.idle
    if (this.fd !== undefined) closeSync(this.fd)
  }

  private openFile(): number {
    const isNew = this.storedCount === undefined
    if (isNew) mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 })
    const fd = openSync(this.file, isNew ? 'ax' : 'a', 0o600)
    this.size = fstatSync(fd).size
    return fd
  }

  private async syncFile(): Promise<void> {
    if (!this.unsynced) return
    this.unsynced = false
    try {
      await syncData(this.fd!)
      if (!this.isDirectorySynced) syncDirectory(dirname(this.file))
      this.isDirectorySynced = true
    } catch (cause) {
      this.unsynced = true
      throw this.createWriteError(cause)
    }
  }

  private createWriteError(cause: unknown): Error {
    const message = `The session could not be saved to ${this.file}: ${errorChain(cause)}`
    return new SessionError('SESSION_WRITE_FAILED', message, { cause })
  }
}
