import { hash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { createRequire, registerHooks, type ResolveHookSync } from 'node:module'
import { dirname, isAbsolute, join, resolve, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { Loader, Row } from '@dsh/boot'
import { resolveRealPath } from '@dsh/sandbox'
import { moduleResolve } from 'import-meta-resolve'

/** The code of a local plugin, as it is on disk. */
export interface Sources {
  entry: string
  /** A digest of the entry and of each file that it imports by a relative path, at any depth. Empty for a missing one. */
  files: Map<string, string>
}

/** A match in a comment or a string costs only one more file to watch. */
const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"`](\.\.?\/[^'"`\n$]*)['"`]/g
const RELOAD_TAG = '?dsh-reload='

/** Node caches a module permanently by URL, so a reload needs a new URL, which its relative imports inherit. */
const inheritReloadTag: ResolveHookSync = (specifier, context, next) => {
  const resolved = next(specifier, context)
  const [, revision] = (context.parentURL ?? '').split(RELOAD_TAG)
  if (!revision || !specifier.startsWith('.')) return resolved
  return { ...resolved, url: `${resolved.url.split('?')[0]}${RELOAD_TAG}${revision}` }
}

let reloadCount = 0

/** Returns undefined for a built-in plugin, or one that is installed rather than linked. */
export function readSources(row: Row, loader: Loader): Sources | undefined {
  const entry = resolveEntry(row, loader)
  if (!entry || resolveRealPath(entry).split(sep).includes('node_modules')) return undefined
  const files = new Map([[entry, '']])
  for (const [file] of files) {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) continue
    const text = readFileSync(file, 'utf8')
    files.set(file, hash('sha256', text))
    for (const [, specifier] of text.matchAll(RELATIVE_IMPORT)) {
      const imported = resolveImport(specifier!, resolveRealPath(file))
      if (!files.has(imported)) files.set(imported, '')
    }
  }
  return { entry, files }
}

/** The files that differ between two states of a plugin. */
export function listEditedFiles(before: Sources | undefined, after: Sources): string[] {
  return [...after.files].flatMap(([file, digest]) => (before?.files.get(file) === digest ? [] : file))
}

/** Imports the plugin and its files, bypassing the module cache. */
export async function importUncached({ entry, files }: Sources): Promise<unknown> {
  if (!reloadCount++) registerHooks({ resolve: inheritReloadTag })
  const require = createRequire(entry)
  const required = [...files.keys()].map(resolveRealPath).filter((file) => file in require.cache)
  for (const file of required) delete require.cache[file]
  // If `import()` loads it first, a CommonJS file that re-exports another gets an empty object.
  for (const file of required) require(file)
  return import(/* @vite-ignore */ `${pathToFileURL(resolveRealPath(entry)).href}${RELOAD_TAG}${reloadCount}`)
}

function resolveEntry({ fields: { name = '' }, location }: Row, { options }: Loader): string | undefined {
  if (Object.hasOwn(options.modules, name)) return undefined
  if (isAbsolute(name)) return name
  for (const parent of [join(options.profileDir, 'package.json'), location.source.file]) {
    try {
      return fileURLToPath(moduleResolve(name, pathToFileURL(parent), new Set(['node', 'import'])))
    } catch {
      // The loader reports a module that cannot be found.
    }
  }
  return undefined
}

function resolveImport(specifier: string, parent: string): string {
  const path = resolve(dirname(parent), specifier)
  // A CommonJS specifier may omit the extension or name a directory.
  const candidates = [path, `${path}.js`, `${path}.json`, join(path, 'index.js')]
  return candidates.find((file) => statSync(file, { throwIfNoEntry: false })?.isFile()) ?? path
}
