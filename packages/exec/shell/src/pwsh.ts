import { findExecutable } from '@dsh/subprocess'
import { ProcessShell } from './process-shell.ts'

const PRELUDE = "[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false); $ProgressPreference = 'SilentlyContinue'"
// PowerShell would turn every failing program's exit code into 1.
const EPILOGUE = 'if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }'

/** PowerShell 7 or later, or Windows PowerShell 5.1 if that is the only one installed. */
export default class PowerShell extends ProcessShell {
  protected createArgv(command: string): string[] {
    return [
      ...selectPowerShell(),
      '-NoLogo',
      '-NoProfile',
      '-NonInteractive',
      '-Command',
      `${PRELUDE}\n${command}\n${EPILOGUE}`,
    ]
  }
}

export function selectPowerShell(platform = process.platform): string[] {
  if (platform !== 'win32' || findExecutable('pwsh', undefined, platform)) return ['pwsh']
  // The default policy of 5.1 rejects every script, including npm.ps1. This is the default of PowerShell 7.
  return ['powershell', '-ExecutionPolicy', 'RemoteSigned']
}
