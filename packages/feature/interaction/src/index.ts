import type { Agent } from '@dsh/agent'
import type { ImageBlock } from '@dsh/llm'
import type {} from '@dsh/session'
import type { Disposer } from '@dsh/util'
import type {} from 'cordis'
import type { Question } from './question.ts'

export type CommandResult = { kind: 'success'; text?: string } | { kind: 'error'; text: string }

export interface CommandInvocation {
  /** Identifies this invocation in the log. */
  commandId: string
  agent: Agent
  /** The text after the command name, including leading whitespace. */
  rawInput: string
  attachments: readonly ImageBlock[]
  signal: AbortSignal
}

/** The command metadata that a menu displays. */
export interface CommandInfo {
  /** Without the slash. */
  name: string
  description: string
  /** A command receives images only if `images` is true. */
  input?: { hint: string; images?: boolean }
}

export interface CommandDefinition extends CommandInfo {
  /** False keeps the input out of the log. */
  recordInput?: boolean
  handler(invocation: CommandInvocation): CommandResult | Promise<CommandResult>
}

/** Slash commands, which the user runs and which are never sent to the model. */
export interface Commands {
  /** Through `agent.ctx`, the command is scoped to that agent and shadows a global one of the same name. */
  register(definition: CommandDefinition): Disposer
  /** Sorted by name. With no agent, the global ones. */
  list(agent?: Agent): CommandInfo[]
  find(agent: Agent | undefined, name: string): CommandDefinition | undefined
  /** Runs a line such as `/compact`. Returns `undefined` if it names no command. Failures resolve as error results. */
  execute(
    agent: Agent,
    line: string,
    images?: readonly ImageBlock[],
    signal?: AbortSignal,
  ): Promise<(CommandResult & { commandId: string }) | undefined>
}

export type { Question }

export interface Answer {
  /** The question's id. */
  id: string
  /** The labels of the chosen options. */
  selected: string[]
  /** Free text that the user entered. */
  custom?: string
}

export interface QuestionRequest {
  agent: Agent
  questions: Question[]
  signal?: AbortSignal
}

export interface QuestionResponse {
  answers: Answer[]
}

export interface UserQuestions {
  /** Rejects with the code `NO_ANSWERER`, `ASK_ABORTED`, `INVALID_QUESTIONS` or `INVALID_ANSWER`. */
  ask(request: QuestionRequest): Promise<QuestionResponse>
}

declare module 'cordis' {
  interface Context {
    commands: Commands
    userQuestions: UserQuestions
  }
  interface Events {
    /** A command was added or removed. */
    'commands/change'(): void
    /** Waterfall. An app answers, or calls `next` if it does not display that agent. */
    'question/request'(request: QuestionRequest, next: () => Promise<QuestionResponse>): Promise<QuestionResponse>
  }
}

declare module '@dsh/session' {
  interface SessionEventMap {
    /** `args` is the raw input, unless the command keeps it out of the log. */
    'command/run': { commandId: string; name: string; args?: string }
    'command/done': { commandId: string; kind: CommandResult['kind']; text?: string }
  }
}
