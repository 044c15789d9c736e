import { join } from 'node:path'
import { browserTest, Machine, openPage, startWeb } from '@dsh/testkit'
import { build } from 'esbuild'
import { expect } from 'vitest'

/** Opens the page with one package for each entry of `factoryBodies`, which maps its name to its factory's source. */
async function openWithPlugins(factoryBodies: Record<string, string>) {
  const testEnvironment = new Machine()
  for (const [name, body] of Object.entries(factoryBodies)) {
    const exports = { '.': './index.mjs', './client': './client.js' }
    testEnvironment.write({
      [`node_modules/${name}/package.json`]: JSON.stringify({ name, exports, dsh: { client: { platform: 'web' } } }),
      [`node_modules/${name}/index.mjs`]: 'export function apply() {}',
      [`node_modules/${name}/client.js`]: `__ModuleLoader__.load({ id: '${name}', factory(require) { ${body} } })`,
    })
  }
  const insert = Object.keys(factoryBodies).map((name) => ({ id: name, name }))
  testEnvironment.write({ 'patch.yml': JSON.stringify([{ insert }]) })
  return openPage((await startWeb(testEnvironment, ['--patch', 'patch.yml'])).link)
}

for (const jsxDev of [false, true]) {
  browserTest(`a React 18 plugin that imports ${jsxDev ? 'jsx-dev-runtime' : 'jsx-runtime'} runs`, async () => {
    const { outputFiles } = await build({
      entryPoints: [join(import.meta.dirname, 'fixture/react-18.jsx')],
      bundle: true,
      packages: 'external',
      format: 'cjs',
      jsx: 'automatic',
      jsxDev,
      tsconfigRaw: {},
      write: false,
    })
    const { page, errors } = await openWithPlugins({
      legacy: `const module = {}\n${outputFiles[0].text}\nreturn module.exports`,
    })
    await page.getByRole('button', { name: 'Count 0' }).click()
    await page.locator('body > #portal', { hasText: 'Flushed: Count 1' }).waitFor()
    expect(await page.locator('.root').allTextContents()).toEqual(['Root 0', 'Root 1', 'Root 2', 'Root 3'])
    expect(await page.locator('#defaults p').allTextContents()).toEqual([
      'jsx: default name',
      'memo: default name!',
      'createElement: default name!',
    ])
    expect(errors).toEqual([])
  })
}

browserTest('a plugin that uses an API removed in React 19 fails with the cause', async () => {
  const createPluginSource = (expression: string) => `
    const { createElement } = require('react')
    return { inject: ['slots'], apply(ctx) { ctx.slots.register({ name: 'shell.overlay', id: ctx.fiber.name }, () => ${expression}) } }`
  const cases = {
    render: [`require('react-dom').render(null, document.body)`, 'removed ReactDOM.render. Use createRoot'],
    unmount: [`require('react-dom').unmountComponentAtNode(document.body)`, 'removed ReactDOM.unmountComponentAtNode'],
    'find-node': [createPluginSource(`require('react-dom').findDOMNode(null)`), 'removed ReactDOM.findDOMNode'],
    'inlined-runtime': [
      `require('react').__SECRET_INTERNALS_DO_NOT_USE_OR_YOU_WILL_BE_FIRED.ReactCurrentOwner`,
      'contains code of React 18',
    ],
    'inlined-element': [
      createPluginSource(`({ $$typeof: Symbol.for('react.element'), type: 'p', key: null, ref: null, props: {} })`),
      'contains code of React 18',
    ],
    'string-ref': [createPluginSource(`createElement('p', { ref: 'text' })`), 'removed string refs'],
    'legacy-context': [
      createPluginSource(`createElement(Object.assign(() => null, { childContextTypes: {} }))`),
      'removed childContextTypes',
    ],
  }
  const { page, errors } = await openWithPlugins(
    Object.fromEntries(Object.entries(cases).map(([name, [body]]) => [name, body])),
  )
  // The page shows four notices at a time, and logs the same messages.
  await page.getByText(/render failed: React 19 removed ReactDOM.render/).waitFor()
  for (const [name, [, cause]] of Object.entries(cases)) {
    await expect.poll(() => errors.find((message) => message.startsWith(`The plugin ${name} failed`))).toContain(cause)
  }
  await page.getByLabel('Message', { exact: true }).waitFor()
})
