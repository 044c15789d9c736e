import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createTempDirectory } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { findExecutable } from '../src/executable.ts'

test.each([
  ['win32', 'npx', 'npx.cmd'],
  ['win32', 'npx.cmd', 'npx.cmd'],
  ['win32', 'server.v2', 'server.v2.exe'],
  ['linux', 'npx', 'npx'],
] as const)('on %s, %s resolves to %s', (platform, command, expected) => {
  const directory = createTempDirectory()
  for (const name of ['npx', 'npx.cmd', 'server.v2.cmd', 'server.v2.exe'])
    writeFileSync(join(directory, name), '', { mode: 0o755 })
  expect(findExecutable(command, { PATH: directory, PATHEXT: '.EXE;.CMD' }, platform)).toBe(join(directory, expected))
})
