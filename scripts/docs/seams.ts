import { renderCode, renderCodeList, renderLink, renderPage, getRelativePath, renderTable } from './markdown.ts'
import type { Unit } from './modules.ts'
import type { Declaration } from './source.ts'

export const SEAMS_PAGE = 'docs/capability-seams.md'

export interface Key {
  name: string
  kind: 'seam' | 'core' | 'remote'
  file: string
  providers: string[]
  consumers: string[]
}

const KIND_TAG = /@(seam|core)\b/

/** Classifies each declared, provided or used service key. `errors` describes each invalid key and its fix. */
export function classifyServices(declared: Declaration[], units: Unit[]): { keys: Key[]; errors: string[] } {
  const keys: Key[] = []
  const errors: string[] = []
  const mentioned = units.flatMap(({ provides, injects, uses }) => [...provides, ...injects, ...uses])
  for (const name of [...new Set([...declared.map((key) => key.name), ...mentioned])].sort()) {
    const providers = units.filter(({ provides }) => provides.includes(name))
    const consumers = units.filter(
      (unit) => !providers.includes(unit) && [...unit.injects, ...unit.uses].includes(name),
    )
    const declaration = declared.find((key) => key.name === name)
    const classification = declaration
      ? classifyDeclaration(declaration, providers)
      : classifyRemoteService(name, providers)
    if (!classification) {
      const fix = "Declare it in `interface Context`, beside its service's type."
      errors.push(
        `Cannot classify ctx.${name}, which ${getUnitNames([...providers, ...consumers]).join(', ')} references. ${fix}`,
      )
      continue
    }
    const subject = `${getRelativePath(classification.file)}: the ${classification.kind === 'seam' ? 'seam' : 'service'} ctx.${name}`
    if (!providers.length) {
      errors.push(
        `${subject} has no provider. A built-in plugin must call ctx.provide('${name}', …) or super(ctx, '${name}').`,
      )
    } else if (classification.kind === 'seam' && !consumers.length) {
      errors.push(
        `${subject} has no consumer. Inject it somewhere or, if it is not a seam, add @core to its doc comment.`,
      )
    }
    keys.push({ name, ...classification, providers: getUnitNames(providers), consumers: getUnitNames(consumers) })
  }
  return { keys, errors }
}

export function renderSeamsPage(host: Key[], browser: Key[]): string {
  const renderKeyTable = (keys: Key[]) =>
    renderTable(
      ['ctx key', 'Kind', 'Definition', 'Providers', 'Consumers'],
      keys.map(({ name, kind, file, providers, consumers }) => [
        renderCode(`ctx.${name}`),
        kind,
        renderLink(SEAMS_PAGE, file),
        renderCodeList(providers),
        renderCodeList(consumers),
      ]),
    )
  return renderPage(
    'Capability seams',
    'Every service, with its providers and consumers. [Rows](reference/rows.md) lists the row id of each module.',
    renderTable(
      ['Kind', 'Meaning'],
      [
        [
          'seam',
          'Defined separately from its providers. To replace it for every consumer, disable the provider and insert another.',
        ],
        ['core', 'Defined by the plugin that provides it. Other plugins extend it by registering with it.'],
        ['remote', 'A set of [remote methods](typert.md), which the page calls.'],
      ],
    ),
    '## Host services',
    renderKeyTable(host),
    '## Browser services',
    renderKeyTable(browser),
  )
}

const getUnitNames = (units: Unit[]): string[] => units.map(({ name }) => name)

function classifyDeclaration({ file, doc }: Declaration, providers: Unit[]): Pick<Key, 'kind' | 'file'> {
  const isDeclaredByProvider = providers.some(({ sources }) => sources.some((source) => source.file === file))
  const tagged = KIND_TAG.exec(doc)?.[1] as Key['kind'] | undefined
  return { file, kind: tagged ?? (isDeclaredByProvider ? 'core' : 'seam') }
}

function classifyRemoteService(name: string, providers: Unit[]): Pick<Key, 'kind' | 'file'> | undefined {
  const source = providers
    .flatMap(({ sources }) => sources)
    .find(({ classes }) => classes.some(({ key, parent }) => key === name && parent === 'TypertRemoteService'))
  return source && { kind: 'remote', file: source.file }
}
