import { expect, test } from 'vitest'
import * as z from 'zod'
import { startHost } from './host.ts'

const spec = {
  name: 'mine',
  version: 1,
  tables: { counts: { valueSchema: z.number() } },
  global: { schema: z.string(), initial: 'new' },
}

test('a domain keeps its records after it is closed and reopened', async () => {
  const { storageDomain } = (await (await startHost()).mountPlugin(['storageDomain'])).ctx
  const domain = await storageDomain.open(spec)
  await expect(storageDomain.open(spec)).rejects.toThrow('already open')
  const counts = domain.table('counts')
  await counts.put('a', 1)
  await counts.update('a', (count) => count + 1)
  expect([await counts.delete('absent'), counts.size, domain.global.get()]).toEqual([false, 1, 'new'])
  await domain.global.set('used')
  await domain.close()
  await expect(storageDomain.open({ ...spec, version: 2 })).rejects.toThrow('version')
  const reopened = await storageDomain.open(spec)
  expect([[...reopened.table('counts').entries()], reopened.global.get()]).toEqual([[['a', 2]], 'used'])
})
