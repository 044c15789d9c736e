import type { Schema } from '../../apps/cli/src/schema-fields.ts'
import type { FIELDS } from '../../packages/boot/boot/src/index.ts'
import type { Module } from './modules.ts'

/** An editor parses a `!!js` value as a string, so a string is allowed wherever an expression is. */
const EXPRESSION = { type: 'string', description: 'A !!js expression' }

const ROWS = { type: 'array', items: { $ref: '#/$defs/row' } }

/**
 * Generates the JSON Schema of a patch. `$defs` contains each built-in module's config and its `--explain` metadata.
 * Ids and names are suggestions, not an enum, because bundles add their own.
 */
export function renderPatchSchema(modules: Module[]): string {
  const plugins = modules.filter(({ plugin }) => plugin)
  const getRowIds = ({ rows }: Module) => rows.map(({ fields }) => fields.id)
  const createSuggestionSchema = (values: string[]) => ({
    anyOf: [{ enum: [...new Set(values)].sort() }, { type: 'string' }],
  })
  const services = createSuggestionSchema(plugins.flatMap(({ provides }) => provides))
  const fields: Record<keyof typeof FIELDS, object> = {
    id: { description: 'Unique in the tree', type: 'string' },
    name: {
      description: 'A built-in module, a path relative to this file, or a package',
      ...createSuggestionSchema(plugins.map(({ name }) => name)),
    },
    group: { description: 'If true, config is a list of rows', type: 'boolean' },
    disabled: { description: 'Prevents the row from starting', anyOf: [{ type: 'boolean' }, EXPRESSION] },
    optional: { description: 'If true, a failure to start is only a warning', type: 'boolean' },
    inject: {
      description: "Services to wait for, in addition to the plugin's own",
      type: ['array', 'object'],
      items: services,
    },
    isolate: {
      description: 'Services to isolate: true for a private instance, or a label for one that rows share',
      type: 'object',
      additionalProperties: { anyOf: [{ const: true }, { type: 'string' }] },
    },
    config: { description: "The plugin's options. A patch replaces them without merging." },
  }
  const createConfigCondition = (field: string, values: unknown[], config: object) => ({
    if: { required: [field], properties: { [field]: { enum: values } } },
    // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's keyword
    then: { properties: { config } },
  })
  const createRef = ({ name }: Module) => ({ $ref: `#/$defs/${name.replaceAll('/', '~1')}` })
  const configured = plugins.filter(({ config }) => config)

  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A dsh patch',
    type: ['array', 'null'],
    items: {
      type: 'object',
      additionalProperties: false,
      anyOf: [{ required: ['id'] }, { required: ['insert'] }],
      properties: {
        ...fields,
        id: { description: 'The row to change', ...createSuggestionSchema(plugins.flatMap(getRowIds)) },
        insert: { description: 'Rows to add: at the top level or, with id, to that group', ...ROWS },
      },
      allOf: configured.flatMap((module) =>
        module.rows.length ? createConfigCondition('id', getRowIds(module), createRef(module)) : [],
      ),
    },
    $defs: {
      row: {
        type: 'object',
        additionalProperties: false,
        required: ['id'],
        properties: fields,
        allOf: [
          createConfigCondition('group', [true], ROWS),
          ...configured.map((module) => createConfigCondition('name', [module.name], createRef(module))),
        ],
      },
      ...Object.fromEntries(plugins.map((module) => [module.name, createDefinition(module)])),
    },
  }
  return `${formatJson(schema)}\n`
}

function createDefinition({ config, provides }: Module): object {
  return {
    'x-provides': provides,
    'x-config': config,
    ...(config && { anyOf: [allowExpressions(config), { type: ['string', 'null'] }] }),
  }
}

/** The schema, with an expression allowed for each value inside it. */
function allowExpressions(schema: Schema): object {
  const wrapValueSchema = (inner: unknown): unknown => {
    if (typeof inner !== 'object' || !inner) return inner
    const { description, default: fallback, ...rest } = inner as Schema
    return { description, default: fallback, anyOf: [allowExpressions(rest), EXPRESSION] }
  }
  const { properties, items, additionalProperties, anyOf, oneOf, ...rest } = schema
  return {
    ...rest,
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([key, field]) => [key, wrapValueSchema(field)])),
    items: wrapValueSchema(items),
    additionalProperties: wrapValueSchema(additionalProperties),
    anyOf: (anyOf ?? oneOf)?.map(allowExpressions),
  }
}

/** Formats JSON, with each value of at most 200 characters on one line. */
function formatJson(value: unknown, indent = ''): string {
  const flat = JSON.stringify(value)
  if (flat.length <= 200 || typeof value !== 'object' || !value) return flat
  const inner = `${indent} `
  const lines = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => inner + (Array.isArray(value) ? '' : `${JSON.stringify(key)}: `) + formatJson(item, inner))
  return `${flat[0]}\n${lines.join(',\n')}\n${indent}${flat.at(-1)}`
}
