import * as z from 'zod'

export const Config = z
  .strictObject({
    /** Parent directory of the workspace copies. Avoid /tmp, where one task's commands could write another's copy. */
    workDir: z.string().min(1).optional(),
    /** Timeout of a `verify` command, in milliseconds. */
    verifyTimeoutMs: z.int().positive().default(600_000),
    /** Lock duration, in milliseconds. If a worker does not renew its lock, its tasks are reassigned. */
    lockMs: z.int().min(500).default(30_000),
  })
  .prefault({})

export type Settings = z.output<typeof Config>
