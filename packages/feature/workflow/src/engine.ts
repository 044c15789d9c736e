import type { Context } from 'cordis'
import * as z from 'zod'
import type {} from './index.ts'

export const name = 'workflow-engine'
export const inject = ['codeRuntime', 'subagents']

export const Config = z
  .strictObject({
    /** The provider of subagents that starts a workflow's agents. */
    provider: z.string().default('spawn'),
    /** The most agents in one run. */
    maxAgents: z.int().positive().default(1000),
    /** The most items in one `parallel` or `pipeline`. */
    maxItems: z.int().positive().default(4096),
  })
  .prefault({})

export type Limits = z.output<typeof Config>

/** Runs workflows on the code runtime, so a script is confined like any other program. */
export function apply(ctx: Context, limits: Limits): void {
  ctx.provide('workflowEngine', {
    async run(request) {
      const { WorkflowRun } = await import('./run.ts')
      return new WorkflowRun(ctx, request, limits).complete()
    },
  })
}
