import { existsSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { getProfileDirectory, createProfileDirectory } from './profile.ts'

/** The entries of a profile directory that a package installation modifies. They are replaced atomically. */
export const INSTALL_ENTRIES = ['node_modules', 'tarballs', 'package-lock.json', 'package.json']

const getPendingDirectory = (home: string, profile: string) => getProfileDirectory(home, `.pending-${profile}`)

/** Moves the `INSTALL_ENTRIES` entries of `stagingDirectory` into the profile. One rename is the commit point, so it is crash-safe. */
export async function commitChange(home: string, profile: string, stagingDirectory: string): Promise<void> {
  renameSync(stagingDirectory, getPendingDirectory(home, profile))
  await finishChange(home, profile)
}

/** Completes a committed change, whether the process that committed it is running or has exited. */
export async function finishChange(home: string, profile: string): Promise<void> {
  const pendingDirectory = getPendingDirectory(home, profile)
  if (!existsSync(pendingDirectory)) return
  const { withLock } = await import('@dsh/files')
  await withLock(pendingDirectory, () => {
    const dir = getProfileDirectory(home, profile)
    if (!existsSync(join(dir, 'package.json'))) createProfileDirectory(dir)
    for (const entry of INSTALL_ENTRIES.filter((name) => existsSync(join(pendingDirectory, name)))) {
      // A rename overwrites a file, but fails on a non-empty directory.
      if (!entry.endsWith('.json') && existsSync(join(dir, entry)))
        renameSync(join(dir, entry), join(pendingDirectory, `old-${entry}`))
      renameSync(join(pendingDirectory, entry), join(dir, entry))
    }
    rmSync(pendingDirectory, { recursive: true, force: true })
  })
}
