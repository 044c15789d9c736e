// Writes dist/modules, through which external plugins import the same module instances as dsh.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, posix } from 'node:path'
import { type OutputChunk, type OutputOptions, type Plugin, rolldown } from 'rolldown'
import { ROOT } from './workspace.ts'

const COMPAT = join(ROOT, 'packages/host/compat')
const TEMP_SUFFIX = `.${process.pid}.tmp`

const ENTRY = '\0expose:'

/**
 * Adds a re-exporting entry to the main build for each module. If the modules themselves were entries, startup would
 * load one file per module.
 */
export function createExposeEntriesPlugin(files: Record<string, string>): Plugin {
  return {
    name: 'expose',
    buildStart() {
      for (const name of Object.keys(files)) this.emitFile({ type: 'chunk', id: ENTRY + name, name: 'expose' })
    },
    resolveId: (id) => (id.startsWith(ENTRY) ? id : null),
    load(id) {
      if (!id.startsWith(ENTRY)) return null
      const from = JSON.stringify(files[id.slice(ENTRY.length)])
      return `export * from ${from}; export * as namespace$ from ${from}`
    },
  }
}

/** `chunks` are those of the main build. */
export async function writeModules(dist: string, chunks: OutputChunk[]): Promise<void> {
  const writeModule = (name: string, text: string): void => {
    const file = join(dist, 'modules', name)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file + TEMP_SUFFIX, text)
    renameSync(file + TEMP_SUFFIX, file)
  }
  const writeImport = (name: string, exported: readonly string[]): void => {
    const named = exported.filter((key) => key !== 'default' && key !== 'namespace$')
    const lines = [
      `import all from './${posix.basename(name)}.cjs'`,
      // Some export names, such as zod's `enum`, are reserved words.
      ...named.map((key, index) => `const _${index} = all.${key}; export { _${index} as ${key} }`),
      'export default all.default ?? all',
    ]
    writeModule(`${name}.mjs`, `${lines.join('\n')}\n`)
  }

  for (const { facadeModuleId, fileName, exports } of chunks) {
    if (!facadeModuleId?.startsWith(ENTRY)) continue
    const name = facadeModuleId.slice(ENTRY.length)
    writeModule(
      `${name}.cjs`,
      `module.exports = require('${'../'.repeat(name.split('/').length)}${fileName}').namespace$\n`,
    )
    writeImport(name, exports)
  }
  // These are separate copies, because sharing zod would disable its tree-shaking and slow down startup.
  const require = createRequire(join(COMPAT, 'package.json'))
  const zod = await bundleModule(join(dirname(require.resolve('zod')), 'index.js'), { format: 'cjs', exports: 'named' })
  writeModule('zod.cjs', zod.code)
  writeImport('zod', zod.exports)
  writeModule('schemastery.cjs', (await bundleModule(require.resolve('schemastery'), { format: 'cjs' })).code)
  writeImport('schemastery', [])
}

async function bundleModule(input: string, options: OutputOptions): Promise<OutputChunk> {
  const build = await rolldown({ input, cwd: ROOT, platform: 'node', transform: { target: 'node26' } })
  const { output } = await build.generate({ ...options, minify: true, keepNames: true })
  return output[0]
}
