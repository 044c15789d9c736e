import { expect, test } from 'vitest'
import * as z from 'zod'
import { startHost } from './host.ts'

test('manually registered invocations are served until their plugin unloads', async () => {
  const { root, mountPlugin } = await startHost({
    patch: "- insert: [{ id: gateway, name: '@dsh/typert-registry/gateway' }]",
  })
  const codec = { schema: z.number() }
  const invocation = {
    id: 'mine#sums/double',
    service: 'sums',
    namespace: 'sums',
    method: 'double',
    invocation: { kind: 'direct' },
    parameters: [{ name: 'n', wire: 'n', source: 'json', codec }],
    result: codec,
  }
  const { unloadPlugin } = await mountPlugin(['typert'], (ctx) => {
    ctx.provide('sums', { double: (n) => n * 2 })
    ctx.typert.register({ package: 'mine', face: 'host', schemas: [], model: {}, invocations: [invocation] })
  })
  const invokeDouble = (n) => root.typertGateway.invoke('sums/double', { n })
  expect([await invokeDouble(2), (await invokeDouble('2')).error.code]).toEqual([
    { ok: true, value: 4 },
    'invalid-arguments',
  ])
  await unloadPlugin()
  expect((await invokeDouble(2)).error.code).toBe('unknown-endpoint')
})
