import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { onTestFinished } from 'vitest'

/** Creates a directory that contains `files`, and is removed when the current test ends. */
export function createTempDirectory(files: Record<string, string | Uint8Array> = {}, parent = tmpdir()): string {
  const directory = realpathSync(mkdtempSync(join(parent, 'dsh-test-')))
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }))
  writeFiles(directory, files)
  return directory
}

export function writeFiles(directory: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(resolve(directory, name)), { recursive: true })
    writeFileSync(resolve(directory, name), content)
  }
}
