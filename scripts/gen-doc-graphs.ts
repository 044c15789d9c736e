// Writes the pages that are derived from the code. With --check it writes nothing, and fails if one is out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { getRelativePath } from './docs/markdown.ts'
import { getLayers, readModules, listSources, type Unit, createUnit } from './docs/modules.ts'
import { renderPatchSchema } from './docs/patch-schema.ts'
import { EVENTS_PAGE, renderEventsPage, renderRowsPage } from './docs/references.ts'
import { classifyServices, SEAMS_PAGE, renderSeamsPage } from './docs/seams.ts'
import { findCaptures, type Source } from './docs/source.ts'
import { renderToolsPage } from './docs/tools.ts'
import { listPackages, readBuiltins, ROOT } from './workspace.ts'

const { files, bundles } = await readBuiltins()
const modules = await readModules(files, bundles)
const sources = listPackages()
  .filter(({ directory, manifest }) => manifest.name !== '@dsh/testkit' && existsSync(join(directory, 'src')))
  .flatMap(({ directory }) => listSources(join(directory, 'src')))
const isClientSource = ({ file }: Source) =>
  /^(packages\/client|apps\/web)\/|typert-protocol\/src\/client/.test(getRelativePath(file))
const [hostSources, clientSources] = [
  sources.filter((source) => !isClientSource(source)),
  sources.filter(isClientSource),
]

const hostUnits = [createLauncherUnit(), ...modules]
const host = classifyServices(
  hostSources.flatMap(({ keys }) => keys),
  hostUnits,
)
const browser = classifyServices(
  clientSources.flatMap(({ keys }) => keys),
  createClientUnits(),
)
exitOnErrors([...host.errors, ...browser.errors])

const pages = Object.entries({
  [SEAMS_PAGE]: renderSeamsPage(host.keys, browser.keys),
  [EVENTS_PAGE]: renderEventsPage(
    hostSources.flatMap(({ events }) => events),
    hostUnits,
  ),
  'docs/reference/rows.md': renderRowsPage(modules),
  'docs/reference/tools.md': await renderToolsPage(modules, files, getLayers(bundles, ['@dsh/base'])),
  'docs/reference/cordis.patch.schema.json': renderPatchSchema(modules),
})
const stale = pages.filter(
  ([path, text]) => !existsSync(join(ROOT, path)) || readFileSync(join(ROOT, path), 'utf8') !== text,
)
if (process.argv.includes('--check')) exitOnErrors(stale.map(([path]) => `${path} is out of date. Run "npm run docs".`))
for (const [path, text] of stale) {
  mkdirSync(dirname(join(ROOT, path)), { recursive: true })
  writeFileSync(join(ROOT, path), text)
  console.log(`Wrote ${path}`)
}

/** The launcher and its commands are not plugins, so they use services without injecting them. */
function createLauncherUnit(): Unit {
  const unitSources = hostSources.filter(({ file }) =>
    /^(apps\/cli|packages\/boot\/boot)\//.test(getRelativePath(file)),
  )
  const unit = createUnit('dsh', unitSources, [], [])
  const declared = new Set(hostSources.flatMap(({ keys }) => keys.map(({ name }) => name)))
  const accessedKeys = unitSources.flatMap(({ text }) => findCaptures(text, /\bctx\.(\w+)/g))
  return { ...unit, injects: [], uses: [...unit.uses, ...accessedKeys.filter((key) => declared.has(key))] }
}

/** Each directory of the `ui` package is one plugin. Every other client package counts as one unit. */
function createClientUnits(): Unit[] {
  const getUnitName = ({ file }: Source) => {
    const [, name, directory] = /([^/]+)\/src\/(?:([^/]+)\/)?/.exec(getRelativePath(file))!
    return name === 'ui' && directory ? `@dsh/ui/${directory}` : `@dsh/${name}`
  }
  return [...new Set(clientSources.map(getUnitName))].map((name) => {
    const unitSources = clientSources.filter((source) => getUnitName(source) === name)
    return createUnit(
      name,
      unitSources,
      [],
      unitSources.flatMap(({ classes }) => classes.map((declaredClass) => declaredClass.name)),
    )
  })
}

function exitOnErrors(errors: string[]): void {
  for (const error of errors) console.error(error)
  if (errors.length) process.exit(1)
}
