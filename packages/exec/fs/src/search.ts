import type { Context } from 'cordis'
import { createGlobTool } from './glob-tool.ts'
import { createGrepTool } from './grep.ts'
import { SearchConfig } from './search-options.ts'

export const name = 'tool-fs-search'
export const inject = ['tools', 'fs', 'subprocess']
export const Config = SearchConfig

export function apply(ctx: Context, config: SearchConfig): void {
  ctx.tools.register(createGlobTool(ctx, config))
  ctx.tools.register(createGrepTool(ctx, config))
}
