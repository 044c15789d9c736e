import { confined, formatProgramResult } from '@dsh/code-runtime'
import { createTextBlock } from '@dsh/llm'
import { redactSecrets } from '@dsh/settings'
import { createTool, ToolError, type ToolExecution } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { WorkflowResult } from './index.ts'

export const name = 'tool-workflow'
export const inject = ['tools', 'workflowEngine']
export const Config = z.strictObject({}).prefault({})

const DESCRIPTION = `Run a script that fans a large task out to many fresh agents. Each costs tokens and knows only its prompt. Globals:
- await agent(prompt, {label?, phase?, schema?, model?}): its answer, or an object that fits the JSON Schema \`schema\` (only type, properties, required, items, enum, oneOf and description); null if it failed
- await parallel(thunks): their results, with null for one that threw
- await pipeline(items, ...stages): each item goes through the stages (previous, item, index) on its own, until one gives null
- phase(title), log(text), args`

const parameters = z.object({
  meta: z.object({ name: z.string().min(1), description: z.string().optional() }),
  script: z.string().min(1).describe('The body of an async function'),
  args: z.unknown().optional(),
})

export function apply(ctx: Context): void {
  ctx.tools.register(
    createTool({
      name: 'workflow',
      aliases: { code: 'script', arguments: 'args' },
      description: DESCRIPTION,
      parameters,
      output: {
        schema: z.object({ value: z.unknown().optional(), output: z.string(), agentsStarted: z.number() }),
        render: (_, result) => [createTextBlock(formatProgramResult(result))],
      },
      async execute(args, exec) {
        const { error, value, output, agentsStarted } = await runLoggedWorkflow(ctx, args, exec)
        if (error === undefined) return { value, output, agentsStarted }
        throw new ToolError('WORKFLOW_FAILED', output ? `${error}\n[output]\n${output.trimEnd()}` : error)
      },
      presentCall: ({ meta, script }) => ({
        card: 'generic',
        kind: 'execute',
        title: meta.description ? `${meta.name}: ${meta.description}` : meta.name,
        program: script,
      }),
    }),
  )
}

async function runLoggedWorkflow(
  ctx: Context,
  { meta, script, args }: z.output<typeof parameters>,
  exec: ToolExecution,
): Promise<WorkflowResult> {
  const { agent: parent, callId: runId, signal } = exec
  if (!parent) throw new ToolError('NO_AGENT', 'only an agent can run a workflow')
  const { session } = parent
  let result: WorkflowResult | undefined
  session.append('tool-workflow/run-start', { runId, name: redactSecrets(ctx, meta.name) })
  try {
    result = await confined(ctx, exec, (confinement) =>
      ctx.workflowEngine.run({
        ...confinement,
        script,
        args,
        parent,
        signal,
        onAgentStart: (agent) => session.append('tool-workflow/agent-start', { runId, ...agent }),
        onAgentEnd: (agent) => session.append('tool-workflow/agent-end', { runId, ...agent }),
        onOutput: exec.progress,
      }),
    )
    return result
  } finally {
    session.append('tool-workflow/run-end', { runId, stopReason: result?.stopReason ?? 'error' })
  }
}
