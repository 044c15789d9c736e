import type { Agent } from '@dsh/agent'
import type { Block, Message, ToolSchema } from '@dsh/llm'
import type { UserText } from '@dsh/util'
import type { ArgumentSpec } from './arguments.ts'
import type { CallCard, ResultCard } from './card.ts'

/** The name of the code mode tool, whose programs call the other tools. */
export const RUN_CODE = 'run_code'

export interface ToolCall {
  callId: string
  name: string
  /** Parsed JSON. Text that did not parse is passed as a string, and the call fails. */
  arguments: unknown
  signal: AbortSignal
  agent?: Agent
  /** The token of the call that made this one, when a tool calls tools. */
  parent?: symbol
  rootCallId?: string
}

/** The state of one call. It is the same object at every pipeline stage, with normalised, frozen arguments. */
export interface ToolExecution extends ToolCall {
  readonly token: symbol
  readonly rootCallId: string
  /** Queues `message` for the model, after this step's tool results. */
  deferContext(message: Message): void
  /** Displays partial output, with credentials redacted. `text` is neither logged nor sent to the model. */
  progress: (text: string) => void
  /** Ends the turn after this step, if the call succeeds. */
  concludeTurn(): void
}

interface ResultBase {
  /** The content sent to the model. */
  content: Block[]
  /** Logged for user interfaces, and never shown to the model. */
  meta?: unknown
  additionalContexts?: Message[]
}

export type ToolResult =
  | (ResultBase & { isError: false; value: unknown; concludesTurn?: boolean })
  | (ResultBase & { isError: true; error: { message: string; info?: { name: string; code: string } } })

export interface ToolOutput<Args = unknown, Value = unknown> {
  /** JSON Schema of the value. */
  readonly schema: Record<string, unknown>
  /** Returns an error message if `value` is invalid. If omitted, values are validated against `schema`. */
  check?(value: unknown): string | undefined
  render(args: Args, value: Value): Block[]
  presentationMeta?(args: Args, value: Value): unknown
}

/** The argument of `ctx.tools.register`. `createTool` builds one from zod schemas. */
export interface ToolDefinition<Args = unknown, Value = unknown> extends ToolSchema, ArgumentSpec {
  output: ToolOutput<Args, Value>
  /** Resolves to a JSON value. A thrown error becomes an error result, and the turn continues. */
  execute(args: Args, exec: ToolExecution): Value | Promise<Value>
  /** Returns an error message if `args` is invalid. Runs before approval is requested. */
  checkArguments?(args: unknown): string | undefined
  /** Aborts `exec.signal` after this many milliseconds. */
  timeoutMs?: number
  /** Calls overlap only if this returns exactly `true`. */
  isConcurrencySafe?(args: Args): boolean
  /** Replaces the content sent to the model. Runs after `tools/post-execute`. */
  finalizeContent?(exec: ToolExecution, result: ToolResult): Block[] | undefined
  presentCall?(args: Args): CallCard | undefined
  presentResult?(args: Args, result: { content: Block[]; isError: boolean; meta?: unknown }): ResultCard | undefined
}

export type PreExecuteDecision =
  | { kind: 'allow' }
  | { kind: 'deny'; reason: string }
  | { kind: 'ask'; reason?: string; reasonTexts?: UserText[] }

export type PostExecuteDecision = { additionalContexts?: Message[] } & (
  | { kind: 'accept'; content?: Block[]; value?: unknown }
  | { kind: 'block'; feedback: Block[] }
)

/** Synchronous. A returned string denies the call, and the denial cannot be overridden. */
export type ToolGuard = (exec: ToolExecution) => string | undefined
