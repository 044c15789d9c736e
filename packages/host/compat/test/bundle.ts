import { Machine } from '@dsh/testkit'

const BUNDLE = '../home/.dsh/profiles/headless/node_modules/dsh-sample'

/** Creates a `Machine` whose headless profile has a bundle that contains `files`. Its one row is `index.js`. */
export function createBundleEnvironment(files, patch = '- insert: [{ id: sample, name: dsh-sample }]') {
  const manifest = { name: 'dsh-sample', type: 'module', main: 'index.js', dsh: { bundle: { patch: 'patch.yml' } } }
  const bundleFiles = { 'package.json': JSON.stringify(manifest), 'patch.yml': patch, ...files }
  return new Machine({
    [`${BUNDLE}/../../package.json`]: JSON.stringify({
      dsh: { profile: { bundles: ['@dsh/base', '@dsh/headless', 'dsh-sample'] } },
    }),
    ...Object.fromEntries(Object.entries(bundleFiles).map(([name, text]) => [`${BUNDLE}/${name}`, text])),
  })
}

/** Runs `body` as a bundle's `apply`, after `imports`, and resolves to its return value. */
export async function evaluateInBundle(imports, body, files = {}) {
  const testEnvironment = createBundleEnvironment({
    ...files,
    'index.js': `${imports}
      import { writeFileSync } from 'node:fs'
      const catchErrorCode = (fn) => { try { fn() } catch (error) { return error.code ?? error.name } }
      export const apply = async (ctx) => writeFileSync('result.json', JSON.stringify(await (async () => { ${body} })()))`,
  })
  await testEnvironment.play([])
  const { code, stderr } = await testEnvironment.headless('Go')
  if (code) throw new Error(stderr)
  return JSON.parse(testEnvironment.read('result.json'))
}
