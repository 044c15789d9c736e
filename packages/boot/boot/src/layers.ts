import { statSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { finishChange } from './change.ts'
import { composeLayers, type Layer, type UnmatchedPatch } from './compose.ts'
import { ConfigError, formatDiagnostic } from './config-error.ts'
import {
  readBundleNames,
  ensureProfile,
  listProfiles,
  PATCH_FILE,
  getProfileDirectory,
  readInstalledBundle,
  readPatch,
  readRequiredPatch,
  type BuiltinBundles,
  TEMPLATES,
} from './profile.ts'
import { walkRows, type Row } from './row.ts'

export interface ProfileOptions {
  home: string
  profile: string
  bundles: BuiltinBundles
  /** Absolute paths of the `--patch` files. */
  patches?: readonly string[]
  /** Excludes the user's patches. `builtin` also excludes installed bundles. */
  only?: 'bundles' | 'builtin'
  warn(message: string): void
  /** The previous result. A `--patch` that is a pipe can be read only once, so its layer is reused. */
  previous?: ComposedProfile
}

/** A profile's rows and their source layers. */
export interface ComposedProfile {
  rows: Row[]
  layers: Layer[]
  /** The user files that affect `rows`, including those that do not exist yet. */
  files: string[]
}

/** The initial composition of a tree, and a function that rereads its files. */
export interface Origin {
  composed: ComposedProfile
  recompose(): Promise<ComposedProfile>
}

/** Returns a profile's rows, creating the profile on first use. Imports no plugin. */
export async function composeProfile(options: ProfileOptions): Promise<Row[]> {
  return (await readProfile(options)).rows
}

export async function readProfile(options: ProfileOptions): Promise<ComposedProfile> {
  const { home, profile, patches = [], only } = options
  await finishChange(home, profile)
  ensureProfile(home, profile)
  const layers = await readProfileLayers(options)
  if (!only) {
    layers.push(...(await readUserLayer(home, 'home')))
    for (const file of patches) layers.push(await readOverlayLayer(file, options.previous))
  }

  const { rows, unmatchedPatches } = composeLayers(layers)
  // The home patch applies to every profile, so it may reference rows of other profiles.
  const otherProfileIds = unmatchedPatches.some(({ layer }) => layer.kind === 'home')
    ? await collectOtherProfileIds(options, rows)
    : undefined
  const diagnostics: UnmatchedPatch[] = []
  for (const unmatched of unmatchedPatches) {
    if (unmatched.layer.kind === 'bundle') options.warn(`${formatDiagnostic(unmatched)}, so the patch is skipped`)
    else if (unmatched.layer.kind !== 'home' || !otherProfileIds?.has(unmatched.row)) diagnostics.push(unmatched)
  }
  if (diagnostics.length) throw new ConfigError(...diagnostics)
  const dir = getProfileDirectory(home, profile)
  const defaultFiles = [join(dir, 'package.json'), join(dir, PATCH_FILE), join(home, PATCH_FILE)]
  // The source of a built-in patch is a package specifier, not a path.
  const layerFiles = layers.map(({ patch }) => patch.file).filter((file) => isAbsolute(file))
  return { rows, layers, files: only ? layerFiles : [...defaultFiles, ...layerFiles] }
}

/** Reads the layers of a profile's bundles, followed by its patch. */
async function readProfileLayers({ home, profile, bundles, only }: ProfileOptions): Promise<Layer[]> {
  const dir = getProfileDirectory(home, profile)
  // Safe mode must work even if the profile's manifest is invalid.
  const names = (only === 'builtin' && TEMPLATES.get(profile)) || readBundleNames(home, profile)
  const layers: Layer[] = []
  for (const name of names) {
    const builtinPatches = Object.hasOwn(bundles, name) ? bundles[name] : undefined
    const patches = builtinPatches ?? (only === 'builtin' ? [] : await readInstalledBundle(dir, name))
    for (const patch of patches) layers.push({ name, kind: 'bundle', patch })
  }
  return only ? layers : [...layers, ...(await readUserLayer(dir, 'profile'))]
}

async function readOverlayLayer(file: string, previous: ComposedProfile | undefined): Promise<Layer> {
  const cached = previous?.layers.find(({ kind, name }) => kind === 'overlay' && name === file)
  if (cached && statSync(file, { throwIfNoEntry: false })?.isFile() === false) return cached
  return { name: file, kind: 'overlay', patch: await readRequiredPatch(file) }
}

async function readUserLayer(dir: string, kind: Layer['kind']): Promise<Layer[]> {
  const patch = await readPatch(join(dir, PATCH_FILE))
  return patch ? [{ name: patch.file, kind, patch }] : []
}

async function collectOtherProfileIds(options: ProfileOptions, currentRows: Row[]): Promise<Set<string>> {
  const ids = new Set<string>()
  for (const profile of listProfiles(options.home)) {
    try {
      for (const row of walkRows(composeLayers(await readProfileLayers({ ...options, profile })).rows))
        ids.add(row.fields.id)
    } catch (error) {
      // An invalid profile reports its errors when it is started.
      if (!(error instanceof ConfigError)) throw error
    }
  }
  for (const row of walkRows(currentRows)) ids.delete(row.fields.id)
  return ids
}
