import { EXIT, ExitError } from '@dsh/boot'
import type { Context } from 'cordis'
import { HELP, parseFlags, type RunOptions } from './flags.ts'
import { readInput, INPUT_TIMEOUT_MS } from './input.ts'

/** The task and options, parsed from the command line and stdin. */
export interface HeadlessStartup {
  task: string
  options: RunOptions
}

declare module 'cordis' {
  interface Context {
    headlessStartup: HeadlessStartup
  }
}

export const name = 'headless-startup'
export const inject = ['launch']

export async function apply(ctx: Context): Promise<void> {
  const { help, taskText, waitForInput, options } = parseFlags(ctx.launch.args)
  if (help) {
    process.stdout.write(HELP)
    throw new ExitError(EXIT.completed)
  }
  const input = await readInput(waitForInput)
  if (input === undefined) {
    ctx.logger.warn('No data on stdin within %d s, so continuing without it. Add - to wait.', INPUT_TIMEOUT_MS / 1000)
  }
  const task = joinTask(taskText, input ?? '') || (options.approvePlan ? 'The plan is approved. Carry it out.' : '')
  ctx.provide('headlessStartup', { task, options })
}

function joinTask(taskText: string, input: string): string {
  if (!input.trim()) return taskText
  return taskText ? `${taskText}\n\n<stdin>\n${input.replace(/\r?\n$/, '')}\n</stdin>` : input
}
