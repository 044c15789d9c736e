// Bundles the launcher and every built-in module into apps/cli/dist.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, isAbsolute, join } from 'node:path'
import { type OutputChunk, type Plugin, rolldown } from 'rolldown'
import { getErrorCode } from '../packages/boot/util/src/index.ts'
import { writeCatalog } from './build-catalog.ts'
import { IMPORTER, routeImports } from './build-imports.ts'
import { createExposeEntriesPlugin, writeModules } from './build-modules.ts'
import { buildOptionalBundles } from './build-optional-bundles.ts'
import { buildSdk } from './build-sdk.ts'
import { buildWeb } from './build-web.ts'
import { lowerDecorators } from './decorators.ts'
import { generateWorkspace } from './typert.ts'
import { readManifest, readBuiltins, ROOT } from './workspace.ts'

const DIST = join(ROOT, 'apps/cli/dist')
const LAUNCHER = join(ROOT, 'apps/cli/src/launcher.ts')
const EMBED = join(ROOT, 'apps/cli/src/embed')
/** The CLI entry and the embedding API entry. */
const ENTRIES = { dsh: '\0dsh', embed: '\0embed' }
/** A dsh that is running may still load a chunk of the build that it started from. */
const KEEP_OLD_CHUNKS_MS = 60 * 60 * 1000

await generateWorkspace().catch((error: unknown) => {
  // Typert errors have complete messages, so omit the stack trace.
  if (!getErrorCode(error)?.startsWith('TYPERT')) throw error
  console.error(String(error))
  process.exit(1)
})
// The compiler runs concurrently in child processes.
const sdk = buildSdk(join(DIST, 'sdk'))
const { version, files, bundles } = await readBuiltins()
const { dependencies, optionalDependencies } = readManifest(ROOT)

const bundle = await rolldown({
  input: ENTRIES,
  cwd: ROOT,
  platform: 'node',
  external: Object.keys({ ...dependencies, ...optionalDependencies }),
  transform: { target: 'node26' },
  plugins: [
    createEntriesPlugin(),
    createExposeEntriesPlugin({ ...files, cordis: 'cordis' }),
    lowerDecorators,
    routeImports,
  ],
  // The module table also imports libraries that the launcher imports statically.
  checks: { ineffectiveDynamicImport: false },
})
const { output } = await bundle.generate({
  // CommonJS starts faster: Node skips the ESM loader, and the ESM facades that eagerly load all of a built-in module.
  format: 'cjs',
  strict: true,
  entryFileNames: ({ name }) => (name === 'embed' ? '[name].cjs' : '[name]-[hash].cjs'),
  chunkFileNames: '[name]-[hash].cjs',
  codeSplitting: { groups: [{ name: 'launcher', test: (id) => id === LAUNCHER }, ...createChunkGroups()] },
  minify: true,
  // One non-ASCII character would make V8 decode the whole chunk and store it as a two-byte string.
  charset: 'ascii',
  // Errors, Cordis and stack traces use the names of classes and functions.
  keepNames: true,
})
const chunks = output.filter((file) => file.type === 'chunk')

mkdirSync(DIST, { recursive: true })
// Chunks have content-hashed names and the entries are written last, so every start loads a consistent build.
const isEntry = ({ name }: OutputChunk): number => Number(Object.hasOwn(ENTRIES, name))
const inOrder = chunks.toSorted((a, b) => isEntry(a) - isEntry(b))
const written = new Map([
  [IMPORTER.name, IMPORTER.code],
  ...inOrder.map(({ fileName, code }) => [fileName, code] as const),
  ['embed.d.cts', readFileSync(join(EMBED, 'api.ts'), 'utf8')],
  ['main.cjs', await buildMain(chunks.find(({ name }) => name === 'dsh')!)],
])
for (const [name, text] of written) {
  const tempPath = join(DIST, `.${process.pid}.tmp`)
  writeFileSync(tempPath, text)
  renameSync(tempPath, join(DIST, name))
}
await writeModules(DIST, chunks)
await buildOptionalBundles(join(DIST, 'bundles'))
const workerModules = [
  ...(await buildWorker('packages/connect/web/src/markdown-worker.ts', 'markdown-worker.mjs', 'esm', 'node26')),
  // It runs on the remote host's Node, which dsh does not choose.
  ...(await buildWorker('packages/exec/remote/src/worker.ts', 'remote-worker.js', 'cjs', 'node20.9')),
]
const keepSince = process.argv.includes('--clean') ? Infinity : Date.now() - KEEP_OLD_CHUNKS_MS
for (const name of readdirSync(DIST).filter((file) => file.endsWith('.cjs') && !written.has(file))) {
  const stats = statSync(join(DIST, name), { throwIfNoEntry: false })
  if (stats && stats.mtimeMs < keepSince) rmSync(join(DIST, name), { force: true })
}

