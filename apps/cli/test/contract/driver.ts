import type { Machine } from '@dsh/testkit'

export interface TurnResult {
  status: 'completed' | 'cancelled' | 'failed'
  /** The answer or the error, as the app presents it. */
  output: string
}

/** Returns whether the user allows the call. */
export type ApprovalHandler = (request: { isSubagent: boolean }) => boolean

/** One session in one app, driven through the app's public interface. */
export interface AppDriver {
  /** Resolves when the agent is idle. Rejects if the app starts no turn. */
  sendPrompt(text: string, onApproval?: ApprovalHandler): Promise<TurnResult>
  cancelTurn(): unknown
  setModel(model: string): unknown
  setPermissionMode(mode: string): unknown
  /** Stops the app and releases the session's lock. */
  stopApp(): unknown
  /** Starts the app after `stopApp`, on the same session. */
  resumeSession(): unknown
  /** The model that the app displays for the next request. */
  getModel?(): Promise<string>
  /** Continues in a copy of the session. */
  forkSession?(): unknown
  /** Continues from before `turn`. */
  rewindSession?(turn: number): unknown
  /** Sends a message while a turn runs. Resolves when the app has it. */
  queueMessage?(text: string): unknown
  /** Like `queueMessage`, but the message joins the running turn. */
  steerTurn?(text: string): unknown
  runCommand?(line: string): unknown
}

export type Capability =
  | 'approvals'
  | 'blankPromptError'
  | 'commands'
  | 'fork'
  | 'modelDisplay'
  | 'queue'
  | 'rewind'
  | 'steering'

export interface App {
  name: string
  /** The capabilities that the app lacks by design, each with the reason. */
  unsupported: Partial<Record<Capability, string>>
  createDriver(testEnvironment: Machine): AppDriver | Promise<AppDriver>
}
