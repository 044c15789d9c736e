import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** Returns the absolute home directory: `configured`, else a non-blank `$DSH_HOME`, else `~/.dsh`. */
export function resolveDshHome(configured?: string, env: NodeJS.ProcessEnv = process.env): string {
  const path = [configured, env.DSH_HOME].find((candidate) => candidate?.trim()) ?? '~/.dsh'
  return resolve(expandHome(path))
}

export function dshHomePath(...parts: string[]): string {
  return join(resolveDshHome(), ...parts)
}

/** Expands a leading `~` in `path`. */
export function expandHome(path: string, home?: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => home ?? homedir())
}