const webModules = await buildWeb(join(DIST, 'web'), keepSince)
writeFileSync(
  join(DIST, 'THIRD-PARTY-NOTICES.txt'),
  formatLicenseNotices([...chunks.flatMap(({ moduleIds }) => moduleIds), ...workerModules, ...webModules]) +
    `\n${readFileSync(join(ROOT, 'packages/llm/llm-providers/src/catalog/NOTICE.txt'), 'utf8')}`,
)
await sdk
writeCatalog(join(DIST, 'sdk'), join(DIST, 'catalog.json'))

/** Builds the function that `bin/dsh.js` calls with the bytecode cache directory. */
async function buildMain(command: OutputChunk): Promise<string> {
  const main = await rolldown({ input: 'apps/cli/src/chunks.ts', cwd: ROOT, platform: 'node' })
  const [{ code }] = (await main.generate({ format: 'cjs', strict: true })).output
  return `${code}module.exports = (cache) => runChunks(__dirname, './${command.fileName}', cache)\n`
}

/** Builds a standalone file, because a worker thread or remote host shares no modules. Returns its module ids. */
async function buildWorker(input: string, name: string, format: 'esm' | 'cjs', target: string): Promise<string[]> {
  const worker = await rolldown({ input, cwd: ROOT, platform: 'node', transform: { target } })
  const [{ code, moduleIds }] = (await worker.generate({ format, minify: true, codeSplitting: false })).output
  const tempPath = join(DIST, `.${process.pid}.tmp`)
  writeFileSync(tempPath, code)
  renameSync(tempPath, join(DIST, name))
  return moduleIds
}

/** Each entry inlines the built-in module table and the parsed patches, because a shared chunk would slow startup. */
function createEntriesPlugin(): Plugin {
  const quote = JSON.stringify
  const table = Object.entries(files).map(([name, file]) => `${quote(name)}: () => import(${quote(file)})`)
  // Getters ensure that only the selected profile's patches are parsed.
  const patches = Object.entries(bundles).map(
    ([name, parsed]) => `get ${quote(name)}() { return JSON.parse(${quote(quote(parsed))}) }`,
  )
  const builtins = `{ version: ${quote(version)}, bundles: { ${patches.join()} }, modules: { ${table.join()} } }`
  const sources = new Map([
    [ENTRIES.dsh, `import { launch } from ${quote(LAUNCHER)}; launch(${builtins})`],
    [
      ENTRIES.embed,
      `import { start as startWith } from ${quote(join(EMBED, 'index.ts'))}
      export const start = (options) => startWith(${builtins}, options)`,
    ],
  ])
  return { name: 'entries', resolveId: (id) => (sources.has(id) ? id : null), load: (id) => sources.get(id) ?? null }
}

/** A bundle's plugins start together, so they share a chunk. Their dynamic imports stay in separate chunks. */
function createChunkGroups() {
  type Patch = { insert?: { name: string; disabled?: unknown }[] }
  // A module shared by two bundles is assigned to the first. This order minimises headless startup time.
  const names = new Set(['@dsh/base', '@dsh/headless', ...Object.keys(bundles)])
  return [...names].map((name) => {
    const patches = bundles[name]!
    const rows = patches.flatMap(({ value }) => (value ?? []) as Patch[]).flatMap(({ insert }) => insert ?? [])
    const ids = new Set(rows.filter(({ disabled }) => !isOptIn(disabled)).map((row) => files[row.name]))
    return { name: basename(name), test: (id: string) => ids.has(id) }
  })
}

/** Whether a row is disabled, or depends on an environment variable that is usually unset. */
function isOptIn(disabled: unknown): boolean {
  return disabled === true || JSON.stringify(disabled ?? false).includes('process.env')
}

/** The licence of each third-party package in the bundle. */
function formatLicenseNotices(moduleIds: string[]): string {
  const directories = moduleIds
    .filter((id) => isAbsolute(id))
    .flatMap((id) => /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/.exec(id)?.[0] ?? [])
  const sections = [...new Set(directories)].sort().map((directory) => {
    const { name, version, license } = readManifest(directory)
    const file = readdirSync(directory).find((candidate) => /^licen[cs]e/i.test(candidate))
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(directory, file), 'utf8').trim() : ''}\n`
  })
  return sections.join(`\n${'-'.repeat(80)}\n\n`)
}
