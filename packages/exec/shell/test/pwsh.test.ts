import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import LocalSubprocess from '@dsh/subprocess/local'
import { createTempDirectory, startHarness } from '@dsh/testkit'
import { expect, onTestFinished, test, vi } from 'vitest'
import PowerShell, { selectPowerShell } from '../src/pwsh.ts'
import * as toolPwsh from '../src/tool-pwsh.ts'

const isMissing = spawnSync('pwsh', ['-Version']).error !== undefined

test.skipIf(isMissing).each([
  [`Write-Output "it's 开发 $(1 + 1)" # a comment`, "it's 开发 2"],
  ['node -e "process.exit(7)"', '[exit code: 7]'],
  ['Get-Item no-such-file', expect.stringMatching(/no-such-file.*\[exit code: 1\]/s)],
])('PowerShell, where it is installed, runs %s', async (command, text) => {
  const { ctx } = await startHarness()
  for (const plugin of [LocalSubprocess, PowerShell, toolPwsh]) await ctx.plugin(plugin)
  const { content } = await ctx.tools.execute({
    callId: 'c',
    name: 'pwsh',
    arguments: { command },
    signal: new AbortController().signal,
  })
  expect(content).toEqual([{ type: 'text', text }])
})

test('Windows uses Windows PowerShell unless PowerShell 7 is installed', () => {
  const directory = createTempDirectory()
  vi.stubEnv('PATH', directory)
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(selectPowerShell('win32')[0]).toBe('powershell')
  writeFileSync(join(directory, 'pwsh.exe'), '', { mode: 0o755 })
  expect(selectPowerShell('win32')).toEqual(['pwsh'])
})
