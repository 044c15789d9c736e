import type { Context } from 'cordis'
import * as z from 'zod'
import { createEditTool, createWriteTool } from './change.ts'
import { Observations } from './observations.ts'
import { createReadTool } from './read.ts'

export const name = 'tool-fs'
export const inject = ['tools', 'fs']
export const Config = z
  .strictObject({
    maxLines: z.int().positive().default(2000),
    maxLineLength: z.int().positive().default(2000),
    maxBytes: z.int().positive().default(50_000),
  })
  .prefault({})

export function apply(ctx: Context, config: z.output<typeof Config>): void {
  const { fs, tools } = ctx
  const observations = new Observations(fs)
  tools.register(createReadTool(ctx, observations, config))
  tools.register(createWriteTool(ctx, observations))
  tools.register(createEditTool(ctx, observations))
}
