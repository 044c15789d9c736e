import { createTextBlock } from '@dsh/llm'
import { redactSecrets } from '@dsh/settings'
import { createTool, type FileDiff, type ToolDefinition, type ToolExecution } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import { EDIT_ALIASES, WRITE_ALIASES } from './aliases.ts'
import { authorizePath } from './call.ts'
import { applyFileFormat } from './encoding.ts'
import { createNotFoundError, createNotObservedError, createNotRegularError, createStaleError } from './error.ts'
import { truncateHunks, computeHunks, type LoggedChange } from './hunks.ts'
import type { Observations } from './observations.ts'
import { restoreEdit, restoreSecrets } from './placeholders.ts'
import type { FileChange, FsTarget, WriteExpectation } from './service.ts'

/** Maximum combined length of the old and the new text of one logged change. */
const MAX_LOGGED_LENGTH = 64_000

const Diff = z.object({
  hunks: z.array(z.object({ startLine: z.int(), oldText: z.string(), newText: z.string() })),
  partial: z.boolean(),
})

export function createWriteTool(ctx: Context, observations: Observations): ToolDefinition {
  const { fs } = ctx

  /** Throws if a write to `target` would discard content that the model has not received. */
  async function prepareWrite(
    exec: ToolExecution,
    target: FsTarget,
  ): Promise<{ expected: WriteExpectation; oldBytes?: Buffer }> {
    const stat = await fs.stat(target, exec.signal)
    const version = stat && (await observations.getExpectedVersion(exec, target, stat))
    if (!version) return { expected: { kind: 'createIfAbsent' } }
    if (version !== stat.version) throw createStaleError(target.displayPath)
    observations.assertFullyDisplayed(exec, target)
    return { expected: { kind: 'replaceIfVersion', version }, oldBytes: await fs.readBytes(target, exec.signal) }
  }

  return createTool({
    name: 'write',
    description: 'Create a file and its directories, or replace a file that you have read in full.',
    parameters: z.object({ file_path: z.string().min(1), content: z.string() }),
    aliases: WRITE_ALIASES,
    output: {
      schema: z.object({
        path: z.string(),
        operation: z.enum(['create', 'update']),
        addedCrlf: z.boolean(),
        diff: Diff,
      }),
      presentationMeta: (_, { path, operation, diff }): LoggedChange => ({
        path,
        created: operation === 'create',
        ...diff,
      }),
      render: ({ file_path }, { operation, addedCrlf }) => [
        createTextBlock(
          `${operation === 'create' ? 'Created' : 'Replaced'} ${file_path}${addedCrlf ? ', keeping its CRLF line endings' : ''}.`,
        ),
      ],
    },
    async execute({ file_path, content }, exec) {
      const { target, policy } = await authorizePath(ctx, exec, file_path, 'write')
      const { expected, oldBytes } = await prepareWrite(exec, target)
      const restored = restoreSecrets(ctx, target, content, oldBytes)
      const text = oldBytes ? applyFileFormat(restored, oldBytes, target.displayPath) : restored
      const { operation, ...change } = await fs.writeText(target, text, expected, exec.signal, policy)
      observations.recordWrite(exec, target, change)
      const diff = operation === 'create' ? { hunks: [], partial: false } : createLoggedDiff(ctx, change)
      const addedCrlf = text.includes('\r\n') && !content.includes('\r\n')
      return { path: target.displayPath, operation, addedCrlf, diff }
    },
    ...createDiffPresenters('Write', ({ file_path, content }: { file_path: string; content: string }) => ({
      path: file_path,
      oldText: null,
      newText: content,
    })),
  })
}

const EditArgs = z.object({
  file_path: z.string().min(1),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
})

export function createEditTool(ctx: Context, observations: Observations): ToolDefinition {
  const { fs } = ctx
  return createTool({
    name: 'edit',
    description:
      'Replace text in a file that you have read. old_string must match exactly, without line numbers, and only once unless replace_all is set.',
    parameters: EditArgs,
    aliases: EDIT_ALIASES,
    output: {
      schema: z.object({ path: z.string(), diff: Diff }),
      presentationMeta: (_, { path, diff }): LoggedChange => ({ path, created: false, ...diff }),
      render: ({ file_path }) => [createTextBlock(`Edited ${file_path}.`)],
    },
    async execute({ file_path, old_string, new_string, replace_all }, exec) {
      const { target, policy } = await authorizePath(ctx, exec, file_path, 'write')
      const path = target.displayPath
      const stat = await fs.stat(target, exec.signal)
      if (!stat) throw createNotFoundError(path)
      if (stat.type !== 'file') throw createNotRegularError(path, stat.type)
      const version = await observations.getExpectedVersion(exec, target, stat)
      if (!version) throw createNotObservedError(path)
      const edit = { oldString: old_string, newString: new_string, replaceAll: replace_all }
      const restored = await restoreEdit(ctx, target, edit, exec.signal)
      const change = await fs.editText(target, restored, { version }, exec.signal, policy)
      observations.recordEdit(exec, target, change)
      return { path, diff: createLoggedDiff(ctx, change) }
    },
    ...createDiffPresenters('Edit', ({ file_path, old_string, new_string }: z.output<typeof EditArgs>) => ({
      path: file_path,
      oldText: old_string,
      newText: new_string,
    })),
  })
}

function createLoggedDiff(ctx: Context, { before, after }: Omit<FileChange, 'version'>): z.output<typeof Diff> {
  if (before === null) return { hunks: [], partial: true }
  return truncateHunks(computeHunks(redactSecrets(ctx, before), redactSecrets(ctx, after)), MAX_LOGGED_LENGTH)
}

function createDiffPresenters<Args>(
  verb: string,
  getDiff: (args: Args) => FileDiff,
): Pick<ToolDefinition<Args>, 'presentCall' | 'presentResult'> {
  return {
    presentCall(args) {
      const diff = getDiff(args)
      return { card: 'diff', title: `${verb} ${diff.path}`, diffs: [diff], locations: [{ path: diff.path }] }
    },
    presentResult(args, { isError, meta }) {
      if (isError) return undefined
      const requestedDiff = getDiff(args)
      const change = meta as LoggedChange | undefined
      if (!change || change.created)
        return { card: 'diff', diffs: [change ? { ...requestedDiff, startLine: 1 } : requestedDiff] }
      const diffs = change.hunks.map((hunk) => ({ path: requestedDiff.path, ...hunk }))
      return { card: 'diff', diffs, ...(change.partial && { title: `${verb} ${requestedDiff.path} (shown in part)` }) }
    },
  }
}
