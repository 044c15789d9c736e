import { isRecord } from '@dsh/util'
import { matchesRowName, isBuiltin } from './bundle-compat.ts'
import {
  ConfigError,
  getChildLocation,
  formatLocation,
  type Diagnostic,
  type SourceLocation,
  suggestName,
} from './config-error.ts'
import { walkRows, type Fields, readFields, type Row } from './row.ts'
import type { YamlFile } from './yaml.ts'

export interface Layer {
  /** A bundle's name or a file's path. */
  name: string
  kind: 'bundle' | 'profile' | 'home' | 'overlay'
  patch: YamlFile
}

/** A patch that matched no row. `layer` determines whether it is an error, a warning or ignored. */
export interface UnmatchedPatch extends Diagnostic {
  row: string
  layer: Layer
}

/** Applies the layers, in order, to an empty list of rows. */
export function composeLayers(layers: readonly Layer[]): { rows: Row[]; unmatchedPatches: UnmatchedPatch[] } {
  const composition = new Composition()
  for (const layer of layers) {
    const location = { source: layer.patch, path: [] }
    requireList(layer.patch.value, location, 'a patch file').forEach((patch, index) =>
      composition.apply(patch, getChildLocation(location, index), layer),
    )
  }
  return { rows: composition.rows, unmatchedPatches: composition.unmatchedPatches }
}

/** Parses a file whose content has the format of an `insert` list. */
export function parseRows(file: YamlFile): Row[] {
  const layer: Layer = { name: file.file, kind: 'overlay', patch: file }
  return new Composition().createRows(file.value, { source: file, path: [] }, layer, 'a file of rows')
}

class Composition {
  readonly rows: Row[] = []
  readonly unmatchedPatches: UnmatchedPatch[] = []
  private readonly rowsById = new Map<string, Row>()

  apply(patch: unknown, location: SourceLocation, layer: Layer): void {
    if (isRecord(patch) && 'insert' in patch) return this.insertRows(patch, location, layer)
    const fields = readFields(patch, location, ['insert'])
    const row = this.findRow(fields, location, layer)
    if (row) this.patchRow(row, fields, location, layer)
  }

  private patchRow(row: Row, fields: Fields, location: SourceLocation, layer: Layer): void {
    if (fields.group !== undefined && fields.group !== Boolean(row.children)) {
      const fix = 'Disable it, and insert a new row.'
      throw new ConfigError({
        location: formatLocation(location),
        row: fields.id,
        message: 'a patch cannot change "group"',
        fix,
      })
    }
    const { id: _id, name: _name, ...changes } = fields
    if ('config' in changes) {
      const isForeign = isInstalledBundle(layer, location) && isBuiltin(row.location)
      row.replaced = isForeign ? (row.replaced ?? { config: row.fields.config }) : undefined
    }
    this.assignFields(row, changes, location, layer)
    if (!row.layers.includes(layer.name)) row.layers.push(layer.name)
  }

  private insertRows({ insert, ...target }: Record<string, unknown>, location: SourceLocation, layer: Layer): void {
    const unexpectedKey = Object.keys(target).find((key) => key !== 'id')
    if (unexpectedKey !== undefined) {
      const fix = 'Indent it under the inserted row, or start a new entry with "- id:".'
      throw new ConfigError({
        location: formatLocation(getChildLocation(location, unexpectedKey)),
        message: `"${unexpectedKey}" is beside "insert"`,
        fix,
      })
    }
    let siblings = this.rows
    if ('id' in target) {
      const group = this.findRow(readFields(target, location), location, layer)
      if (!group) return
      if (!group.children) {
        const fix = 'Remove "id" to insert at the top level.'
        throw new ConfigError({
          location: formatLocation(location),
          row: group.fields.id,
          message: 'it is not a group',
          fix,
        })
      }
      siblings = group.children
    }
    siblings.push(...this.createRows(insert, getChildLocation(location, 'insert'), layer, '"insert"'))
  }

  createRows(list: unknown, listLocation: SourceLocation, layer: Layer, label: string): Row[] {
    return requireList(list, listLocation, label).flatMap((value, index) => {
      const location = getChildLocation(listLocation, index)
      const fields = readFields(value, location)
      const createRowError = (message: string, fix: string) =>
        new ConfigError({ location: formatLocation(location), row: fields.id, message, fix })
      const builtinRow = this.rowsById.get(fields.id)
      if (builtinRow && isBuiltin(builtinRow.location) && isInstalledBundle(layer, location)) {
        // The original's profiles lack some built-in rows, so a bundle may insert the same plugin or reuse its id.
        // A community package may have a name like the original's; its row still belongs to the bundle.
        if (matchesRowName(builtinRow, fields.name) && !`${fields.name}/`.startsWith(`${layer.name}/`)) {
          this.patchRow(builtinRow, { disabled: false, ...fields }, location, layer)
          return []
        }
        fields.id = `${layer.name}:${fields.id}`
      }
      const duplicate = this.rowsById.get(fields.id)
      if (duplicate) {
        throw createRowError(
          `the id is taken by ${formatLocation(duplicate.location)}`,
          'Choose another, or patch that row without "insert".',
        )
      }
      if (!fields.name && !fields.group)
        throw createRowError('it has no "name"', 'Name its module, as in "name: ./plugin.mjs".')

      const row: Row = { fields: { id: fields.id }, location, fieldLocations: {}, layers: [layer.name] }
      if (fields.group) row.children = []
      this.rowsById.set(fields.id, row)
      this.assignFields(row, fields, location, layer)
      return row
    })
  }

  private assignFields(row: Row, changes: Partial<Fields>, location: SourceLocation, layer: Layer): void {
    Object.assign(row.fields, changes)
    for (const key of Object.keys(changes)) row.fieldLocations[key as keyof Fields] = getChildLocation(location, key)
    if (!row.children || !('config' in changes)) return
    for (const child of walkRows(row.children)) this.rowsById.delete(child.fields.id)
    delete row.fields.config
    row.children = this.createRows(
      changes.config,
      getChildLocation(location, 'config'),
      layer,
      'the "config" of a group',
    )
  }

  private findRow({ id, name }: Fields, location: SourceLocation, layer: Layer): Row | undefined {
    const row = this.rowsById.get(id)
    if (row && (name === undefined || matchesRowName(row, name))) return row
    const message = row ? `its name is "${row.fields.name}", not "${name}"` : 'no row has this id'
    const fix = row
      ? 'A patch cannot change "name". Disable the row, and insert another.'
      : (suggestName(id, this.rowsById.keys()) ??
        'To add a row, list it under "- insert:". --dump-default-config shows the ids.')
    this.unmatchedPatches.push({ location: formatLocation(location), row: id, message, fix, layer })
    return undefined
  }
}

function requireList(value: unknown, location: SourceLocation, label: string): unknown[] {
  if (Array.isArray(value)) return value
  if (value === undefined || value === null) return []
  throw new ConfigError({
    location: formatLocation(location),
    message: `${label} must be a list`,
    fix: 'Start each entry with "- ".',
  })
}

const isInstalledBundle = (layer: Layer, location: SourceLocation): boolean =>
  layer.kind === 'bundle' && !isBuiltin(location)
