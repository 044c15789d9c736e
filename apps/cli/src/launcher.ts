import { EXIT, ExitError, type Launch, resolveDshHome } from '@dsh/boot'
import { trackTemporaryPaths } from '@dsh/files'
import { AppSlot } from './app.ts'
import { runCommand } from './commands/index.ts'
import { HELP, parseFlags, USAGE, createUsageError } from './flags.ts'
import { type Lifetime, runProcess } from './lifetime.ts'
import { type Builtins, Starter } from './starter.ts'

export function launch(builtins: Builtins): void {
  void runProcess((lifetime) => runLauncher(builtins, lifetime))
}

async function runLauncher(builtins: Builtins, lifetime: Lifetime): Promise<number> {
  const flags = parseFlags(process.argv.slice(2))
  const { command, profile, action, args } = flags
  const { version, bundles } = builtins
  if (action === 'help') return printOutput(HELP)
  if (action === 'version') return printOutput(`${version}\n`)
  if (!profile) {
    throw new ExitError(EXIT.usage, `missing --profile. "dsh --help" lists the options.\n${USAGE.trimEnd()}`)
  }
  if (action && args.length) throw createUsageError(`--${action} starts no app, so it cannot take "${args[0]}".`)

  const apps = new AppSlot()
  const home = resolveDshHome()
  void trackTemporaryPaths(home)
  const launch: Launch = { profile, args, cwd: process.cwd(), home, version, app: (app) => apps.declare(app) }
  const starter = new Starter(builtins, flags, launch, lifetime)
  const { signal } = lifetime
  if (action === 'explain') return explainRow(flags.row!, starter)
  if (action) return printOutput(await (await import('./dump.ts')).dumpConfig((await starter.compose()).rows, home))
  if (command) return runCommand(command, { launch, bundles, signal, start: (rows) => starter.startWithoutApp(rows) })
  await starter.startAll()
  return apps.run(profile, signal)
}

async function explainRow(id: string, starter: Starter): Promise<number> {
  const { describeRow } = await import('./explain.ts')
  // The row's module is imported, and may redirect stdout.
  const write = process.stdout.write.bind(process.stdout)
  write(await describeRow(id, await starter.compose(), (rows) => starter.start(rows)))
  return EXIT.completed
}

function printOutput(text: string): number {
  process.stdout.write(text)
  return EXIT.completed
}
