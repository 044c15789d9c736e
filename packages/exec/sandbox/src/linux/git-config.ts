import { execFileSync } from 'node:child_process'
import { isDeepStrictEqual } from 'node:util'
import { isSafeSetting } from '../git-safe-keys.ts'
import type { DirectoryHandle } from './directory-handle.ts'

type Settings = Map<string, string[]>

interface ConfigChange {
  /** The text before and after the command. */
  before: string
  after: string
  /** The text to apply the change to. */
  target: string
  isNewRepository: boolean
}

const STAGING_FILE = 'staging'

/** Applies the safe part of a command's change to git configuration. Git itself parses and writes the text. */
export class GitConfigMerger {
  private readonly stagingDirectory: DirectoryHandle
  private readonly trustedPath: string

  /** Commands must be unable to write `stagingDirectory` and the directories in `trustedPath`. */
  constructor(stagingDirectory: DirectoryHandle, trustedPath: string) {
    this.stagingDirectory = stagingDirectory
    this.trustedPath = trustedPath
  }

  mergeChange({ before, after, target, isNewRepository }: ConfigChange): { text: string; rejectedKeys: string[] } {
    const [oldSettings, newSettings] = [this.parseSettings(before), this.parseSettings(after)]
    const changedKeys = [...new Set([...oldSettings.keys(), ...newSettings.keys()])].filter(
      (key) => !isDeepStrictEqual(oldSettings.get(key), newSettings.get(key)),
    )
    const isUnsafe = (key: string): boolean =>
      [...(oldSettings.get(key) ?? []), ...(newSettings.get(key) ?? [])].some(
        (value) => !isSafeSetting(key, value, isNewRepository),
      )
    const rejectedGroups = new Set(changedKeys.filter(isUnsafe).map(getKeyGroup))
    const rejectedKeys = changedKeys.filter((key) => rejectedGroups.has(getKeyGroup(key)))
    if (isNewRepository && !rejectedKeys.length) return { text: after, rejectedKeys }

    const targetSettings = this.parseSettings(target)
    for (const key of changedKeys.filter((changedKey) => !rejectedKeys.includes(changedKey))) {
      if (targetSettings.has(key)) this.runGitConfig('--unset-all', '--', key)
      for (const value of newSettings.get(key) ?? []) this.runGitConfig('--add', '--', key, value)
    }
    return { text: this.stagingDirectory.readText(STAGING_FILE)!, rejectedKeys }
  }

  /** Leaves `text` in the staging file. */
  private parseSettings(text: string): Settings {
    this.stagingDirectory.writeText(STAGING_FILE, text)
    const settings: Settings = new Map()
    for (const entry of this.runGitConfig('--no-includes', '--null', '--list').split('\0').filter(Boolean)) {
      const [key, ...valueLines] = entry.split('\n')
      settings.set(key!, [...(settings.get(key!) ?? []), valueLines.length ? valueLines.join('\n') : 'true'])
    }
    return settings
  }

  private runGitConfig(...args: string[]): string {
    return execFileSync('git', ['config', '--file', this.stagingDirectory.resolvePath(STAGING_FILE), ...args], {
      cwd: '/',
      env: { PATH: this.trustedPath, GIT_CONFIG_NOSYSTEM: '1', LC_ALL: 'C' },
      encoding: 'utf8',
      stdio: 'pipe',
    })
  }
}

/** The keys of a subsection, such as one remote, are accepted or rejected together. */
function getKeyGroup(key: string): string {
  return key.split('.').length > 2 ? key.slice(0, key.lastIndexOf('.') + 1) : key
}

export function formatRejection(gitDir: string, names: string[]): string[] {
  if (!names.length) return []
  return [
    `Sandbox: the change to ${names.join(', ')} in ${gitDir} was NOT saved, because it could make git run code outside the sandbox. Use git -c for one command, or repeat with sandbox_permissions: danger-full-access.`,
  ]
}
