import Storage from '@dsh/storage'
import { Context } from 'cordis'
import { expect, test, vi } from 'vitest'

const matchErrorCode = (code) => expect.objectContaining({ name: 'StorageError', code })

test('a backend is unregistered with its plugin, and closes after its holders finish', async () => {
  const ctx = new Context()
  await ctx.plugin(Storage)
  const steps = []
  const backend = { close: async () => steps.push('close') }
  const fiber = await ctx.inject(['storage'], (inner) => void inner.storage.backend.register('mine', backend))
  expect(ctx.storage.backend.get('mine')).toBe(backend)
  expect(() => ctx.storage.backend.register('mine', backend)).toThrow(matchErrorCode('duplicate-backend'))
  ctx.storage.backend.hold('mine', () => new Promise(setImmediate).then(() => steps.push('finish')))
  const released = vi.fn()
  ctx.storage.backend.hold('mine', released)()
  await fiber.dispose()
  expect([steps, released.mock.calls]).toEqual([['finish', 'close'], []])
  expect(() => ctx.storage.backend.get('mine')).toThrow(matchErrorCode('backend-not-found'))
})

test('a form is mounted once, for as long as its plugin is', async () => {
  const ctx = new Context()
  await ctx.plugin(Storage)
  const fiber = await ctx.inject(['storage'], (inner) => void inner.storage.mount('domain', { mine: true }))
  expect(ctx.storage.domain).toEqual({ mine: true })
  expect(() => ctx.storage.mount('domain', {})).toThrow(matchErrorCode('duplicate-mount'))
  await fiber.dispose()
  expect(() => ctx.storage.domain).toThrow(matchErrorCode('form-not-mounted'))
})
