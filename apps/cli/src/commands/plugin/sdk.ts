import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { EXIT, ExitError } from '@dsh/boot'
import { createUsageError } from '../command.ts'

/** The CLI package directory, resolved from this source file or from its chunk in `dist`. */
export const CLI = fileURLToPath(new URL(import.meta.url.endsWith('.ts') ? '../../..' : '..', import.meta.url))
const SDK = join(CLI, 'dist/sdk')

/** `dsh plugin sdk` */
export async function installSdk([directory = '.', ...rest]: string[]): Promise<void> {
  if (rest.length) throw createUsageError('plugin', '"sdk" takes at most one directory.')
  const dir = resolve(directory)
  if (!existsSync(join(dir, 'package.json'))) {
    throw new ExitError(EXIT.usage, `there is no package.json in ${dir}. Run this in a bundle's directory.`)
  }
  writeSdk(dir)
}

/**
 * Copies the SDK instead of linking it, so that its imports of Cordis, zod, React and Vitest resolve in the bundle.
 * It is not a dependency, so package managers neither prune it nor look it up in a registry.
 */
export function writeSdk(dir: string): void {
  const target = join(dir, '.dsh-sdk')
  rmSync(target, { recursive: true, force: true })
  cpSync(SDK, target, { recursive: true })
  writeFileSync(join(target, 'package.json'), '{ "private": true, "type": "module" }\n')
  writeFileSync(join(target, 'bin.js'), `export const DSH_BIN = ${JSON.stringify(join(CLI, 'bin/dsh.js'))}\n`)
  writeFileSync(join(target, '.gitignore'), '*\n')
}

/** Returns the dependency versions that this dsh was built with. */
export function readVersions(): Record<string, string> {
  return JSON.parse(readFileSync(join(SDK, 'versions.json'), 'utf8')) as Record<string, string>
}
