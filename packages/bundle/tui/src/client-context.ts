import type { Agent } from '@dsh/agent'
import type { ChatSession, OpenOptions, Prompt } from '@dsh/chat'
import type { Context } from 'cordis'
import type { Composer } from './composer.ts'
import type { Conversation } from './conversation.ts'
import type { Menus } from './menus.ts'
import type { Terminal } from './terminal.ts'

/** The part of the client that keys, commands, menus and the view use. */
export interface ClientContext {
  readonly ctx: Context
  readonly chat: ChatSession
  readonly agent: Agent
  readonly terminal: Terminal
  readonly menus: Menus
  readonly composer: Composer
  readonly conversation: Conversation
  readonly width: number
  readonly isBusy: boolean
  /** Ctrl+C has been pressed once. */
  isExitPending: boolean
  quit(): void
  /** Switches session atomically. The new one uses the command-line settings, unless `keepSettings` is true. */
  open(options: OpenOptions, behaviour?: { keepSettings?: boolean }): Promise<void>
  /** Runs or sends the editor's text. A message that fails returns to the editor. */
  submit(text: string, mode: Prompt['mode']): void
  /** Cancels the turn and any command. Messages that the model has not received return to the editor. */
  interrupt(): void
  /** Shows the spinner while `task` runs, and lets Esc abort it. */
  runWithSpinner<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T>
  /** Prints a paragraph after the finished transcript items. */
  print(lines: string[]): void
}
