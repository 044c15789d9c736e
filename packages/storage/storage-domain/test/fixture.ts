import { join } from 'node:path'
import Storage from '@dsh/storage'
import Domains, { defineDomain, domainTable } from '@dsh/storage-domain'
import * as json from '@dsh/storage-json'
import * as sqlite from '@dsh/storage-sqlite'
import { Context } from 'cordis'
import * as z from 'zod'

export const SPEC = defineDomain({
  name: 'notes',
  version: 1,
  tables: {
    items: domainTable(z.object({ n: z.number(), text: z.string().optional() })),
    counts: domainTable(z.number()),
  },
  global: { schema: z.object({ total: z.number() }), initial: { total: 0 } },
})

/** The storage rows as the base bundle has them, for tests and for the processes that they start. */
export async function mountStorage(root, backend) {
  const ctx = new Context()
  await ctx.plugin(Storage)
  await ctx.plugin(json, { root })
  await ctx.plugin(sqlite, { path: join(root, 'storage.sqlite') })
  await ctx.plugin(Domains, { backend })
  return ctx
}
