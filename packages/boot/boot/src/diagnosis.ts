import { getErrorCode, errorChain } from '@dsh/util'
import { isBuiltin } from './bundle-compat.ts'
import { type LoaderEntry, type Loader, normalizeInject, STATE } from './loader.ts'
import {
  ConfigError,
  formatDiagnostic,
  formatLocation,
  type Diagnostic,
  type SourceLocation,
  suggestName,
} from './config-error.ts'
import { describeOwner, COMPATIBILITY_HINT } from './modules.ts'

/** Throws the root cause if a required row did not start. Calls `warn` for each optional row that did not start. */
export async function checkStarted(loader: Loader, warn: (message: string) => void): Promise<void> {
  const { rows } = loader
  const stalled = loader.listStarting()
  for (const entry of rows) {
    if (entry.fiber?.state === STATE.failed) await entry.fiber.await().catch((error: unknown) => (entry.error = error))
    if (stalled.includes(entry)) entry.error = new Error('it never finished starting')
  }

  const failed = rows.filter(({ error }) => error)
  // An app exits this way for help or a usage error. Match by `code`, because a bundle may have its own error class.
  const exit = failed.find(({ error }) => getErrorCode(error) === 'EXIT' && !(error instanceof ConfigError))
  if (exit) throw exit.error
  // An import that never settles blocks every row, so it is fatal even for an optional row.
  const fatal = failed.filter((entry) => !entry.optional || (stalled.includes(entry) && !entry.fiber))
  if (fatal.length) throw new ConfigError(...fatal.flatMap(toDiagnostics))

  const pending = rows.filter(({ fiber }) => fiber?.state === STATE.pending)
  const required = pending.filter(({ optional }) => !optional)
  if (required.length) throw new ConfigError(...findRootCauses(required, rows))

  const skipped = [
    ...failed.map((entry) => toDiagnostics(entry)[0]!),
    ...pending.map((entry) => findRootCauses([entry], rows)[0]!),
  ]
  for (const diagnostic of skipped) warn(`${formatDiagnostic(diagnostic)} (continuing without an optional row)`)
}

function toDiagnostics({ id, row, error }: LoaderEntry): readonly Diagnostic[] {
  if (error instanceof ConfigError) return error.diagnostics
  const message = `"${row.fields.name}" failed to start: ${errorChain(error)}`
  const fix = 'Fix or disable the row, or mark it "optional: true". DSH_DEBUG=1 shows the stack.'
  return [{ location: formatLocation(row.fieldLocations.config ?? row.location), row: id, message, fix, cause: error }]
}

/** Returns one diagnostic per missing service, omitting services whose provider is itself pending. */
function findRootCauses(pending: LoaderEntry[], rows: LoaderEntry[]): Diagnostic[] {
  const causes = new Map<string, Diagnostic>()
  const visited = new Set<LoaderEntry>()
  const visitEntry = (entry: LoaderEntry): void => {
    if (visited.has(entry)) return
    visited.add(entry)
    for (const service of listMissingServices(entry)) {
      const provider = findLikelyProvider(service, rows, entry)
      if (provider?.fiber?.state === STATE.pending) visitEntry(provider)
      else if (!causes.has(service)) causes.set(service, diagnoseMissingService(service, entry, provider, rows))
    }
  }
  // Visit user-defined rows first, because they are the more likely cause.
  pending
    .toSorted((a, b) => Number(isUserDefined(b.row.location)) - Number(isUserDefined(a.row.location)))
    .forEach(visitEntry)
  if (causes.size) return [...causes.values()]

  const cycleEntry =
    [...visited].find(({ row }) => isUserDefined(row.fieldLocations.inject ?? row.location)) ?? pending[0]!
  const message = `it waits for ${listMissingServices(cycleEntry).join(', ')}, and the rows wait for each other`
  const locationText = formatLocation(cycleEntry.row.fieldLocations.inject ?? cycleEntry.row.location)
  return [
    { location: locationText, row: cycleEntry.id, message, fix: 'Remove a service from "inject" to break the cycle.' },
  ]
}

function diagnoseMissingService(
  service: string,
  entry: LoaderEntry,
  provider: LoaderEntry | undefined,
  rows: LoaderEntry[],
): Diagnostic {
  if (provider?.error) return toDiagnostics(provider)[0]!
  if (provider?.disabledAt) {
    const message = `it is disabled, and nothing else provides the service "${service}", which "${entry.id}" needs`
    const fix = 'Enable it, insert another provider, or also disable the rows that need it.'
    return { location: formatLocation(provider.disabledAt), row: provider.id, message, fix }
  }
  const { fields, fieldLocations, location } = entry.row
  const isDeclared = service in normalizeInject(fields.inject)
  const serviceNames = Object.keys(entry.fiber!.ctx.reflect.props).filter((name) => name !== service)
  const disabled = rows.find(({ disabledAt }) => disabledAt && isUserDefined(disabledAt))
  const owner = describeOwner(entry.row)
  const hint = disabled ? ` Note that ${formatLocation(disabled.disabledAt!)} disables "${disabled.id}".` : ''
  return {
    location: formatLocation((isDeclared ? fieldLocations.inject : fieldLocations.isolate) ?? location),
    row: entry.id,
    message: `${owner ?? 'it'} needs the service "${service}", which nothing provides`,
    fix:
      (owner
        ? `It may be for another profile, such as web. ${COMPATIBILITY_HINT}`
        : (suggestName(service, serviceNames) ?? 'Insert a row that provides it, or disable this one.')) + hint,
  }
}

function listMissingServices({ fiber }: LoaderEntry): string[] {
  return Object.keys(fiber!.inject).filter((service) => fiber!.ctx.get(service) === undefined)
}

/** Plugins declare services only at run time, so an inactive provider is matched by its row id or package name. */
function findLikelyProvider(service: string, rows: LoaderEntry[], consumer: LoaderEntry): LoaderEntry | undefined {
  const normalizeName = (name = '') => name.toLowerCase().replaceAll(/[-_]|s$/g, '')
  const inactive = rows.filter((entry) => entry !== consumer && entry.fiber?.state !== STATE.active)
  return (
    inactive.find(({ id }) => normalizeName(id) === normalizeName(service)) ??
    inactive.find(({ row }) => normalizeName(row.fields.name?.split('/')[1]) === normalizeName(service))
  )
}

const isUserDefined = (location: SourceLocation): boolean => !isBuiltin(location)
