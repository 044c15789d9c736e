import type { Agent } from '@dsh/agent'
import { type LoaderEntry, STATE } from '@dsh/boot'
import type {} from '@dsh/tools'
import { toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import { type Catalog, type CatalogDeclaration, readCatalog } from './catalog.ts'
import type { InspectEntry, InspectProvider } from './index.ts'

const SUMMARY_LENGTH = 100

/** Providers expose names, states and declarations but no values, because a config or field may hold a secret. */
export function createBuiltinProviders(ctx: Context, agent: Agent): InspectProvider[] {
  const createEntryLoader = (part: 'events' | 'slots') => async () => {
    const catalog = await readCatalog()
    return catalog[part].map((declaration) => createDeclarationEntry(declaration, catalog))
  }
  return [
    {
      id: 'tree',
      description: "the profile's rows and their states",
      entries: () => ctx.loader.rows.map(createRowEntry),
    },
    { id: 'services', description: 'what a plugin can inject now', entries: () => listServiceEntries(ctx.root) },
    { id: 'events', description: 'what ctx.on can listen to', entries: createEntryLoader('events') },
    { id: 'types', description: 'the types and exports that those name', entries: listTypeEntries },
    { id: 'slots', description: "the page's slots, for a bundle's client plugin", entries: createEntryLoader('slots') },
    {
      id: 'tools',
      description: 'your tools and their schemas',
      entries: () =>
        [...ctx.tools.getVisibleTools(agent).values()].map(({ name, description, parameters, output }) => ({
          name,
          summary: toSingleLine(description ?? '', SUMMARY_LENGTH),
          detail: () => JSON.stringify({ name, description, parameters, output: output.schema }),
        })),
    },
  ]
}

function createRowEntry({ id, row, fiber, error, disabledAt }: LoaderEntry): InspectEntry {
  const inactiveState = error ? 'failed' : disabledAt ? 'disabled' : 'unloaded'
  const state =
    (fiber && Object.entries(STATE).find(([, value]) => value === Number(fiber.state))?.[0]) ?? inactiveState
  const detail = {
    id,
    module: row.fields.name,
    state,
    layers: row.layers,
    injects: Object.keys(fiber?.inject ?? {}),
    provides: [...(fiber?.provisions ?? [])].map(({ name }) => name),
  }
  return { name: id, summary: `${row.fields.name} (${state})`, detail: () => JSON.stringify(detail) }
}

async function listServiceEntries(root: Context): Promise<InspectEntry[]> {
  const catalog = await readCatalog()
  const activeServices = Object.entries(root.reflect.props).filter(
    ([key, { type }]) => type === 'service' && root.get(key),
  )
  return activeServices
    .map(([name]) => name)
    .sort()
    .map((name) => {
      const declaration = catalog.services.find((service) => service.name === name)
      if (declaration) return createDeclarationEntry(declaration, catalog)
      const formatMethods = (): string => listMethods(root.get(name) as object).join(', ') || 'none'
      return { name, summary: '', detail: () => `${name} has no built-in declaration. Its methods: ${formatMethods()}` }
    })
}

/** Reads property descriptors, so that no getter runs. */
function listMethods(value: object | null): string[] {
  if (typeof value !== 'object' || !value || value === Object.prototype) return []
  const declared = Object.entries(Object.getOwnPropertyDescriptors(value))
    .filter(([name, descriptor]) => typeof descriptor.value === 'function' && name !== 'constructor')
    .map(([name]) => name)
  return [...declared, ...listMethods(Object.getPrototypeOf(value) as object | null)]
}

async function listTypeEntries(): Promise<InspectEntry[]> {
  const { types } = await readCatalog()
  return types.map((type) => ({ name: type.name, summary: '', detail: () => formatTypeSource(type) }))
}

/** The entry's detail includes the types that `signature` references. */
function createDeclarationEntry({ name, signature, doc }: CatalogDeclaration, { types }: Catalog): InspectEntry {
  const typeNames = new Set(signature.match(/\b[A-Z]\w+/g))
  const referencedTypes = types.filter((type) => typeNames.has(type.name))
  const declared = referencedTypes.find((type) => type.name === signature)
  const description =
    doc || /^\/\*\*(.*?)\*\//s.exec(declared?.text ?? '')?.[1]?.replaceAll(/^\s*\*/gm, '') || signature
  return {
    name,
    summary: toSingleLine(description, SUMMARY_LENGTH),
    detail: () =>
      [`${doc && `/** ${doc} */\n`}'${name}': ${signature}`, ...referencedTypes.map(formatTypeSource)].join('\n\n'),
  }
}

const formatTypeSource = ({ text, module }: Catalog['types'][number]): string =>
  module ? `// ${module}\n${text}` : text
