import type { Block } from '@dsh/llm'
import type { Policy } from '@dsh/sandbox'
import type {} from '@dsh/session'
import type { ToolExecution } from '@dsh/tools'
import { CodedError, getErrorCode, getErrorMessage, type Json } from '@dsh/util'
import type { Context } from 'cordis'

/** The working directory and the sandbox policy of a program. */
export interface Confinement {
  cwd: string
  policy: Policy | undefined
}

export interface CodeRequest extends Confinement {
  /** The body of an async function, in TypeScript or JavaScript. */
  code: string
  /**
   * The JavaScript source of a function that runs in the program's thread and returns an object of its globals.
   * It receives `call(name, argument)`, which invokes `bind`.
   */
  globals: string
  /**
   * Handles a call. `name` and `argument` are untrusted. The program receives the value, or the error's message and
   * code. `signal` aborts when the program ends.
   */
  bind(name: string, argument: unknown, signal: AbortSignal): Promise<unknown>
  signal: AbortSignal
  /** Overrides the provider's wall-clock timeout, in milliseconds. */
  wallMs?: number
  /** Called periodically with the tail of the output. */
  onOutput?: (text: string) => void
}

export interface CodeFailure {
  code: 'CODE_FAILED' | 'CODE_LIMIT' | 'ABORTED'
  message: string
}

export interface CodeResult {
  /** The program's output, even if it was killed. */
  output: string
  value?: Json
  failure?: CodeFailure
  /** The number of calls that were pending when the program ended. They were aborted, and have settled. */
  abandonedCalls: number
}

/** Runs untrusted programs. No state persists between runs. */
export interface CodeRuntime {
  /** Rejects only if the program did not start: with `CODE_INVALID`, or as `spawnWithPolicy` does. */
  run(request: CodeRequest): Promise<CodeResult>
}

export class CodeError extends CodedError<CodeFailure['code'] | 'CODE_INVALID'> {}

interface SubCall {
  rootCallId: string
  parentCallId: string
  /** `<parentCallId>:code:<n>` */
  subCallId: string
  name: string
}

declare module 'cordis' {
  interface Context {
    codeRuntime: CodeRuntime
  }
}

declare module '@dsh/session' {
  interface SessionEventMap {
    /** A program's tool call. Both events are for display: the model receives only the output and the return value. */
    'tool/code-dispatch-start': SubCall & { arguments: unknown }
    'tool/code-dispatch': SubCall & { isError: boolean; content: Block[]; meta?: unknown }
  }
}

/** Calls `run` with the session's sandbox policy. If no sandbox is available, requests approval to run without one. */
export async function confined<T>(
  ctx: Context,
  exec: ToolExecution,
  run: (confinement: Confinement) => Promise<T>,
): Promise<T> {
  const policies = ctx.get('sandboxPolicy')
  const cwd = exec.agent?.session.header.cwd ?? process.cwd()
  try {
    return await run({ cwd, policy: await policies?.widen(exec, {}) })
  } catch (error) {
    if (!policies || getErrorCode(error) !== 'SANDBOX_UNAVAILABLE') throw error
    return run({ cwd, policy: await policies.unconfine(exec, getErrorMessage(error)) })
  }
}

/** Formats a program's `output`, its return `value` and `notes` for the model. */
export function formatProgramResult(
  { output, value }: { output: string; value?: unknown },
  ...notes: (string | undefined)[]
): string {
  const returned = typeof value === 'string' ? value : JSON.stringify(value)
  return [output.replace(/\n$/, ''), returned, ...notes].filter(Boolean).join('\n') || '(no output)'
}
