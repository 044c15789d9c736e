import { EXIT, ExitError, type Launch, type BuiltinBundles } from '@dsh/boot'
import { escapeControls } from '@dsh/util'
import type { Context } from 'cordis'

/** The arguments that the launcher passes to a command. */
export interface Invocation {
  launch: Launch
  bundles: BuiltinBundles
  /** Aborted when the process receives a termination signal. */
  signal: AbortSignal
  /** Starts the profile without its app, enabling the rows in `enable` as optional. The launcher disposes it. */
  start: (enable?: readonly string[]) => Promise<Context>
}

export interface Command {
  help: string
  executeCommand(invocation: Invocation): Promise<number | void>
}

export function createUsageError(command: string, message: string): ExitError {
  return new ExitError(EXIT.usage, `${message} "dsh ${command} --help" shows the usage.`)
}

/** Returns `service`, or throws a usage error if no enabled row provides it. */
export function requireService<K extends keyof Context & string>(ctx: Context, service: K): NonNullable<Context[K]> {
  const instance = ctx.get(service)
  if (instance) return instance
  throw new ExitError(EXIT.usage, `this needs the service "${service}", which no row of this profile provides.`)
}

/** Prints `rows` in aligned columns, without trailing padding. */
export function printTable(rows: readonly (readonly string[])[]): void {
  const cells = rows.map((row) => row.map((cell) => escapeControls(cell).replaceAll(/\s+/g, ' ')))
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((maxWidth, row) => Math.max(maxWidth, row[column]?.length ?? 0), 0),
  )
  const lines = cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]!))
      .join('  ')
      .trimEnd(),
  )
  process.stdout.write(lines.map((line) => `${line}\n`).join(''))
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`)
}
