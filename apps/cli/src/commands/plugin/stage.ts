import { constants, cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  commitChange,
  finishChange,
  INSTALL_ENTRIES,
  getProfileDirectory,
  readManifest,
  type BuiltinBundles,
} from '@dsh/boot'
import { computeShortHash, tryLock } from '@dsh/files'
import { printNotice } from '../../output.ts'
import {
  getLinkTarget,
  getPackageDirectory,
  type ProfileManifest,
  readProfileManifest,
  writeManifest,
} from './manifest.ts'
import { runNpm } from './npm.ts'

export interface Target {
  home: string
  profile: string
  builtinBundles: BuiltinBundles
  signal: AbortSignal
}

const COPY = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE }

/** A staging copy of a profile's installation, which is modified and validated before it replaces the original. */
export class Stage {
  readonly target: Target
  readonly dir: string
  readonly manifest: ProfileManifest
  private readonly origin: string

  constructor(target: Target, dir: string) {
    this.target = target
    this.dir = dir
    this.origin = getProfileDirectory(target.home, target.profile)
    this.manifest = readProfileManifest(target.home, target.profile)
    for (const entry of [...INSTALL_ENTRIES, '.npmrc']) {
      const from = join(this.origin, entry)
      if (entry !== 'package.json' && existsSync(from)) cpSync(from, join(dir, entry), COPY)
    }
  }

  get bundles(): string[] {
    return this.manifest.dsh.profile.bundles
  }

  /** Runs npm without the linked directories, because it would run their scripts and modify their `node_modules`. */
  async runNpm(subcommand: string, operands: string[], scripts = false): Promise<void> {
    const entries = Object.entries(this.manifest.dependencies)
    const links = entries.filter(([, spec]) => getLinkTarget(spec))
    // npm would delete a manually installed bundle.
    const unlisted = this.bundles.filter(
      (name) => !Object.hasOwn(this.manifest.dependencies, name) && existsSync(getPackageDirectory(this.origin, name)),
    )
    for (const name of [...links.map(([linked]) => linked), ...unlisted]) this.deletePackage(name)
    const dependencies = Object.fromEntries(entries.filter(([, spec]) => !getLinkTarget(spec)))
    writeManifest(this.dir, { ...this.manifest, name: 'dsh-profile', dependencies })
    await runNpm(this.dir, subcommand, operands, { scripts, signal: this.target.signal })
    // This cache may hold a git URL with a password, and the model may read `node_modules`.
    this.deletePackage('.package-lock.json')
    this.manifest.dependencies = { ...readManifest(this.dir)?.dependencies }
    for (const [name, spec] of links) {
      if (!Object.hasOwn(this.manifest.dependencies, name))
        this.linkPackage(name, resolve(this.origin, getLinkTarget(spec)!))
    }
    for (const name of unlisted) {
      if (!existsSync(getPackageDirectory(this.dir, name)))
        cpSync(getPackageDirectory(this.origin, name), getPackageDirectory(this.dir, name), COPY)
    }
  }

  linkPackage(name: string, directory: string): void {
    this.deletePackage(name)
    mkdirSync(dirname(getPackageDirectory(this.dir, name)), { recursive: true })
    symlinkSync(directory, getPackageDirectory(this.dir, name), 'junction')
    this.manifest.dependencies[name] = `file:${directory}`
  }

  /** Deletes the files of package `name`. For a linked package, deletes only the link. */
  deletePackage(name: string): void {
    rmSync(getPackageDirectory(this.dir, name), { recursive: true, force: true })
  }
}

/** Runs `change` on a stage and commits it unless `change` throws. Changes to one profile are serialised. */
export async function withStage<T>(target: Target, change: (stage: Stage) => Promise<T>): Promise<T> {
  const { home, profile, signal } = target
  // A sibling of the profile, so that relative paths resolve identically and files can be moved by rename.
  const parent = dirname(getProfileDirectory(home, profile))
  const prefix = `.stage-${computeShortHash(profile)}-`
  const removeStages = (): void => {
    for (const entry of readdirSync(parent).filter((name) => name.startsWith(prefix)))
      rmSync(join(parent, entry), { recursive: true, force: true, maxRetries: 3 })
  }
  const release = await acquireLock(parent, target)
  try {
    await finishChange(home, profile)
    const stage = new Stage(target, mkdtempSync(join(parent, prefix)))
    const result = await change(stage)
    signal.throwIfAborted()
    writeManifest(stage.dir, stage.manifest)
    await commitChange(home, profile, stage.dir)
    return result
  } finally {
    // Also removes the stages of killed commands.
    removeStages()
    release()
  }
}

async function acquireLock(parent: string, { profile, signal }: Target): Promise<() => void> {
  for (let attemptCount = 0; ; attemptCount++) {
    const release = await tryLock(join(parent, '.locks'), profile)
    if (release) return release
    if (attemptCount === 10) printNotice(`waiting for another "dsh plugin" to finish with the profile ${profile}`)
    await sleep(Math.random() * 200, undefined, { signal })
  }
}
