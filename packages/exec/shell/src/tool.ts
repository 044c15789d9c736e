import { resolve } from 'node:path'
import { expandHome } from '@dsh/boot'
import type {} from '@dsh/jobs'
import { createTextBlock, getText, type ToolSchema } from '@dsh/llm'
import { isInside, NetworkActivity, PERMISSION_MODES, type Permissions, type Policy } from '@dsh/sandbox'
import type {} from '@dsh/system-prompt'
import {
  createDurationAlias,
  createSecondsAlias,
  createTool,
  type ToolDefinition,
  type ToolExecution,
} from '@dsh/tools'
import { getErrorCode, deepFreeze, isRecord, getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { ShellRequest } from './index.ts'
import { readCommandNotices } from './notices.ts'

const parameters = z.object({
  command: z.string().min(1),
  description: z.string().optional().describe('A few words for the user'),
  timeoutMs: z.number().positive().optional(),
  workdir: z.string().optional().describe('Default: the workspace'),
  run_in_background: z
    .boolean()
    .optional()
    .describe('For servers and long work: returns a job id; you are told when it ends'),
  sandbox_permissions: z
    .enum(['network', ...PERMISSION_MODES])
    .optional()
    .describe('Asks the user for more, if the sandbox is in the way'),
  writable_dir: z.string().optional().describe('Asks the user to let it write this folder too'),
  justification: z.string().optional().describe('Why it needs either'),
})

const aliases = {
  cmd: 'command',
  script: 'command',
  explanation: 'description',
  timeout: createDurationAlias('timeoutMs'),
  timeout_seconds: createSecondsAlias('timeoutMs'),
  timeout_secs: createSecondsAlias('timeoutMs'),
  timeout_sec: createSecondsAlias('timeoutMs'),
  timeout_s: createSecondsAlias('timeoutMs'),
  cwd: 'workdir',
  dir: 'workdir',
  directory: 'workdir',
  working_dir: 'workdir',
  working_directory: 'workdir',
  background: 'run_in_background',
  is_background: 'run_in_background',
}

const Output = z.object({ text: z.string(), truncated: z.boolean(), spillPath: z.string().optional() })
const Result = z.object({
  exitCode: z.number().nullable(),
  signal: z.string().nullable(),
  timedOut: z.boolean(),
  aborted: z.boolean(),
  timeoutMs: z.number(),
  stdout: Output,
  stderr: Output,
  confined: z.boolean(),
  notices: z.string().optional(),
})

const Started = z.object({ jobId: z.string() })

type Args = z.output<typeof parameters>

interface ShellTool {
  name: string
  description: string
  /** Added to the description for an agent that has no jobs. */
  serverHint?: string
  /** Prepended to a job's command, to preserve the relative order of stdout and stderr. */
  jobPrelude?: string
}

export function registerShellTool(ctx: Context, tool: ShellTool): void {
  ctx.tools.register(createShellTool(ctx, tool))
  // A stable schema identity lets the agent loop detect unchanged tools by reference.
  const narrowed = new WeakMap<ToolSchema, ToolSchema>()
  const getNarrowedSchema = (schema: ToolSchema): ToolSchema => {
    if (!narrowed.has(schema)) narrowed.set(schema, deepFreeze(omitBackgroundParameter(schema, tool.serverHint)))
    return narrowed.get(schema)!
  }
  // An agent without `job_output`, as in the minimal preset, is not offered `run_in_background`.
  ctx.on(
    'system-prompt/assemble',
    async (_, __, next) => {
      const assembly = await next()
      const { tools } = assembly
      if (tools.some(({ name }) => name === 'job_output')) return assembly
      return {
        ...assembly,
        tools: tools.map((schema) => (schema.name === tool.name ? getNarrowedSchema(schema) : schema)),
      }
    },
    { global: true },
  )
}

function omitBackgroundParameter(schema: ToolSchema, hint = ''): ToolSchema {
  const { properties } = schema.parameters
  if (!isRecord(properties)) return schema
  const { run_in_background, ...rest } = properties
  return { ...schema, description: schema.description + hint, parameters: { ...schema.parameters, properties: rest } }
}

function createShellTool(ctx: Context, { name, description, jobPrelude = '' }: ShellTool): ToolDefinition {
  const { shell } = ctx

  /** Calls `use` with the call's policy, after requesting approval for any permissions that the session lacks. */
  async function runWithPermissions<T>(
    args: Args,
    exec: ToolExecution,
    runRequest: (request: ShellRequest) => Promise<T>,
  ): Promise<T> {
    const { command, timeoutMs, workdir = '.' } = args
    const workspace = exec.agent?.session.header.cwd ?? '.'
    const network = new NetworkActivity(exec, command, args.run_in_background)
    const runWithPolicy = (sandboxPolicy: Policy | undefined): Promise<T> =>
      runRequest({ command, timeoutMs, workdir: resolve(workspace, workdir), sandboxPolicy, network })
    const justification = args.run_in_background
      ? `${args.justification ?? ''} (for as long as this background job runs)`.trim()
      : args.justification
    // Rules are parsed as Bash, and name no directory: elsewhere, the same text may run another project's code.
    const canMatchRule = name === 'bash' && isInside(resolve(workspace, workdir), resolve(workspace))
    const target = canMatchRule ? ({ kind: 'command', command } as const) : undefined
    const requested = getRequestedPermissions(args, workspace)
    const policy = await ctx
      .get('sandboxPolicy')
      ?.widen(exec, requested, justification, target && { ...target, leavesSandbox: true })
    try {
      return await runWithPolicy(policy)
    } catch (error) {
      if (!policy || getErrorCode(error) !== 'SANDBOX_UNAVAILABLE') throw error
      return runWithPolicy(await ctx.get('sandboxPolicy')!.unconfine(exec, getErrorMessage(error), target))
    }
  }

  function runCommand(args: Args, exec: ToolExecution): Promise<z.output<typeof Result>> {
    return runWithPermissions(args, exec, async (request) => {
      const result = await shell.run(shell.resolve({ ...request, signal: exec.signal, onOutput: exec.progress }))
      exec.signal.throwIfAborted()
      const policy = request.sandboxPolicy
      const notices = readCommandNotices(ctx, request, result)
      const confined = policy !== undefined && policy.mode !== 'danger-full-access'
      return { ...result, confined, ...(notices && { notices }) }
    })
  }

  async function startJob(args: Args, exec: ToolExecution): Promise<z.output<typeof Started>> {
    const { agent } = exec
    const jobs = ctx.get('jobs')
    if (!jobs || !agent || !ctx.tools.get('job_output', agent))
      throw new Error('This session has no background jobs. Leave out run_in_background.')
    const { startWork } = await import('./job.ts')
    const command = jobPrelude + args.command
    const { info } = await jobs.start(agent, {
      kind: name,
      title: args.command,
      begin: () => runWithPermissions(args, exec, (request) => startWork(ctx, shell.resolve({ ...request, command }))),
    })
    return { jobId: info.id }
  }

  return createTool({
    name,
    description,
    parameters,
    aliases,
    output: {
      schema: z.union([Result, Started]),
      render: (_, result) => [createTextBlock('jobId' in result ? `Started ${result.jobId}.` : renderResult(result))],
      presentationMeta: (_, result) => ('jobId' in result ? result : { exitCode: result.exitCode }),
    },
    execute: async (args, exec) => (args.run_in_background ? startJob(args, exec) : runCommand(args, exec)),
    presentCall: ({ command, description, workdir }) => ({
      card: 'terminal',
      title: command,
      description,
      cwd: workdir,
    }),
    presentResult: (_, { content, meta }) => ({
      card: 'terminal',
      output: getText(content),
      exitCode: isRecord(meta) && typeof meta.exitCode === 'number' ? meta.exitCode : undefined,
    }),
  })
}

function getRequestedPermissions(
  { sandbox_permissions: permission, writable_dir: directory }: Args,
  workspace: string,
): Partial<Permissions> {
  const directories = directory ? [resolve(workspace, expandHome(directory))] : []
  return permission === 'network' ? { network: true, folders: directories } : { mode: permission, folders: directories }
}

function renderResult(result: z.output<typeof Result>): string {
  const { stdout, stderr } = result
  const parts = [
    stdout.text,
    stderr.text && `[stderr]\n${stderr.text}`,
    formatExitStatus(result),
    result.notices ?? '',
  ].filter(Boolean)
  return parts.map((part) => part.replace(/\n$/, '')).join('\n') || '(no output)'
}

function formatExitStatus({ timedOut, timeoutMs, signal, exitCode }: z.output<typeof Result>): string {
  if (timedOut) return `[timed out after ${timeoutMs} ms and was ended. Raise timeoutMs, or run it in the background.]`
  if (signal) return `[killed by ${signal}]`
  return exitCode ? `[exit code: ${exitCode}]` : ''
}
