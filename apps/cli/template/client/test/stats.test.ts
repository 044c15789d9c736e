import { Machine, startWeb } from '@dsh/testkit'
import { expect, test } from 'vitest'

test('the web app serves the client plugin, and validates calls to the remote method', async () => {
  const machine = new Machine()
  await machine.install('.', 'web')
  const { url, token } = await startWeb(machine)
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  async function requestCallCount(args: object): Promise<unknown> {
    const body = JSON.stringify({ args })
    return (await fetch(`${url}/api/myBundleStats/calls`, { method: 'POST', headers, body })).json()
  }

  expect(await requestCallCount({ tool: 'my_bundle_greet' })).toEqual({ ok: true, value: { count: 0 } })
  expect(await requestCallCount({ tool: 7 })).toMatchObject({ ok: false, error: { code: 'invalid-arguments' } })
  expect((await fetch(`${url}/plugins/my-package/client.js`, { headers })).status).toBe(200)
})
