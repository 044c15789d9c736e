import { readFileSync } from 'node:fs'
import {
  composeLayers,
  type ComposedProfile,
  dumpValue,
  walkRows,
  EXIT,
  ExitError,
  type LoaderEntry,
  formatLocation,
  type Row,
  parseRows,
  normalizeInject,
  suggestName,
} from '@dsh/boot'
import {
  type ConfigRedactor,
  createConfigRedactor,
  toJsonSchema,
  isSecretName,
  type JsonSchema,
  toFormSchema,
} from '@dsh/settings'
import { getErrorMessage, escapeControls } from '@dsh/util'
import type { Context } from 'cordis'
import { PATCH_SCHEMA } from './patch-schema.ts'
import { listFields, type Schema, formatType } from './schema-fields.ts'

/** The only row that is started. It supplies the keys to redact. */
const CREDENTIALS = {
  id: 'credentials',
  name: '@dsh/settings/credentials',
  config: { home: { '!!js': 'dshHomePath()' }, workspace: { '!!js': 'process.cwd()' } },
}

/** The patch schema's definition of each built-in module. */
type BuiltinDefinitions = Record<string, (Schema & { 'x-provides'?: string[]; 'x-config'?: Schema }) | undefined>

/** Describes a row. Its module is imported, but its plugin is not started and its config is not evaluated. */
export async function describeRow(
  id: string,
  composed: ComposedProfile,
  start: (rows: Row[]) => Promise<Context>,
): Promise<string> {
  const row = findRow(composed.rows, id)
  if (!row) {
    const ids = [...walkRows(composed.rows)].map(({ fields }) => fields.id)
    throw new ExitError(EXIT.usage, `no row has the id "${id}". ${suggestName(id, ids) ?? '--dump-config lists them.'}`)
  }
  const ctx = await start(parseRows({ file: '--explain', value: [CREDENTIALS] }))
  const { loader } = ctx
  const entry = loader.planEntries(composed.rows).find((planned) => planned.id === id)
  // A disabled row is explained too.
  const loaded = entry && { ...entry, disabledAt: undefined }
  if (loaded) await loader.load(loaded)

  const history = getRowHistory(id, composed)
  const redactor = await createConfigRedactor(ctx)
  for (const knownRow of [...walkRows(composed.rows), ...history.map((step) => step.row)])
    redactor.addConfig(knownRow.fields.config)
  const schema = loaded?.plugin?.Config && toFormSchema(loaded.plugin.Config)
  const steps = history.map(
    async (step) => `After ${step.location}:\n${indentText(await formatRow(step.row, redactor, schema))}`,
  )
  const sections = [
    `Row "${id}" is ${formatState(row, entry)}.`,
    ...(await Promise.all(steps)),
    ...(loaded ? describePlugin(loaded, redactor) : []),
  ]
  return `${escapeControls(sections.join('\n\n'))}\n`
}

const findRow = (rows: Row[], id: string): Row | undefined => [...walkRows(rows)].find(({ fields }) => fields.id === id)

function formatState(row: Row, entry: LoaderEntry | undefined): string {
  if (row.children) return 'a group'
  if (!entry || entry.error) return 'broken: a "disabled" expression fails'
  return entry.disabledAt ? `disabled by ${formatLocation(entry.disabledAt)}` : 'enabled'
}

/** Returns the state of row `id` after each layer that changed it. */
function getRowHistory(id: string, { layers }: ComposedProfile): { location: string; row: Row }[] {
  return layers.flatMap(({ patch }, index) => {
    const row = findRow(composeLayers(layers.slice(0, index + 1)).rows, id)
    const locations = row
      ? [...Object.values(row.fieldLocations), ...(row.children ?? []).map(({ location }) => location)]
      : []
    const location = locations.find(({ source }) => source === patch)
    return row && location ? { location: formatLocation(location), row } : []
  })
}

function formatRow(
  { fields, children }: Row,
  redactor: ConfigRedactor,
  schema: JsonSchema | undefined,
): Promise<string> {
  const { id, name, config: _config, ...rest } = fields
  const config = children?.map((child) => ({ id: child.fields.id })) ?? fields.config
  const others = redactor.redactConfig(rest) as object
  return dumpValue({
    id,
    name,
    ...others,
    config: config === undefined ? undefined : redactor.redactConfig(config, schema),
  })
}

function describePlugin({ row, plugin, inject, error }: LoaderEntry, redactor: ConfigRedactor): string[] {
  if (!plugin) return [`Its module does not load:\n${indentText(redactor.redact(getErrorMessage(error)))}`]
  const { $defs } = JSON.parse(readFileSync(PATCH_SCHEMA, 'utf8')) as { $defs: BuiltinDefinitions }
  const definition = $defs[row.fields.name!]
  const pluginInject = normalizeInject(plugin.inject)
  const injects = [
    ...Object.keys(pluginInject),
    ...Object.keys(inject).flatMap((key) => (key in pluginInject ? [] : `${key} (by the row)`)),
  ]
  const provides = definition ? (definition['x-provides'] ?? []) : findProvidedServices(plugin.apply)
  const none = definition ? 'nothing' : 'nothing that its own function names'
  const services = `Provides: ${provides.join(', ') || none}\nInjects: ${injects.join(', ') || 'nothing'}`
  if (!plugin.Config) return [services, 'Config: it has no schema.']
  // The built-in schema also has key descriptions, extracted from source comments.
  return [services, describeConfig(definition?.['x-config'] ?? toJsonSchema(plugin.Config), redactor)]
}

/** Services are registered only at run time, so this scans the source of `apply` and of its superclasses. */
function findProvidedServices(apply: unknown): string[] {
  if (typeof apply !== 'function') return []
  const calls = String(apply).matchAll(/(?:\.provide\(|\bsuper\(\s*[\w$]+,)\s*['"`]([\w.$-]+)['"`]/g)
  return [...new Set([...[...calls].map(([, key]) => key!), ...findProvidedServices(Object.getPrototypeOf(apply))])]
}

function describeConfig(schema: Schema, redactor: ConfigRedactor): string {
  const lines = listFields(schema).map(({ path, type, required, schema: field }) => {
    const writeOnly = field.writeOnly === true || field.role === 'secret' || path.split(/[.[]/).some(isSecretName)
    const fallback = redactor.redactConfig(field.default, { ...field, writeOnly } as JsonSchema)
    const notes = [type, ...(required ? ['required'] : [])]
    if (field.default !== undefined) notes.push(`default ${JSON.stringify(fallback)}`)
    return `${path}: ${notes.join(', ')}${field.description ? `\n    ${field.description}` : ''}`
  })
  return lines.length
    ? `Config:\n${indentText(lines.join('\n'))}`
    : `Config: ${schema.properties ? 'it has no keys' : formatType(schema)}.`
}

const indentText = (text: string): string => text.trimEnd().replaceAll(/^/gm, '  ')
