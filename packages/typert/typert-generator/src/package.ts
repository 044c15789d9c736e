import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve, sep } from 'node:path'
import { reserveTemporaryPath } from '@dsh/files'
import { CodedError, isRecord, messageOf } from '@dsh/util'
import { HEADER } from './artefacts.ts'

export const EXPORTS_FIX =
  'Add "./typert": "./generated/typert.host.js" and "./remote": "./generated/typert.remote-client.js" to its exports.'

export interface Package {
  name: string
  dir: string
  /** The files that `./typert` and `./remote` name. A package that lacks either contributes nothing. */
  targets?: { host: string; client: string }
}

export function readPackage(folder: string): Package {
  const file = resolve(folder, 'package.json')
  let manifest: { name?: unknown; type?: unknown; exports?: Record<string, unknown> }
  try {
    manifest = { ...JSON.parse(new TextDecoder().decode(readFileSync(file))) }
  } catch (cause) {
    throw new CodedError('TYPERT_PROJECT', `cannot read ${file}: ${messageOf(cause)}`)
  }
  const { name, type, exports } = manifest
  if (typeof name !== 'string') throw new CodedError('TYPERT_PROJECT', `${file} needs a "name"`)
  const dir = realpathSync(folder)
  const [host, client] = ['./typert', './remote'].map((subpath) => targetOf(exports?.[subpath]))
  if (!host || !client) return { name, dir }

  const targets = { host: resolve(dir, host), client: resolve(dir, client) }
  const extension = type === 'module' ? /\.m?js$/ : /\.mjs$/
  const isFit = (path: string) => path.startsWith(dir + sep) && extension.test(path)
  if (targets.host !== targets.client && Object.values(targets).every(isFit)) return { name, dir, targets }
  const rule = 'two ES modules inside the package: .mjs files, or .js files with "type": "module"'
  throw new CodedError('TYPERT_PROJECT', `${file} must export ./typert and ./remote as ${rule}`)
}

function targetOf(entry: unknown): string | undefined {
  if (isRecord(entry)) return targetOf(entry.import ?? entry.default)
  return typeof entry === 'string' ? entry : undefined
}

/** A text search that lets a build without remote methods skip loading the compiler. */
export function mayContribute({ dir, targets }: Package): boolean {
  const src = join(dir, 'src')
  if (targets || !existsSync(src)) return Boolean(targets)
  const files = readdirSync(src, { recursive: true, encoding: 'utf8' }).filter((file) => /\.tsx?$/.test(file))
  return files.some((file) => /^\s*@Remote/m.test(readFileSync(join(src, file), 'utf8')))
}

export const declarationsOf = (file: string): string => file.replace(/\.(m?)js$/, '.d.$1ts')

/** Writes each changed file atomically, since a running dsh or test may be reading it. */
export function writeFiles(files: ReadonlyMap<string, string>): void {
  const changed = [...files].filter(([file, text]) => {
    const before = existsSync(file) ? readFileSync(file, 'utf8') : undefined
    if (!before || before.includes(HEADER.trim())) return before !== text
    throw new CodedError('TYPERT_PROJECT', `${file} was not made by Typert. Move it, or export another file.`)
  })
  for (const [file, text] of changed) {
    mkdirSync(dirname(file), { recursive: true })
    const temporary = reserveTemporaryPath(dirname(file))
    writeFileSync(temporary.path, text)
    renameSync(temporary.path, file)
    temporary.release()
  }
}
