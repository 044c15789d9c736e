import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

interface LockfileEntry {
  hasInstallScript?: boolean
  dependencies?: Record<string, string>
  optionalDependencies?: Record<string, string>
}

/** Returns the packages that have install scripts, among `names` and their transitive dependencies. */
export function findScriptedPackages(dir: string, names: string[]): string[] {
  const file = join(dir, 'package-lock.json')
  if (!existsSync(file)) return []
  const { packages = {} } = JSON.parse(readFileSync(file, 'utf8')) as { packages?: Record<string, LockfileEntry> }
  const copies = new Map<string, LockfileEntry[]>()
  for (const [path, entry] of Object.entries(packages)) {
    const name = path.split('node_modules/').at(-1)!
    // The lockfile also lists packages for other platforms.
    if (existsSync(join(dir, path))) copies.set(name, [...(copies.get(name) ?? []), entry])
  }
  const visited = new Set(names)
  for (const name of visited) {
    for (const { dependencies, optionalDependencies } of copies.get(name) ?? [])
      for (const next of Object.keys({ ...dependencies, ...optionalDependencies })) visited.add(next)
  }
  return [...visited].filter((name) => copies.get(name)?.some((entry) => entry.hasInstallScript))
}
