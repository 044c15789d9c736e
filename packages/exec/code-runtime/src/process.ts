import type { Context } from 'cordis'
import * as z from 'zod'
import type {} from './index.ts'

export const name = 'code-runtime'
export const inject = ['subprocess']

export const Config = z
  .strictObject({
    /** Limit on event loop busy time, in milliseconds. Idle time does not count. */
    busyMs: z.int().positive().default(60_000),
    /** Wall-clock timeout, in milliseconds. Each wait for a call's result counts for at most 10 s. */
    wallMs: z.int().positive().default(600_000),
    /** Heap limit. The process's resident memory may grow by twice this value. */
    memoryMb: z.int().min(32).default(512),
    /** Size limit for each of the output, the return value and the arguments of pending calls. */
    maxOutputBytes: z
      .int()
      .positive()
      .max(256 * 1024 * 1024)
      .default(16 * 1024 * 1024),
    /** Maximum number of calls per program. */
    maxCalls: z.int().positive().default(10_000),
  })
  .prefault({})

export type Limits = z.output<typeof Config>

/** Runs each program in a separate Node process, which is spawned like a shell command. */
export function apply(ctx: Context, limits: Limits): void {
  const unloading = new AbortController()
  ctx.effect(() => () => unloading.abort())
  ctx.provide('codeRuntime', {
    async run(request) {
      const { runProgram } = await import('./run.ts')
      const signal = AbortSignal.any([request.signal, unloading.signal])
      return runProgram(ctx, { ...request, signal }, { ...limits, wallMs: request.wallMs ?? limits.wallMs })
    },
  })
}
