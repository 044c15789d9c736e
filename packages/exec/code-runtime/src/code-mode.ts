import { createTextBlock, type Block } from '@dsh/llm'
import type {} from '@dsh/settings'
import type {} from '@dsh/system-prompt'
import { createTool, RUN_CODE, type ToolDefinition } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import { declareTools } from './declarations.ts'
import { CodeError, confined, formatProgramResult } from './index.ts'
import { SubCalls } from './sub-calls.ts'

export const name = 'code-mode'
export const inject = ['tools', 'systemPrompt', 'codeRuntime']

export const Config = z
  .strictObject({
    /** `code` offers the model `run_code` alone, `both` offers it beside the other tools, and `native` leaves it out. */
    mode: z.enum(['native', 'code', 'both'], 'must be native, code or both (DSH_TOOLS_MODE sets it)').default('code'),
    /** How many of a program's concurrency-safe calls may overlap. */
    maxParallelCalls: z.int().positive().default(10),
  })
  .prefault({})

const DESCRIPTION =
  'Run a TypeScript program that calls tools, in Node inside the sandbox. You see only what it prints and returns, so filter large results in the program. Nothing carries over between runs.'

const GUIDE = `In ${RUN_CODE}, call tools as \`await tools.name(args)\`, and independent ones together with Promise.all. A failed call throws ToolCallError {toolName, message}. Change files with the tools, so that the user can review it. Values may be cut: never write the lines from read back as a whole file; use edit.`

// Every name is forwarded, so that the tool pipeline can list the available tools in its error.
const GLOBALS = `(call) => {
  class ToolCallError extends Error { name = 'ToolCallError' }
  const createCaller = (toolName) => async (args) => {
    try {
      return await call(toolName, args)
    } catch ({ message, code }) {
      throw Object.assign(new ToolCallError(toolName + ': ' + message), { toolName, code })
    }
  }
  const isName = (key) => typeof key === 'string' && key !== 'then' && key !== 'toJSON'
  return { ToolCallError, tools: new Proxy({}, { get: (_, key) => (isName(key) ? createCaller(key) : undefined) }) }
}`

/** Lets the model call tools from a program, which saves steps and keeps large results out of its history. */
export function apply(ctx: Context, { mode, maxParallelCalls }: z.output<typeof Config>): void {
  if (mode === 'native') return
  const { tools, systemPrompt } = ctx
  const guides = new WeakMap<object, string>()
  tools.registerRunner(createRunCodeTool(ctx, maxParallelCalls), mode)
  // Through a variable, because a description may hold braces that a section would expand.
  systemPrompt.section({ name: 'code-mode', order: 100, text: '{{code_mode}}' })
  systemPrompt.variable('code_mode', ({ scope }) => {
    const visible = tools.getVisibleTools(scope)
    if (!visible.has(RUN_CODE)) return ''
    if (!guides.has(visible)) guides.set(visible, `${GUIDE}\n${declareTools(visible.values(), mode === 'both')}`)
    return guides.get(visible)
  })
}

function createRunCodeTool(ctx: Context, maxParallelCalls: number): ToolDefinition {
  return createTool({
    name: RUN_CODE,
    aliases: { script: 'code', program: 'code', source: 'code' },
    description: DESCRIPTION,
    parameters: z.object({
      code: z.string().min(1).describe('The body of an async function'),
      description: z.string().optional().describe('A few words for the user'),
    }),
    output: {
      schema: z.object({ text: z.string(), blocks: z.array(z.unknown()) }),
      render: (_, { text, blocks }) => [createTextBlock(text), ...(blocks as Block[])],
    },
    async execute({ code }, exec) {
      const calls = new SubCalls(ctx, exec, maxParallelCalls)
      const result = await confined(ctx, exec, (confinement) =>
        ctx.codeRuntime.run({
          ...confinement,
          code,
          globals: GLOBALS,
          bind: (tool, args, signal) => calls.call(tool, args, signal),
          signal: exec.signal,
          onOutput: exec.progress,
        }),
      )
      const { failure, output, abandonedCalls } = result
      const note = abandonedCalls
        ? `[Calls that were cancelled, as the program ended before they did: ${abandonedCalls}]`
        : undefined
      if (failure)
        throw new CodeError(
          failure.code,
          formatProgramResult({ output: failure.message }, output && `[output]\n${output.trimEnd()}`, note),
        )
      return { text: formatProgramResult(result, note), blocks: calls.blocks }
    },
    presentCall: ({ code, description }) => ({
      card: 'generic',
      kind: 'execute',
      title: description || 'Run a program',
      program: code,
    }),
  })
}
