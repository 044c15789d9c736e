import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { expect, test } from 'vitest'
import { listPackages, ROOT } from '../workspace.ts'

const ORDER = [
  ['boot'],
  ['llm', 'storage', 'typert'],
  ['core'],
  ['session', 'exec'],
  ['feature', 'connect'],
  ['host'],
  ['client'],
  ['bundle'],
  ['apps'],
]
const PROVIDERS = /^@dsh\/(agent-loop|llm-.+|storage-(json|sqlite))$/
const IMPORT = /^(?:import|export)( type)?\s(?:[^'=]*?from )?'([^']+)'|\bimport\('([^']+)'\)/gm

const packages = listPackages().map(({ directory, manifest }) => {
  const [top, group] = relative(ROOT, directory).split(sep)
  return { directory, ...manifest, group: top === 'apps' ? top : group }
})
const getLayerIndex = ({ group }) => ORDER.findIndex((groups) => groups.includes(group))

/** Returns the violated rule if `from` may not import `specifier`. */
function findViolation(from, file, specifier, isType) {
  if (specifier.startsWith('node:'))
    return from.group === 'client' && !isType ? 'client code cannot use Node' : undefined
  if (specifier.startsWith('.')) {
    const isInside = resolve(dirname(file), specifier).startsWith(from.directory + sep)
    // `dev.ts` runs from source, so it imports the build's workspace reader.
    return isInside || file === join(ROOT, 'apps/cli/src/dev.ts') ? undefined : 'it leaves the package'
  }
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)[0]
  const listed = {
    ...from.dependencies,
    ...from.optionalDependencies,
    ...from.peerDependencies,
    ...((isType || from.name === '@dsh/testkit') && from.devDependencies),
  }
  if (!listed[name] && !(isType && listed[`@types/${name}`])) return 'it is not in the manifest'
  const to = packages.find((candidate) => candidate.name === name)
  // The testkit assembles real plugins for tests, and dsh never loads it.
  if (!to || from.name === '@dsh/testkit') return undefined
  if (name === '@dsh/testkit') return 'the testkit is for tests'
  if (getLayerIndex(to) > getLayerIndex(from)) return `${from.group} comes before ${to.group}`
  const isForBrowsers =
    ['@dsh/typert-protocol', '@dsh/util'].includes(name) || (specifier === `${name}/remote` && to.exports?.['./typert'])
  // The remote worker is a separate plugin tree with no bundle, so it imports its providers directly.
  if (file === join(ROOT, 'packages/exec/remote/src/worker.ts')) return undefined
  if (from.group === 'client')
    return to.group === 'client' || isType || isForBrowsers ? undefined : 'client code imports only types from the host'
  // The client imports these types through the API types, so they are separate from the package's root export.
  if (isType && ['@dsh/chat/items', '@dsh/interaction/question'].includes(specifier)) return undefined
  // These are libraries, not plugins. A root export would load them and their dependencies at every start.
  if (['@dsh/rewind/bisect', '@dsh/sandbox/addresses'].includes(specifier)) return undefined
  // The page shell loads this on demand, and no bundle row names it.
  if (from.name === '@dsh/web' && specifier === '@dsh/ui/compat') return undefined
  return specifier !== name || PROVIDERS.test(name) ? 'it is a provider' : undefined
}

test.each(packages)('$name respects the import layering rules', (from) => {
  const src = join(from.directory, 'src')
  const files = existsSync(src) ? readdirSync(src, { recursive: true }).filter((file) => /\.tsx?$/.test(file)) : []
  const violations = files.flatMap((file) =>
    [...readFileSync(join(src, file), 'utf8').matchAll(IMPORT)].flatMap(
      ([, type, staticSpecifier, dynamicSpecifier]) => {
        const violation = findViolation(from, join(src, file), staticSpecifier ?? dynamicSpecifier, Boolean(type))
        return violation ? `${String(file)} imports ${staticSpecifier ?? dynamicSpecifier}: ${violation}` : []
      },
    ),
  )
  expect(getLayerIndex(from)).not.toBe(-1)
  expect(violations).toEqual([])
})

test.each([
  ['core', '@dsh/headless', /comes before/],
  ['bundle', '@dsh/agent-loop', /provider/],
  ['bundle', '@dsh/agent/default-model', /provider/],
  ['client', '@dsh/agent', /only types/],
  ['core', 'left-pad', /manifest/],
  ['core', '../../b/src/index.ts', /leaves/],
])('%s may not import %s', (group, specifier, violation) => {
  const dependencies = Object.fromEntries(packages.map(({ name }) => [name, '*']))
  expect(findViolation({ group, directory: '/a', dependencies }, '/a/src/x.ts', specifier, false)).toMatch(violation)
})
