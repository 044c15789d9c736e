import { expect, test, vi } from 'vitest'
import { recordEvents, startHost } from './host.ts'

test('a key is stored, described and removed, and the environment takes precedence', async () => {
  const { ctx } = await (await startHost({ home: { '.env': 'MINE_TOKEN=from-home' } })).mountPlugin(['credentials'])
  const { credentials } = ctx
  const receivedEvents = recordEvents(ctx, 'credentials/reference-updated')
  await expect(credentials.set('MINE_TOKEN', '')).rejects.toThrow('empty')
  await credentials.set('MINE_TOKEN', 'stored')
  expect(await credentials.describe('MINE_TOKEN')).toEqual({ configured: true, source: 'file', writable: true })
  await credentials.unset('MINE_TOKEN')
  expect(await credentials.resolve('MINE_TOKEN')).toEqual({ value: 'from-home', source: 'user-env' })
  vi.stubEnv('MINE_TOKEN', 'exported')
  expect(await credentials.resolve('MINE_TOKEN')).toEqual({ value: 'exported', source: 'env' })
  await expect(credentials.set('MINE_TOKEN', 'stored')).rejects.toThrow('environment')
  expect(await credentials.resolve('MINE_ABSENT')).toBeUndefined()
  expect(receivedEvents.map(([, ref]) => ref)).toEqual(['MINE_TOKEN', 'MINE_TOKEN'])
})
