import type { Context } from 'cordis'
import * as z from 'zod'
import { registerShellTool } from './tool.ts'

export const name = 'tool-pwsh'
export const inject = ['tools', 'shell']
export const Config = z.strictObject({}).prefault({})

const DESCRIPTION =
  'Run a command in a fresh PowerShell with no input; cd and variables do not carry over. Long output is cut and saved to a file. For files, prefer read, edit, glob and grep.'

export function apply(ctx: Context): void {
  registerShellTool(ctx, { name: 'pwsh', description: DESCRIPTION })
}
