import { existsSync } from 'node:fs'
import type { ResolveHookSync } from 'node:module'
import { join, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { getErrorCode } from '@dsh/util'
import { ORIGINAL_NAMES } from './names.ts'

const EXPOSED_SPECIFIER = /^(@dsh\/[\w/-]+|cordis|schemastery|zod(\/v4)?)$/

export interface Directories {
  /** Contains a `.mjs` and a `.cjs` file for each built-in module. */
  modules: string
  /** `userHome` and `dshHome` are real paths. */
  userHome: string
  dshHome: string
}

/** The original's specifiers always resolve to built-in modules. For the others, the importer's own copy takes precedence. */
export function createResolveHook(directories: Directories): ResolveHookSync {
  return (specifier, context, next) => {
    const extension = [...context.conditions].includes('require') ? 'cjs' : 'mjs'
    const file = findBuiltinModule(directories, specifier, extension)
    if (!file) return next(specifier, context)
    const builtin = { url: pathToFileURL(file).href, shortCircuit: true }
    if (Object.hasOwn(ORIGINAL_NAMES, specifier)) return builtin
    try {
      const external = next(specifier, context)
      return isImporterCopy(directories, toPath(external.url), toPath(context.parentURL)) ? external : builtin
    } catch (error) {
      if (!getErrorCode(error)?.endsWith('MODULE_NOT_FOUND')) throw error
      return builtin
    }
  }
}

function findBuiltinModule({ modules }: Directories, specifier: string, extension: string): string | undefined {
  const original = Object.hasOwn(ORIGINAL_NAMES, specifier) ? ORIGINAL_NAMES[specifier] : undefined
  if (!original && !EXPOSED_SPECIFIER.test(specifier)) return undefined
  const file = join(modules, `${original?.module ?? specifier.replace(/^zod\/v4$/, 'zod')}.${extension}`)
  return existsSync(file) ? file : undefined
}

/** Whether `file` is a dependency of `importer`, rather than an unrelated package in an ancestor directory. */
function isImporterCopy({ userHome, dshHome }: Directories, file: string, importer: string): boolean {
  // A plugin inside dsh's own checkout resolves to the workspace's sources.
  if (file.endsWith('.ts')) return false
  const [owner = ''] = file.split(`${sep}node_modules${sep}`)
  if (isUnder(importer, dshHome)) return !isUnder(dshHome, owner)
  return owner !== userHome && !isUnder(userHome, owner)
}

const isUnder = (path: string, directory: string): boolean => path.startsWith(directory + sep)
const toPath = (url = ''): string => (url.startsWith('file:') ? fileURLToPath(url) : url)
