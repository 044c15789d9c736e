// The Vitest config of a bundle outside this repository, which the build puts in the SDK.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { defineConfig, type Plugin } from 'vitest/config'
import { DSH_BIN } from '../packages/host/testkit/src/bin.ts'
import { lowerDecorators } from './decorators.ts'

/** Resolves imports in tests to the modules that dsh provides to an installed bundle. */
const dshModules: Plugin = {
  name: 'dsh-modules',
  enforce: 'pre',
  resolveId(id) {
    if (id === '@dsh/testkit') return fileURLToPath(new URL('testkit.js', import.meta.url))
    const file = join(DSH_BIN, '../../dist/modules', `${id}.mjs`)
    return !id.startsWith('.') && existsSync(file) ? { id: pathToFileURL(file).href, external: true } : null
  },
}

export default defineConfig({
  plugins: [dshModules, lowerDecorators],
  // Tests spawn real processes, which are slow under load.
  test: { testTimeout: 60_000, server: { deps: { external: [/\/dist\/modules\//] } } },
})
