import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { openSqlite } from '@dsh/files'
import { getErrorCode, errorChain, Queue } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import type {} from './index.ts'
import type { Tables } from './tables.ts'

export const name = 'session-query'
export const inject = ['sessionPersistence']

export const Config = z.strictObject({ root: z.string().min(1) })

/** Increment the number when the schema or tokenization changes. The new file is then built from the logs. */
const FILE = 'sessions-2.sqlite'
const OBSOLETE_FILE = 'sessions-1.sqlite'

const UNWRITABLE_CODES = /^(SQLITE_(FULL|READONLY|CANTOPEN|IOERR)|ENOSPC|EDQUOT|EROFS|EACCES)/

/** Serves queries from an SQLite index, which is opened and updated lazily. */
export function apply(ctx: Context, { root }: z.output<typeof Config>): void {
  const path = join(root, FILE)
  let tables: Tables | undefined
  let isInMemory = false
  const queue = new Queue()
  const closing = new AbortController()
  const { signal } = closing

  async function openTables(): Promise<Tables> {
    const { Tables } = await import('./tables.ts')
    // An obsolete index would retain the text of deleted sessions.
    if (!tables && !isInMemory) deleteDatabase(join(root, OBSOLETE_FILE))
    return (tables ??= new Tables(await openSqlite(isInMemory ? ':memory:' : path, { synchronous: 'normal' })))
  }

  async function getUpdatedTables(): Promise<Tables> {
    const { updateIndex } = await import('./indexer.ts')
    const logWarning = (error: unknown): void => ctx.logger.warn('%s', errorChain(error))
    await updateIndex({ tables: await openTables(), logs: ctx.sessionPersistence, warn: logWarning, signal })
    return tables!
  }

  async function getSearchableTables(): Promise<Tables> {
    const { updateFullTextIndex } = await import('./indexer.ts')
    await updateFullTextIndex(await getUpdatedTables(), signal)
    return tables!
  }

  /**
   * Serializes tasks. If the index is corrupt, deletes it and retries `task` on a new index.
   * If the disk is full or read-only, the new index is in memory.
   */
  function enqueueTask<T>(task: () => Promise<T>): Promise<T> {
    return queue.run(() =>
      task().catch((error: unknown) => {
        const code = getErrorCode(error) ?? ''
        if (UNWRITABLE_CODES.test(code)) isInMemory = true
        else if (!/^SQLITE_(CORRUPT|NOTADB)/.test(code)) throw error
        tables?.close()
        tables = undefined
        if (!isInMemory) deleteDatabase(path)
        return task()
      }),
    )
  }

  ctx.effect(() => () => {
    closing.abort()
    return queue.run(() => tables?.close())
  })
  ctx.on('session/deleted', (id) =>
    enqueueTask(async () => {
      deleteDatabase(join(root, OBSOLETE_FILE))
      // The index on disk cannot be updated, and must not retain the session's text.
      if (isInMemory) deleteDatabase(path)
      else if (existsSync(path)) (await openTables()).runTransaction(() => tables!.remove(id))
    }),
  )
  ctx.provide('sessionQuery', {
    list: (options = {}) => enqueueTask(async () => (await getUpdatedTables()).list(options)),
    async search(text, options = {}) {
      const query = (await import('./tokenizer.ts')).parseQuery(text)
      return query ? enqueueTask(async () => (await getSearchableTables()).search(query, options)) : []
    },
    rebuild: () =>
      enqueueTask(async () => {
        ;(await openTables()).runTransaction(() => tables!.clear())
        await getSearchableTables()
      }),
  })
}

function deleteDatabase(path: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true })
}
