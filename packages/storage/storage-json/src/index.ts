import { resolve } from 'node:path'
import { createBackend, type StorageBackend } from '@dsh/storage'
import type { Context } from 'cordis'
import * as z from 'zod'

export const name = 'storage-json'
export const inject = ['storage']

/** `root` has no default, because a relative default would depend on the working directory. */
export const Config = z.strictObject({ root: z.string().min(1) })

export function apply(ctx: Context, config: z.output<typeof Config>): void {
  ctx.storage.backend.register('json', createJsonBackend(config))
}

export function createJsonBackend({ root }: z.output<typeof Config>): StorageBackend {
  const directory = resolve(root)
  return createBackend(async () => new (await import('./driver.ts')).JsonDriver(directory))
}
