import { accessSync, constants, statSync } from 'node:fs'
import { basename, delimiter, extname, isAbsolute, join, resolve } from 'node:path'
import type { Environment } from './service.ts'

const DEFAULT_PATHEXT = '.COM;.EXE;.BAT;.CMD'

/** Returns the path of `command`, or `undefined`. `env` overrides this process's PATH and PATHEXT. */
export function findExecutable(command: string, env?: Environment, platform = process.platform): string | undefined {
  // A relative entry of PATH would let a workspace supply the program.
  const directories = (env?.PATH ?? env?.Path ?? process.env.PATH ?? '').split(delimiter).filter(isAbsolute)
  const paths =
    basename(command) === command ? directories.map((directory) => join(directory, command)) : [resolve(command)]
  const suffixes = platform === 'win32' ? listWindowsSuffixes(command, env) : ['']
  return paths.flatMap((path) => suffixes.map((suffix) => path + suffix)).find(isExecutable)
}

/** npm installs `npx`, a POSIX script that Windows cannot start, beside `npx.cmd`. */
function listWindowsSuffixes(command: string, env: Environment | undefined): string[] {
  const extensions = (env?.PATHEXT ?? process.env.PATHEXT ?? DEFAULT_PATHEXT).toLowerCase().split(';').filter(Boolean)
  return extensions.includes(extname(command).toLowerCase()) ? [''] : extensions
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}
