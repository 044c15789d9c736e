import { resolve } from 'node:path'
import { textBlock, textOf } from '@dsh/llm'
import { createTool, type ToolExecution } from '@dsh/tools'
import { isRecord } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { ShellRequest } from './index.ts'

export const name = 'tool-bash'
export const inject = ['tools', 'shell']
export const Config = z.strictObject({}).prefault({})

const parameters = z.object({
  command: z.string().min(1),
  description: z.string().optional().describe('A few words for the user'),
  timeoutMs: z.number().positive().optional(),
  workdir: z.string().optional().describe('Default: the workspace'),
})

const Output = z.object({ text: z.string(), truncated: z.boolean(), spillPath: z.string().optional() })
const Result = z.object({
  exitCode: z.number().nullable(),
  signal: z.string().nullable(),
  timedOut: z.boolean(),
  aborted: z.boolean(),
  timeoutMs: z.number(),
  stdout: Output,
  stderr: Output,
})

export function apply(ctx: Context): void {
  const { shell } = ctx
  ctx.tools.register(
    createTool({
      name: 'bash',
      description:
        'Run a command in a fresh bash with no input; cd and variables do not carry over. Long output is cut and saved to a file. To leave a server running: `cmd >log 2>&1 &`. For files, prefer read, edit, glob and grep.',
      parameters,
      output: {
        schema: Result,
        render: (_, result) => [textBlock(render(result))],
        presentationMeta: (_, { exitCode }) => ({ exitCode }),
      },
      async execute(args, exec) {
        const result = await shell.run(shell.resolve(requestOf(args, exec)))
        exec.signal.throwIfAborted()
        return result
      },
      presentCall: ({ command, description, workdir }) => ({
        card: 'terminal',
        title: command,
        description,
        cwd: workdir,
      }),
      presentResult: (_, { content, meta }) => ({
        card: 'terminal',
        output: textOf(content),
        exitCode: isRecord(meta) && typeof meta.exitCode === 'number' ? meta.exitCode : undefined,
      }),
    }),
  )
}

/** All that the shell learns about a call. */
function requestOf(
  { command, timeoutMs, workdir = '.' }: z.output<typeof parameters>,
  exec: ToolExecution,
): ShellRequest {
  return { command, timeoutMs, workdir: resolve(exec.agent?.session.header.cwd ?? '.', workdir), signal: exec.signal }
}

function render(result: z.output<typeof Result>): string {
  const { stdout, stderr } = result
  const parts = [stdout.text, stderr.text && `[stderr]\n${stderr.text}`, ending(result)].filter(Boolean)
  return parts.map((part) => part.replace(/\n$/, '')).join('\n') || '(no output)'
}

function ending({ timedOut, timeoutMs, signal, exitCode }: z.output<typeof Result>): string {
  if (timedOut) return `[timed out after ${timeoutMs} ms and was ended. Raise timeoutMs, or run it in the background.]`
  if (signal) return `[killed by ${signal}]`
  return exitCode ? `[exit code: ${exitCode}]` : ''
}
