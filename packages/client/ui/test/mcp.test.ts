import { browserTest, Machine, openPage, startWeb } from '@dsh/testkit'
import { expect } from 'vitest'
import { createEverythingConfig, createFixtureConfig, createHomeFiles } from '../../../connect/mcp/test/servers.ts'

browserTest('the settings list MCP servers with secrets redacted, and restart a server', async () => {
  const env = { SERVICE_TOKEN: '${LATER}' }
  const testEnvironment = new Machine(
    createHomeFiles({
      demo: createEverythingConfig({ allow: ['echo'] }),
      broken: createFixtureConfig('broken', { env: { SERVICE_TOKEN: 'never-shown' } }),
      keyless: createFixtureConfig('plain', { env }),
    }),
  )
  const row = { command: 'x', disabled: true, env: { A: 'never-shown' }, args: ['--token', 'never-shown'] }
  const rows = { row, far: { url: 'http://127.0.0.1:1', disabled: true, headers: { 'X-A': 'never-shown' } } }
  testEnvironment.write({ '../home/.dsh/cordis.patch.yml': JSON.stringify([{ id: 'mcp', config: { servers: rows } }]) })
  const web = await startWeb(testEnvironment)
  const { page, errors, runAxe } = await openPage(web.link)
  await page.getByRole('main').waitFor()
  await page.goto(`${web.url}/settings/mcp`)
  const getCard = (name) => page.getByRole('region', { name })
  await getCard('broken')
    .getByText(/cannot sign in with \[redacted:\w{8}\]/)
    .waitFor()
  await getCard('keyless').getByText('LATER is not set').waitFor()
  await testEnvironment.dsh(['auth', 'set', 'LATER'], 'a-stored-key')
  await getCard('keyless').getByRole('button', { name: 'Restart' }).click()
  await getCard('keyless').getByText('Ready').waitFor()
  await getCard('demo')
    .getByRole('button', { name: /Prompts: 4/ })
    .click()
  await getCard('demo').getByText('Allowed').waitFor()
  expect(await runAxe()).toEqual([])
  const headers = { authorization: `Bearer ${web.token}`, 'content-type': 'application/json' }
  for (const method of ['mcp/status', 'plugins/list']) {
    const responseBody = await (
      await fetch(`${web.url}/api/${method}`, { method: 'POST', headers, body: '{"args":{}}' })
    ).text()
    expect(responseBody).toContain('far')
    expect(responseBody.match(/.{0,60}never-shown/g)).toBeNull()
  }
  expect(errors).toEqual([])
})
