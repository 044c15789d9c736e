import { expect, test } from 'vitest'
import { startHost } from './host.ts'

test('routes match exactly, then by the longest prefix, and are unregistered with their plugin', async () => {
  const patch = "- insert: [{ id: webserver, name: '@dsh/webserver', config: { port: 0 } }]"
  const { root, mountPlugin } = await startHost({ patch })
  const { ctx, unloadPlugin } = await mountPlugin(['webServer', 'webRuntime'])
  const { host, port } = ctx.webServer
  const registerRoute = (kind, path) =>
    ctx.webServer.register({ kind, path, handler: (_req, res) => res.end(`${kind} ${path}`) })
  registerRoute('prefix', '/a')
  registerRoute('prefix', '/a/b')
  registerRoute('exact', '/a/b')
  ctx.webServer.register({ kind: 'exact', path: '/bad', handler: async () => JSON.parse('a fault') })
  expect(() => registerRoute('exact', '/a/b')).toThrow('/a/b')
  expect(() => registerRoute('other', '/c')).toThrow('kind')
  expect(ctx.webRuntime).toEqual({ lanAddresses: [], trustedHosts: [] })

  const headers = { authorization: `Bearer ${new URL(root.webServer.createLink()).searchParams.get('token')}` }
  const fetchPath = (path) =>
    fetch(`http://${host}:${port}${path}`, { headers }).then((res) => (res.ok ? res.text() : res.status))
  expect(await Promise.all(['/a/b', '/a/b/c', '/a/bc', '/bad'].map(fetchPath))).toEqual([
    'exact /a/b',
    'prefix /a/b',
    'prefix /a',
    400,
  ])
  await unloadPlugin()
  expect(await fetchPath('/a')).toBe(404)
})
