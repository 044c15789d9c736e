import { parseOptions, suggestName } from '@dsh/boot'
import { createUsageError, type Invocation } from '../command.ts'
import { addPackages, removePackages, updatePackages } from './change.ts'
import { listPackages } from './list.ts'
import { createBundle } from './new.ts'
import { installSdk } from './sdk.ts'
import type { Target } from './stage.ts'

export const help = `Usage: dsh plugin --profile <name> add <package>... [--allow-scripts] [--no-bundle]
       dsh plugin --profile <name> remove <name>...
       dsh plugin --profile <name> update [<name>...] [--latest] [--allow-scripts]
       dsh plugin --profile <name> list [--json]
       dsh plugin new <name> [--client]
       dsh plugin sdk [<directory>]

A package is a name in the npm registry, a tarball, a git URL, or a directory (./my-bundle), which is linked.
The profile is headless unless you name another. "add" creates the profile if it does not exist.
A bundle runs with your privileges, outside the sandbox, so add only those you trust.
"new" creates a TypeScript bundle in the directory <name>. "sdk" copies dsh's types and testkit into a bundle.

  --allow-scripts  Run the install scripts of these packages and their dependencies
  --no-bundle      Install a package that is not a bundle, for a patch of yours to name
  --latest         Update to the newest version, even outside the range that was added
  --client         Add a client plugin to the new bundle, with a remote method
`

const SUBCOMMANDS: Record<string, (invocation: Invocation) => Promise<number | void>> = {
  add: (invocation) => addPackages(...parseArguments(invocation, ['allow-scripts', 'no-bundle'], 'one or more')),
  remove: (invocation) => removePackages(...parseArguments(invocation, [], 'one or more')),
  update: (invocation) => updatePackages(...parseArguments(invocation, ['allow-scripts', 'latest'], 'any')),
  list: (invocation) => listPackages(...parseArguments(invocation, ['json'], 'none')),
  new: (invocation) => createBundle(...parseArguments(invocation, ['client'], 'any')),
  sdk: (invocation) => installSdk(parseArguments(invocation, [], 'any')[1]),
}

export function executeCommand(invocation: Invocation): Promise<number | void> {
  const [subcommand = 'list'] = invocation.launch.args
  if (Object.hasOwn(SUBCOMMANDS, subcommand)) return SUBCOMMANDS[subcommand]!(invocation)
  const subcommands = Object.keys(SUBCOMMANDS)
  throw createUsageError(
    'plugin',
    `there is no subcommand "${subcommand}". ${suggestName(subcommand, subcommands) ?? `The subcommands are ${subcommands.join(', ')}.`}`,
  )
}

/** Parses the arguments after the subcommand. */
function parseArguments(
  { launch, bundles, signal }: Invocation,
  allowedFlags: string[],
  count: 'none' | 'any' | 'one or more',
): [target: Target, operands: string[], flags: Set<string>] {
  const [subcommand, ...args] = launch.args
  const options = Object.fromEntries(allowedFlags.map((flag) => [flag, { type: 'boolean' as const }]))
  const { values, positionals } = parseOptions(args, options, (message) => createUsageError('plugin', message))
  if (count === 'none' && positionals.length) throw createUsageError('plugin', `"${subcommand}" takes no arguments.`)
  if (count === 'one or more' && !positionals.length)
    throw createUsageError('plugin', `"${subcommand}" needs a package.`)
  // npm would interpret a blank argument as its working directory.
  if (positionals.some((argument) => !argument.trim()))
    throw createUsageError('plugin', `"${subcommand}" was given a blank name.`)
  const target = { home: launch.home, profile: launch.profile, builtinBundles: bundles, signal }
  return [target, [...new Set(positionals)], new Set(Object.keys(values))]
}
