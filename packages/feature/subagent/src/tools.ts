import { createTextBlock } from '@dsh/llm'
import { createTool, type ToolExecution } from '@dsh/tools'
import { toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { Report, reportAbortedChildren, formatReport } from './report.ts'
import type { ChildManager } from './child-manager.ts'

export const name = 'tool-subagent'
export const inject = ['subagents', 'tools']

const output = { schema: Report, render: (_: unknown, report: Report) => [createTextBlock(formatReport(report))] }

export function apply(ctx: Context): void {
  const loadChildManager = async ({ agent }: ToolExecution): Promise<ChildManager> => {
    if (!agent) throw new Error('Only an agent can have subagents.')
    return (await import('./child-manager.ts')).getChildManager(agent)
  }
  const background = z.boolean().optional()

  ctx.on('agent/session-start', ({ agent, source }) => (source === 'resume' ? reportAbortedChildren(agent) : undefined))

  ctx.tools.register(
    createTool({
      name: 'subagent',
      aliases: { task: 'prompt', background: 'run_in_background', schema: 'output_schema' },
      description:
        'Give a self-contained task to another agent with your tools, and get only its answer. Calls in one reply run in parallel.',
      parameters: z.object({
        description: z.string().optional().describe('A few words for the user'),
        prompt: z.string().min(1),
        fork: z.boolean().optional().describe('Let it see this conversation'),
        run_in_background: background.describe('Go on working; its answer comes as a message'),
        output_schema: z.looseObject({}).optional().describe('JSON Schema for its answer'),
      }),
      output,
      isConcurrencySafe: () => true,
      async execute({ description, prompt, fork, run_in_background, output_schema: outputSchema }, exec) {
        const task = { prompt, label: description || prompt, outputSchema }
        return (await loadChildManager(exec)).start(fork ? 'fork' : 'spawn', task, exec, run_in_background)
      },
      presentCall: ({ description, prompt }) => ({
        card: 'generic',
        title: `Subagent: ${toSingleLine(description || prompt, 80)}`,
      }),
    }),
  )
  ctx.tools.register(
    createTool({
      name: 'send_message',
      aliases: {
        agent_id: 'subagent_id',
        id: 'subagent_id',
        to: 'subagent_id',
        prompt: 'message',
        background: 'run_in_background',
      },
      description: 'Send a follow-up to one of your subagents, running or finished.',
      parameters: z.object({ subagent_id: z.string(), message: z.string().min(1), run_in_background: background }),
      output,
      isConcurrencySafe: () => true,
      execute: async ({ subagent_id, message, run_in_background }, exec) =>
        (await loadChildManager(exec)).send(subagent_id, message, exec, run_in_background),
      presentCall: ({ message }) => ({ card: 'generic', title: `To a subagent: ${toSingleLine(message, 80)}` }),
    }),
  )
}
