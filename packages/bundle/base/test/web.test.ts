import { expect, test } from 'vitest'
import { startHost } from './host.ts'

const createProvider = (id, isAvailable = true) => ({
  id,
  available: () => isAvailable,
  search: async ({ query }) => ({ sources: [{ url: `${id}:${query}` }, { url: 'more' }], truncated: false }),
})

test('a search uses the only available provider', async () => {
  const { root, mountPlugin } = await startHost()
  const runSearch = () => root.web.search({ query: 'q', maxResults: 1 })
  root.web.registerSearchProvider(createProvider('idle', false))
  await expect(runSearch()).rejects.toMatchObject({ code: 'WEB_PROVIDER_UNAVAILABLE' })
  root.web.registerSearchProvider(createProvider('a'))
  expect(() => root.web.registerSearchProvider(createProvider('a'))).toThrow('already registered')
  const { unloadPlugin } = await mountPlugin(['web'], (ctx) => ctx.web.registerSearchProvider(createProvider('b')))
  await expect(runSearch()).rejects.toThrow('one of: a, b')
  await unloadPlugin()
  expect(await runSearch()).toEqual({ sources: [{ url: 'a:q' }], truncated: true })
})

test('a search does not fall back from the configured searchProvider', async () => {
  const { root } = await startHost({ patch: '- { id: web, config: { searchProvider: b } }' })
  root.web.registerSearchProvider(createProvider('a'))
  await expect(root.web.search({ query: 'q' })).rejects.toThrow('"b" is not available')
  root.web.registerSearchProvider(createProvider('b'))
  expect((await root.web.search({ query: 'q' })).sources[0].url).toBe('b:q')
})
