import { posix } from 'node:path'
import { createTextBlock } from '@dsh/llm'
import { createTool, type ToolDefinition } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import { GLOB_ALIASES } from './aliases.ts'
import { resolveReadTarget } from './call.ts'
import { FsError } from './error.ts'
import { splitRecords } from './lines.ts'
import { searchDirectory, UNREADABLE_NOTE, type RipgrepRun } from './ripgrep.ts'
import { createSearchCard, SearchArgs, type SearchConfig } from './search-options.ts'

const MAX_PATH_LENGTH = 8192

const GlobResult = z.object({ paths: z.array(z.string()), total: z.number(), unreadable: z.boolean() })

export function createGlobTool(ctx: Context, { maxFiles, timeoutMs }: SearchConfig): ToolDefinition {
  const { fs } = ctx
  return createTool({
    name: 'glob',
    description:
      'List files that match a glob, such as src/**/*.ts. One with no slash matches at any depth. Honours .gitignore.',
    parameters: SearchArgs,
    aliases: GLOB_ALIASES,
    timeoutMs,
    output: { schema: GlobResult, render: (_, result) => [createTextBlock(renderGlobResult(result))] },
    isConcurrencySafe: () => true,
    async execute({ pattern, path, limit }, exec) {
      // The pattern is matched here, because ripgrep's `--glob` overrides .gitignore.
      const { base, select } = (await import('./glob.ts')).compileGlob(pattern)
      const root = posix.isAbsolute(base) ? base : posix.join(path || '.', base)
      const target = await resolveReadTarget(ctx, exec, root)
      if ((await fs.stat(target, exec.signal))?.type !== 'directory') {
        throw new FsError('FS_NOT_DIRECTORY', `there is no directory ${target.displayPath}. Check path and pattern.`)
      }
      let paths: string[] = []
      let total = 0
      const consumeOutput: RipgrepRun['consumeOutput'] = async (stdout, isHidden) => {
        for await (const records of splitRecords(stdout.setEncoding('utf8'), '\0', MAX_PATH_LENGTH)) {
          const matches = select(records).filter((file) => !isHidden(file))
          total += matches.length
          paths = [...paths, ...matches].sort().slice(0, Math.min(limit || Infinity, maxFiles))
        }
        return true
      }
      const outcome = await searchDirectory(ctx, exec, {
        cwd: fs.processPath(target),
        args: ['--files'],
        consumeOutput,
      })
      return { paths: paths.map((file) => posix.join(root, file)), total, unreadable: outcome.hasUnreadableFiles }
    },
    presentCall: (args) => createSearchCard('Glob', args),
  })
}

function renderGlobResult({ paths, total, unreadable }: z.output<typeof GlobResult>): string {
  const rows = [paths.join('\n') || 'No files match.']
  if (total > paths.length) rows.push(`[Cut: ${paths.length} of ${total} files. Narrow the pattern or the path.]`)
  if (unreadable) rows.push(UNREADABLE_NOTE)
  return rows.join('\n')
}
