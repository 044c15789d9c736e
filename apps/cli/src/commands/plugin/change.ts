import {
  checkProfileName,
  composeProfile,
  ConfigError,
  ensureProfile,
  EXIT,
  ExitError,
  readManifest,
  suggestName,
  TEMPLATES,
} from '@dsh/boot'
import { CodedError, getErrorCode, getErrorMessage, escapeControls } from '@dsh/util'
import { printNotice } from '../../output.ts'
import { checkBundles, isBundle } from './check.ts'
import { getLinkTarget, getPackageDirectory } from './manifest.ts'
import { findScriptedPackages } from './scripts.ts'
import { deleteUnusedTarballs, installPackage } from './source.ts'
import { type Stage, type Target, withStage } from './stage.ts'

export async function addPackages(target: Target, specifiers: string[], flags: Set<string>): Promise<void> {
  const { profile, builtinBundles } = target
  checkProfileName(profile)
  const allowScripts = flags.has('allow-scripts')
  await changeProfile(target, async (stage) => {
    const before = Object.keys(stage.manifest.dependencies)
    const names: string[] = []
    for (const specifier of specifiers) {
      const isBuiltin = Object.hasOwn(builtinBundles, specifier)
      const name = isBuiltin ? specifier : await installPackage(stage, specifier, allowScripts)
      names.push(name)
      if (isBuiltin || isBundle(getPackageDirectory(stage.dir, name))) {
        if (!stage.bundles.includes(name)) stage.bundles.splice(getInsertionIndex(stage, name), 0, name)
      } else if (!flags.has('no-bundle')) {
        const fix = 'To install it for a patch of yours to name, add --no-bundle.'
        throw new CodedError('NOT_A_BUNDLE', `${name} is not a bundle: its package.json has no "dsh.bundle".\n  ${fix}`)
      }
    }
    await checkBundles(stage, names)
    // npm runs install scripts only for newly unpacked packages.
    const reinstalled = names.filter((name) => before.includes(name))
    const unbuilt = allowScripts ? findScriptedPackages(stage.dir, reinstalled) : []
    if (unbuilt.length) await stage.runNpm('rebuild', unbuilt, true)

    const lines = names.map((name) => `Added ${name}${getVersion(stage, name, ' ')} to the profile ${profile}.`)
    if (
      !TEMPLATES.has(profile) &&
      !stage.bundles.some((name) => name !== '@dsh/base' && Object.hasOwn(builtinBundles, name))
    )
      lines.push('If the profile needs an app, add @dsh/headless or @dsh/web-app.')
    return [...lines, ...(allowScripts ? [] : formatSkippedScripts(stage, names))]
  })
}

export async function removePackages(target: Target, names: string[], _flags: Set<string>): Promise<void> {
  ensureProfile(target.home, target.profile)
  await changeProfile(target, async (stage) => {
    const { dependencies, dsh } = stage.manifest
    assertInstalled(target, names, [...Object.keys(dependencies), ...stage.bundles])
    dsh.profile.bundles = stage.bundles.filter((name) => !names.includes(name))
    const installed = names.filter((name) => Object.hasOwn(dependencies, name))
    const fetched = installed.filter((name) => !getLinkTarget(dependencies[name]!))
    for (const name of installed.filter((installedName) => !fetched.includes(installedName))) {
      stage.deletePackage(name)
      delete dependencies[name]
    }
    if (fetched.length) await stage.runNpm('uninstall', fetched)
    return names.map((name) => `Removed ${name} from the profile ${target.profile}.`)
  })
}

export async function updatePackages(target: Target, requestedNames: string[], flags: Set<string>): Promise<void> {
  ensureProfile(target.home, target.profile)
  const allowScripts = flags.has('allow-scripts')
  await changeProfile(target, async (stage) => {
    const specs = stage.manifest.dependencies
    assertInstalled(target, requestedNames, Object.keys(specs))
    const names = requestedNames.length ? requestedNames : Object.keys(specs)
    const before = names.map((name) => getVersion(stage, name))
    const fetched = names.filter((name) => !/^(file|link):/.test(specs[name]!))
    const newest = flags.has('latest') ? fetched.filter((name) => !/[:/]/.test(specs[name]!)) : []
    const latest = newest.map((name) => `${name}@latest`)
    if (latest.length) await stage.runNpm('install', latest, allowScripts)
    if (fetched.length > newest.length) await stage.runNpm('update', fetched, allowScripts)
    await checkBundles(stage, fetched)

    const lines = names.map((name, index) => {
      const [from, to, spec] = [before[index], getVersion(stage, name), specs[name]!]
      if (getLinkTarget(spec)) return `${name} is linked, so it is always current.`
      if (!fetched.includes(name)) return `${name} came from a tarball. Add a newer one to update it.`
      if (from !== to) return `Updated ${name} from ${from || 'nothing'} to ${to}.`
      return `${name} ${to} is the newest ${newest.includes(name) ? 'version' : `in ${spec}`}.`
    })
    if (!lines.length) return [`The profile ${target.profile} has no installed packages.`]
    return [...lines, ...(allowScripts ? [] : formatSkippedScripts(stage, fetched))]
  })
}

/** A layer must follow the layers that it patches, so the order is base, built-in apps, installed bundles. */
function getInsertionIndex({ bundles, target: { builtinBundles } }: Stage, name: string): number {
  if (name === '@dsh/base') return 0
  return Object.hasOwn(builtinBundles, name)
    ? bundles.findLastIndex((other) => Object.hasOwn(builtinBundles, other)) + 1
    : bundles.length
}

/** Applies `mutate` atomically, and prints the lines that it returns. */
async function changeProfile(target: Target, mutate: (stage: Stage) => Promise<string[]>): Promise<void> {
  const lines = await withStage(target, async (stage) => {
    try {
      const report = await mutate(stage)
      deleteUnusedTarballs(stage)
      return report
    } catch (cause) {
      if (!getErrorCode(cause) || target.signal.aborted) throw cause
      // The staging directory is temporary, so paths in it are reported relative to `node_modules`.
      const reason = getErrorMessage(cause).replaceAll(getPackageDirectory(stage.dir, '/'), '')
      throw new ExitError(EXIT.usage, `${reason}\nThe profile was not changed.`, { cause })
    }
  })
  process.stdout.write(escapeControls(`${lines.join('\n')}\n`))
  try {
    await composeProfile({
      home: target.home,
      profile: target.profile,
      bundles: target.builtinBundles,
      warn: printNotice,
    })
  } catch (error) {
    // For example, a user patch that targets a removed row.
    if (!(error instanceof ConfigError)) throw error
    process.stderr.write(escapeControls(`dsh: the profile will not start until this is fixed:\n${error.message}\n`))
  }
}

function assertInstalled({ profile }: Target, names: string[], installedNames: string[]): void {
  const unknownName = names.find((name) => !installedNames.includes(name))
  if (unknownName === undefined) return
  const fix = suggestName(unknownName, installedNames) ?? `"dsh plugin --profile ${profile} list" shows the names.`
  throw new CodedError('NOT_INSTALLED', `"${unknownName}" is not installed in the profile ${profile}. ${fix}`)
}

function getVersion({ dir }: Stage, name: string, prefix = ''): string {
  const version = readManifest(getPackageDirectory(dir, name))?.version
  return version ? prefix + version : ''
}

function formatSkippedScripts({ dir }: Stage, names: string[]): string[] {
  const skipped = findScriptedPackages(dir, names)
  if (!skipped.length) return []
  return [`The install scripts of ${skipped.join(', ')} were not run. If needed, add again with --allow-scripts.`]
}
