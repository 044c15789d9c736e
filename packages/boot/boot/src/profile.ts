import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { replaceFile } from '@dsh/files'
import { getErrorCode, getErrorMessage } from '@dsh/util'
import { EXPRESSION_TAG } from './expression.ts'
import { EXIT, ExitError } from './launch.ts'
import { ConfigError, suggestName } from './config-error.ts'
import { readText, readYaml, type YamlFile } from './yaml.ts'

/** The bundles of each profile that is created on first use. */
export const TEMPLATES: ReadonlyMap<string, readonly string[]> = new Map([
  ['acp', ['@dsh/base', '@dsh/acp']],
  ['batch', ['@dsh/base', '@dsh/batch']],
  ['headless', ['@dsh/base', '@dsh/headless']],
  ['tui', ['@dsh/base', '@dsh/tui']],
  ['web', ['@dsh/base', '@dsh/web-app']],
])

/** The parsed patches of each built-in bundle. */
export type BuiltinBundles = Readonly<Record<string, readonly YamlFile[]>>

export const PATCH_FILE = 'cordis.patch.yml'

const INITIAL_PATCH = `# yaml-language-server: $schema=../../cordis.patch.schema.json
# Your changes to this profile. \`--dump-config\` lists the rows. For example:
#
# - id: tool-bash
#   disabled: true
`

/** The parts of a `package.json` that dsh reads. */
export interface Manifest {
  name?: string
  version?: string
  private?: boolean
  dependencies?: Record<string, string>
  dsh?: { profile?: { bundles?: unknown }; bundle?: { patch?: unknown } }
}

export const getProfileDirectory = (home: string, name: string): string => join(home, 'profiles', name)

const getManifestPath = (dir: string) => join(dir, 'package.json')
const isProfileName = (name: string) => /^[^./\\][^/\\]*$/.test(name)
const isStringArray = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string')

export function listProfiles(home: string): string[] {
  const parent = join(home, 'profiles')
  const existing = existsSync(parent) ? readdirSync(parent).filter(isProfileName) : []
  return [
    ...new Set([...TEMPLATES.keys(), ...existing.filter((name) => existsSync(getManifestPath(join(parent, name))))]),
  ]
}

/** Creates the profile from its template, unless it exists. */
export function ensureProfile(home: string, name: string): void {
  const dir = getProfileDirectory(home, name)
  if (isProfileName(name) && existsSync(getManifestPath(dir))) return
  const bundles = TEMPLATES.get(name)
  if (!bundles) {
    const profileNames = listProfiles(home)
    const fix = suggestName(name, profileNames) ?? `The profiles are: ${profileNames.join(', ')}.`
    throw new ExitError(EXIT.usage, `there is no profile "${name}". ${fix}`)
  }
  try {
    createProfileDirectory(dir)
    // Write atomically, because a concurrent process must not read a partial manifest.
    replaceFile(getManifestPath(dir), `${JSON.stringify({ private: true, dsh: { profile: { bundles } } }, null, 2)}\n`)
  } catch (cause) {
    const fix = 'Set DSH_HOME to a writable directory.'
    throw new ConfigError({
      location: dir,
      message: `cannot create the profile: ${getErrorMessage(cause)}`,
      fix,
      cause,
    })
  }
}

/** Creates a profile's directory and patch file. The caller must add the manifest. */
export function createProfileDirectory(dir: string): void {
  mkdirSync(dir, { recursive: true, mode: 0o700 })
  writeIfMissing(join(dir, PATCH_FILE), INITIAL_PATCH)
}

export function checkProfileName(name: string): void {
  if (isProfileName(name) && name !== 'node_modules') return
  throw new ExitError(EXIT.usage, `"${name}" cannot name a profile. Use a plain word, such as "work".`)
}

export function readBundleNames(home: string, name: string): readonly string[] {
  const dir = getProfileDirectory(home, name)
  const manifest = readManifest(dir)
  const bundles = manifest === undefined ? TEMPLATES.get(name) : manifest?.dsh?.profile?.bundles
  if (isStringArray(bundles)) return [...new Set(bundles)]
  throw new ConfigError({
    location: getManifestPath(dir),
    message: '"dsh.profile.bundles" must be a list of package names',
  })
}

/** The patches of a bundle in a profile's `node_modules`. */
export function readInstalledBundle(dir: string, name: string): Promise<YamlFile[]> {
  const bundleDir = join(dir, 'node_modules', name)
  if (existsSync(getManifestPath(bundleDir))) return readBundle(bundleDir)
  const fix = `Add it again, or run "dsh plugin --profile ${basename(dir)} remove ${name}". --safe-mode starts without it.`
  throw new ConfigError({ location: getManifestPath(dir), message: `the bundle "${name}" is not installed`, fix })
}

/** The patches that the package in `dir` declares. */
export async function readBundle(dir: string): Promise<YamlFile[]> {
  const paths = [readManifest(dir)?.dsh?.bundle?.patch].flat()
  if (isStringArray(paths)) return Promise.all(paths.map((path) => readRequiredPatch(resolve(dir, path))))
  const message = 'this package is not a bundle: "dsh.bundle.patch" must be a path or a list of paths'
  throw new ConfigError({ location: getManifestPath(dir), message })
}

export const readPatch = (file: string): Promise<YamlFile | undefined> => readYaml(file, [EXPRESSION_TAG])

export async function readRequiredPatch(file: string): Promise<YamlFile> {
  const patch = await readPatch(file)
  if (!patch) throw new ConfigError({ location: file, message: 'there is no such patch file' })
  return patch
}

export function readManifest(dir: string): Manifest | null | undefined {
  const text = readText(getManifestPath(dir))
  try {
    return text === undefined ? undefined : (JSON.parse(text) as Manifest | null)
  } catch (cause) {
    throw new ConfigError({ location: getManifestPath(dir), message: `invalid JSON: ${getErrorMessage(cause)}`, cause })
  }
}

function writeIfMissing(file: string, text: string): void {
  try {
    writeFileSync(file, text, { flag: 'wx' })
  } catch (error) {
    if (getErrorCode(error) !== 'EEXIST') throw error
  }
}
