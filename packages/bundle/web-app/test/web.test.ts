import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { Machine, startWeb, waitUntil } from '@dsh/testkit'
import { expect, test } from 'vitest'

test('serves the page at any path and its assets as immutable, and stops on a signal', async () => {
  const testEnvironment = new Machine()
  const web = await startWeb(testEnvironment)
  const cookie = (await fetch(web.link, { redirect: 'manual' })).headers.getSetCookie()[0].split(';')[0]
  const fetchPath = (path, accept = '*/*') => fetch(web.url + path, { headers: { cookie, accept } })

  const page = await fetchPath('/s/some-id', 'text/html')
  const html = await page.text()
  expect(html).toMatch(/__DSH_BOOT__.*@dsh\/ui\/layout/)
  expect(html).not.toContain(web.token)
  expect(page.headers.get('content-security-policy')).toMatch(
    /script-src 'self'( 'sha256-\S+')+;.*frame-ancestors 'none'/,
  )

  const script = await fetchPath(/src="(\/assets\/[^"]+)"/.exec(html)[1])
  expect(script.headers.get('cache-control')).toContain('immutable')
  expect(script.headers.get('content-encoding')).toMatch(/br|gzip/)
  expect(await script.text()).toContain('__DSH_BOOT__')
  for (const path of ['/assets/none.js', '/assets/..%2f..%2fmain.cjs', '/plugins/none/client.js', '/other']) {
    expect((await fetchPath(path)).status).toBe(404)
  }

  const { port } = new URL(web.url)
  const second = await testEnvironment.dsh(['web', '--no-open', '--port', port])
  expect(second).toMatchObject({ code: 2, stderr: expect.stringMatching(`^dsh: port ${port} is in use.*\n$`) })
  expect((await web.stop()).code).toBe(143)
})

test.each([
  [['--port', '70000'], '--port must be'],
  [['--trusted-host', '*'], '--trusted-host must be'],
  [['--host', ''], '--host needs'],
  [['--prot', '1'], '--prot'],
])('rejects %j', async (args, message) => {
  expect(await new Machine().dsh(['web', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
})

test.runIf(process.platform === 'linux')('opens the browser with a single-use link', async () => {
  const testEnvironment = new Machine({
    'bin/xdg-open': '#!/bin/sh\necho "$1" > opened.part && mv opened.part opened\n',
  })
  chmodSync(join(testEnvironment.cwd, 'bin/xdg-open'), 0o755)
  Object.assign(testEnvironment.env, { PATH: `${testEnvironment.cwd}/bin:${process.env.PATH}`, DISPLAY: ':0' })
  testEnvironment.start(['web', '--port', '0'])
  const link = await waitUntil(() => testEnvironment.read('opened').trim())
  const fetchLinkStatus = async () => (await fetch(link, { redirect: 'manual' })).status
  expect([await fetchLinkStatus(), await fetchLinkStatus()]).toEqual([303, 401])
})

test('neither a command nor a file tool can read the secret', async () => {
  const testEnvironment = new Machine()
  const { token } = await startWeb(testEnvironment)
  const file = join(testEnvironment.dshHome, '.web-secret')
  const calls = [
    { name: 'bash', args: { command: `cat ${file}`, description: 'Read it' } },
    { name: 'read', args: { file_path: file } },
  ]
  await testEnvironment.play([{ calls }, { text: 'done' }])
  await testEnvironment.headless('task')
  expect(testEnvironment.read(file)).toContain(token)
  expect(testEnvironment.results).toEqual([
    expect.stringContaining('.web-secret'),
    expect.stringContaining('.web-secret'),
  ])
  expect(JSON.stringify(testEnvironment.results)).not.toContain(token)
})
