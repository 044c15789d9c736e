// A server runs outside the sandbox, so write access to its files or its config entry allows a sandbox escape.
import { existsSync } from 'node:fs'
import { delimiter, dirname, isAbsolute, resolve } from 'node:path'
import { getDenial, isInside, resolveRealPath, type Policy } from '@dsh/sandbox'

/** Whether `policy` allows writing to `path` or to its parent directory, through which a symlink can be replaced. */
export function isExposed(policy: Policy, path: string): boolean {
  if (policy.mode === 'danger-full-access') return false
  return [path, dirname(path)].some((part) => getDenial(policy, 'write', resolveRealPath(part)) === undefined)
}

/** Returns `cwd` and the existing paths in `argv`. */
export function getProgramPaths({ argv, cwd }: { argv: readonly string[]; cwd: string }): string[] {
  const argumentPaths = argv.map((argument) => resolve(cwd, argument.replace(/^--?[\w-]+=/, '')))
  return [cwd, ...argumentPaths.filter((path) => existsSync(path))]
}

/**
 * Returns PATH without directories inside `workspace`, which `npm run` and virtual environments prepend. Returns
 * `undefined` if there are none, or if `cwd` is inside `workspace`.
 */
export function removeWorkspaceFromPath(workspace: string, cwd: string): string | undefined {
  const root = resolveRealPath(workspace)
  if (isInside(resolveRealPath(cwd), root)) return undefined
  const directories = process.env.PATH?.split(delimiter) ?? []
  const retained = directories.filter(
    (directory) => !(isAbsolute(directory) && isInside(resolveRealPath(directory), root)),
  )
  return retained.length < directories.length ? retained.join(delimiter) : undefined
}
