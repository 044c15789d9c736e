import type {} from '@dsh/session-projection'
import type { Context } from 'cordis'
import * as z from 'zod'
import type {} from './index.ts'

export const name = 'subagent-projection'
export const inject = ['sessionProjections']

/** The entire view is sent to the client at each change, so it holds only the latest runs. */
const MAX_RUNS = 200

const Runs = z.array(
  z.object({
    id: z.string(),
    callId: z.string(),
    fromSeq: z.int(),
    stopReason: z.string().optional(),
    diagnostic: z.string().optional(),
  }),
)

/** Projects which child each call started, and its stop reason. */
export function apply(ctx: Context): void {
  ctx.sessionProjections.register({
    key: 'subagents',
    stateVersion: 2,
    stateSchema: Runs,
    init: (): z.output<typeof Runs> => [],
    apply(runs, { type, data }) {
      if (type === 'subagent/start')
        return [...runs, { id: data.id, callId: data.callId, fromSeq: data.fromSeq ?? 0 }].slice(-MAX_RUNS)
      if (type !== 'subagent/end') return runs
      return runs.map((run) => (run.id === data.id && !run.stopReason ? { ...run, ...data } : run))
    },
    wire: { viewSchema: Runs, view: (runs) => runs },
  })
}
