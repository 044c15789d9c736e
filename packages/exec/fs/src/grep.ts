import { posix } from 'node:path'
import { createTextBlock } from '@dsh/llm'
import { createTool, type ToolDefinition, type ToolExecution } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import { GREP_ALIASES } from './aliases.ts'
import { resolveReadTarget } from './call.ts'
import { createNotFoundError, createNotRegularError } from './error.ts'
import { CONTENT_ARGS, parseGrepOutput } from './grep-output.ts'
import { GrepCollector, GrepResult, renderGrepResult } from './grep-result.ts'
import { runRipgrep, searchDirectory, UNREADABLE_NOTE, type RipgrepRun } from './ripgrep.ts'
import { createSearchCard, SearchArgs, type SearchConfig } from './search-options.ts'

const lineCount = z.int().min(0).optional()
const GrepArgs = SearchArgs.extend({
  glob: z.string().optional().describe('File filter'),
  type: z.string().optional(),
  ignore_case: z.boolean().optional(),
  literal: z.boolean().optional(),
  context: lineCount,
  before: lineCount,
  after: lineCount,
  output_mode: z.enum(['content', 'files_with_matches', 'count']).optional(),
})
type GrepArgs = z.output<typeof GrepArgs>

export function createGrepTool(ctx: Context, { maxMatches, timeoutMs }: SearchConfig): ToolDefinition {
  return createTool({
    name: 'grep',
    description: 'Search a directory or file for lines that match a ripgrep regex. Honours .gitignore.',
    parameters: GrepArgs,
    aliases: GREP_ALIASES,
    timeoutMs,
    output: {
      schema: GrepResult,
      render: ({ output_mode }, result) => [createTextBlock(renderGrepResult(result, output_mode === 'count'))],
    },
    isConcurrencySafe: () => true,
    execute: (args, exec) => searchFiles(ctx, exec, args, Math.min(args.limit || Infinity, maxMatches)),
    presentCall: (args) => createSearchCard('Grep', args),
  })
}

async function searchFiles(ctx: Context, exec: ToolExecution, args: GrepArgs, maxMatches: number): Promise<GrepResult> {
  const { fs } = ctx
  const root = args.path || '.'
  const target = await resolveReadTarget(ctx, exec, root)
  const stat = await fs.stat(target, exec.signal)
  if (!stat) throw createNotFoundError(target.displayPath)
  if (stat.type === 'other') throw createNotRegularError(target.displayPath, stat.type)
  const isFile = stat.type === 'file'
  const location = fs.processPath(target)
  const workspace = await fs.resolve('.', { cwd: exec.agent?.session.header.cwd })

  // The filter is applied here, because ripgrep's `--glob` overrides .gitignore. As in ripgrep, a named file is exempt.
  const filter =
    args.glob && !isFile
      ? (await import('./glob.ts')).compileFileFilter(args.glob, target.displayPath, workspace.displayPath)
      : undefined
  const collector = new GrepCollector(maxMatches)
  const consumeOutput: RipgrepRun['consumeOutput'] = async (stdout, isHidden) => {
    for await (const records of parseGrepOutput(stdout)) {
      const paths = [...new Set(records.map(({ path }) => path))].filter((path) => !isHidden(path))
      const selectedPaths = new Set(filter?.select(paths) ?? paths)
      for (const record of records.filter(({ path }) => selectedPaths.has(path))) {
        if (!collector.add({ ...record, path: isFile ? root : posix.join(root, record.path) })) return false
      }
    }
    return true
  }
  const ripgrepArgs = [...getRipgrepArgs(args, filter?.nameGlobs), '--regexp', args.pattern, '--']
  const { hasUnreadableFiles } = isFile
    ? await runRipgrep(ctx, exec, { cwd: posix.dirname(location), args: [...ripgrepArgs, location], consumeOutput })
    : await searchDirectory(ctx, exec, { cwd: location, args: [...ripgrepArgs, '.'], consumeOutput })
  const result = collector.finish(args.after ?? args.context ?? 0)
  if (hasUnreadableFiles) result.notes.push(UNREADABLE_NOTE)
  return result
}

function getRipgrepArgs(args: GrepArgs, nameGlobs: string[] = []): string[] {
  const { context = 0, before = context, after = context, output_mode = 'content' } = args
  const modeArgs = {
    content: [...CONTENT_ARGS, `--before-context=${before}`, `--after-context=${after}`],
    files_with_matches: ['--count', '--max-count=1'],
    count: ['--count'],
  }
  const ripgrepArgs = ['--with-filename', '--crlf', ...modeArgs[output_mode]]
  if (args.ignore_case) ripgrepArgs.push('--ignore-case')
  if (args.literal) ripgrepArgs.push('--fixed-strings')
  if (args.type) ripgrepArgs.push(`--type=${args.type}`)
  // A file type respects .gitignore, and spares ripgrep the files that the filter would reject.
  else if (nameGlobs.length) ripgrepArgs.push(...nameGlobs.map((glob) => `--type-add=filter:${glob}`), '--type=filter')
  return ripgrepArgs
}
