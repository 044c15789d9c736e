// Plain JavaScript with no dependencies: this runs before anything is installed.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const ROOT = fileURLToPath(new URL('..', import.meta.url))

const IGNORED_DIRECTORIES = new Set(['node_modules', 'dist', 'generated', 'test'])
/** Config variables that a parent npm process sets for its own command, and that would misconfigure a nested one. */
const PARENT_NPM_CONFIG = /^npm_config_(global|location|prefix|local_prefix|dry_run|json|omit|loglevel)$/i

/** Installs and builds if the output is missing or stale. `clean` forces a build and deletes older chunks. */
export function ensureBuilt({ clean = false } = {}) {
  const sources = ['apps', 'packages', 'scripts'].flatMap(listFiles)
  const manifests = ['package.json', 'pnpm-lock.yaml', 'pnpm-workspace.yaml', 'tsconfig.host.json']
  manifests.push(...sources.filter((file) => file.endsWith('package.json')))

  runIfChanged('node_modules/.installed', manifests, false, () => {
    runPnpm('installing', 'install', '--frozen-lockfile', '--reporter=append-only')
  })
  const isBuilt = ['apps/cli/dist/main.cjs', ...manifests.flatMap(listGeneratedFiles)].every((file) =>
    existsSync(join(ROOT, file)),
  )
  runIfChanged('node_modules/.built', [...manifests, ...sources], clean || !isBuilt, () => {
    runCommand('building', process.execPath, ['--import', 'tsx', 'scripts/build.ts', ...(clean ? ['--clean'] : [])])
  })
}

function runPnpm(label, ...args) {
  runCommand(label, 'npx', ['--yes', 'pnpm@12', ...args], process.platform === 'win32')
}

function runIfChanged(digestFile, files, force, task) {
  const hash = createHash('sha256')
  for (const file of files) hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)))
  const digest = hash.digest('hex')
  const digestPath = join(ROOT, digestFile)
  if (!force && existsSync(digestPath) && readFileSync(digestPath, 'utf8') === digest) return
  task()
  writeFileSync(digestPath, digest)
}

/** The generated files that a package's manifest exports. */
function listGeneratedFiles(file) {
  if (!file.endsWith('package.json')) return []
  const paths = readFileSync(join(ROOT, file), 'utf8').match(/(?<=")\.\/generated\/[^"]+/g) ?? []
  return paths.map((path) => join(file, '..', path))
}

function listFiles(directory) {
  return readdirSync(join(ROOT, directory), { withFileTypes: true })
    .filter(({ name }) => !IGNORED_DIRECTORIES.has(name) && !name.startsWith('.'))
    .flatMap((entry) => (entry.isDirectory() ? listFiles(join(directory, entry.name)) : join(directory, entry.name)))
    .sort((a, b) => (a < b ? -1 : 1))
}

/** Redirects the output to stderr and ignores stdin, because stdout and stdin are reserved for dsh. */
function runCommand(label, command, args, shell = false) {
  console.error(`dsh: ${label}…`)
  const inherited = Object.entries(process.env).filter(([name]) => !PARENT_NPM_CONFIG.test(name))
  // `CI` stops pnpm from prompting before it replaces a node_modules that npm created.
  const env = { ...Object.fromEntries(inherited), CI: 'true', NODE_ENV: 'development' }
  const { status, error } = spawnSync(command, args, { cwd: ROOT, env, shell, stdio: ['ignore', 2, 2] })
  if (status === 0) return
  console.error(`dsh: ${label} failed${error ? `: ${error.message}` : ''}`)
  process.exit(status ?? 1)
}
