import { createTool } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import type {} from './index.ts'
import { REPORT_DEFINITION, createReport } from './report.ts'

export const name = 'tool-terminal'
export const inject = ['tools', 'terminals']

const parameters = z
  .object({
    command: z.string().optional().describe('Opens a terminal that runs this'),
    job_id: z.string().optional().describe('An open terminal'),
    input: z.string().max(65_536).optional().describe('Text to type; a line break is Enter'),
    keys: z.array(z.string()).optional().describe('Pressed after input: enter, ctrl-c, escape, up, tab...'),
  })
  .refine(({ command, job_id }) => !command !== !job_id, 'give either command or job_id')

export function apply(ctx: Context): void {
  ctx.tools.register(
    createTool({
      name: 'terminal',
      description:
        'Drive an interactive program (REPL, debugger, full-screen) as a job. Returns its screen once quiet. Read again with job_output; close with job_kill.',
      parameters,
      aliases: { cmd: 'command', id: 'job_id', text: 'input', stdin: 'input', chars: 'input' },
      ...REPORT_DEFINITION,
      async execute({ command, job_id, input = '', keys }, { agent, signal }) {
        if (!agent) throw new Error('A terminal needs a session.')
        const terminal = command ? await ctx.terminals.open(agent, command) : ctx.terminals.get(agent.id, job_id!)
        if (command) await terminal.settle(signal)
        signal.throwIfAborted()
        // If the program exited immediately, the screen contains the cause.
        if ((input || keys?.length) && (job_id || terminal.job.info.status === 'running')) {
          terminal.type(input, keys)
          await terminal.settle(signal)
          signal.throwIfAborted()
        }
        return createReport(terminal.job)
      },
      presentCall: ({ command, job_id, input, keys = [] }) => ({
        card: 'terminal',
        title: [command ?? job_id, input?.trimEnd(), ...keys.map((key) => `<${key}>`)].filter(Boolean).join(' › '),
      }),
    }),
  )
}
