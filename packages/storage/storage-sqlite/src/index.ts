import { resolve } from 'node:path'
import { createBackend, type StorageBackend } from '@dsh/storage'
import type { Context } from 'cordis'
import * as z from 'zod'

export const name = 'storage-sqlite'
export const inject = ['storage']

export const Config = z.strictObject({
  path: z.string().min(1),
  // SQLite's `memory` and `off` modes are excluded, because a crash in them can corrupt the file.
  journalMode: z.enum(['wal', 'delete', 'truncate', 'persist']).optional(),
})

export function apply(ctx: Context, config: z.output<typeof Config>): void {
  ctx.storage.backend.register('sqlite', createSqliteBackend(config))
}

export function createSqliteBackend({ path, journalMode = 'wal' }: z.output<typeof Config>): StorageBackend {
  const file = path === ':memory:' ? path : resolve(path)
  return createBackend(async () => new (await import('./driver.ts')).SqliteDriver(file, journalMode))
}
