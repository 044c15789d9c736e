import * as z from 'zod'
import { defineDomain, domainTable } from '../../packages/storage/storage-domain/src/index.ts'
import { sampleMedian, reportResult, createTempDirectory, startBase, measureDuration } from './measure.ts'

export async function benchStorage(): Promise<void> {
  for (const size of [100, 100_000]) {
    const tree = await startBase(createTempDirectory())
    // The base bundle routes this name to SQLite.
    const tables = { records: domainTable(z.object({ text: z.string() })) }
    const domain = await tree.ctx.storageDomain.open(defineDomain({ name: 'session_projcache', version: 1, tables }))
    const value = { text: 'x'.repeat(200) }
    await domain.batch((batch) => {
      for (let index = 0; index < size; index++) batch.table('records').put(`key${index}`, value)
    })
    const measurePut = (run: number): Promise<number> =>
      measureDuration(() => domain.table('records').put(`key${(run * 7919) % size}`, { text: `${run}` }))
    reportResult(`SQLite put in a table of ${size.toLocaleString('en')} records`, await sampleMedian(500, measurePut))
    await tree.dispose()
  }
}
