import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { EXIT, ExitError } from '@dsh/boot'
import { replaceFile, computeShortHash, tryLock } from '@dsh/files'
import { addUsage, type Usage } from '@dsh/llm'
import { NO_USAGE } from '@dsh/session'
import type { Result, Task } from './tasks.ts'

/** The stored record of one task. `spent` includes aborted and failed attempts. */
interface Entry {
  spent: Usage
  result?: Result
}

/** Stores the results and usage of one task file. Each task has a file, replaced atomically for crash safety. */
export class Journal {
  /** Distinguishes this batch's queue jobs from those of other batches. */
  private readonly id: string
  private readonly entriesDirectory: string

  private constructor(
    readonly directory: string,
    readonly release: () => void,
    fresh: boolean,
  ) {
    this.entriesDirectory = join(directory, 'results')
    if (fresh) rmSync(this.entriesDirectory, { recursive: true, force: true })
    mkdirSync(this.entriesDirectory, { recursive: true, mode: 0o700 })
    const file = join(this.entriesDirectory, 'batch-id')
    if (!existsSync(file)) replaceFile(file, randomUUID())
    this.id = readFileSync(file, 'utf8')
  }

  static async open(home: string, file: string, fresh = false): Promise<Journal> {
    const name = `${basename(file, '.jsonl').slice(0, 40)}-${computeShortHash(realpathSync(file))}`
    const release = await tryLock(join(home, 'batches/.locks'), name)
    if (!release) throw new ExitError(EXIT.usage, `another dsh is running ${file}.`)
    return new Journal(join(home, 'batches', name), release, fresh)
  }

  /** The key is a hash of `task`, so an edited task runs again. */
  getKey(task: Task): string {
    return `task-${computeShortHash(this.id + JSON.stringify(task))}`
  }

  getResult(key: string): Result | undefined {
    return this.readEntry(`${key}.json`).result
  }

  /** Returns the accumulated usage of each task. */
  listUsage(): Usage[] {
    const names = readdirSync(this.entriesDirectory).filter((name) => name.endsWith('.json'))
    return names.map((name) => this.readEntry(name).spent)
  }

  /** Stores an attempt, and returns the result to print. An `error` result is not stored, so its task is retried. */
  recordAttempt(key: string, usage: Usage, attemptResult: Result | undefined): Result | undefined {
    const result = attemptResult?.log ? { ...attemptResult, log: this.storeLog(attemptResult.log) } : attemptResult
    const spent = addUsage(this.readEntry(`${key}.json`).spent, usage)
    const entry: Entry = { spent, result: result?.reason === 'error' ? undefined : result }
    replaceFile(join(this.entriesDirectory, `${key}.json`), JSON.stringify(entry))
    return result
  }

  private storeLog(text: string): string {
    const file = join(this.directory, 'logs', `${randomUUID()}.jsonl`)
    replaceFile(file, text)
    return file
  }

  private readEntry(name: string): Entry {
    const file = join(this.entriesDirectory, name)
    return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Entry) : { spent: NO_USAGE }
  }
}
