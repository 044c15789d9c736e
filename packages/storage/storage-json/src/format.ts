import { validateDescriptor, StorageError, type StoredUnit } from '@dsh/storage'
import { isRecord, getErrorMessage, toSingleLine } from '@dsh/util'

export function serializeUnit(name: string, { version, global, tables }: StoredUnit): Buffer {
  return Buffer.from(`${JSON.stringify({ unit: { name, version }, global, tables }, null, 2)}\n`)
}

/** Users may edit these files, so content that the next write would discard is rejected. */
export function parseUnit(name: string, file: string, bytes: Uint8Array): StoredUnit {
  const createFormatError = (reason: string): StorageError =>
    new StorageError(
      'malformed-medium',
      `${file} cannot be used: ${reason} Repair it, or move it to start with empty storage.`,
    )

  let text: string | undefined
  let document: unknown
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes)
    document = JSON.parse(text)
  } catch (error) {
    throw createFormatError(
      text === undefined ? 'it is not saved as UTF-8.' : formatSyntaxError(text, getErrorMessage(error)),
    )
  }

  if (!isRecord(document)) throw createFormatError('it must contain an object with "unit", "global" and "tables".')
  const { unit, tables, global = null, ...rest } = document
  const [unknownField] = Object.keys(rest)
  if (unknownField !== undefined) throw createFormatError(`it has the unknown field ${JSON.stringify(unknownField)}.`)
  if (!isRecord(unit) || unit.name !== name) throw createFormatError(`unit.name must be "${name}".`)
  if (!isRecord(tables) || !Object.values(tables).every(isRecord))
    throw createFormatError('"tables" and each table in it must be an object.')
  const stored = { version: unit.version, tables, global } as StoredUnit
  const errorMessage = validateDescriptor({ name, version: stored.version, tables: Object.keys(tables) })
  if (errorMessage) throw createFormatError(errorMessage.replace(/^\w/, (first) => first.toLowerCase()))
  return stored
}

function formatSyntaxError(text: string, message: string): string {
  const position = /at position (\d+)/.exec(message)?.[1]
  const location = position ? `line ${text.slice(0, Number(position)).split('\n').length}` : 'it'
  return `${location} is not JSON (${toSingleLine(message.replace(/ (in JSON )?at position.*/, ''), 120)}).`
}
