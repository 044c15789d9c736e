import type { Agent } from '@dsh/agent'
import type { SessionEvent } from '@dsh/session'
import type { Outcome } from '@dsh/chat'
import type { Tools } from '@dsh/tools'
import { escapeControls } from '@dsh/util'

/** What a run prints. */
export interface Output {
  onEvent(event: SessionEvent): void
  end(outcome: Outcome): void
}

/** The answer on stdout and, on a terminal, progress and totals on stderr. */
export async function createTextOutput(agent: Agent, tools: Tools): Promise<Output> {
  const isTerminal = process.stderr.isTTY && process.env.TERM !== 'dumb'
  const { Progress } = isTerminal ? await import('./progress.ts') : {}
  const progress = Progress && new Progress(process.stderr, (name) => tools.get(name, agent))

  return {
    onEvent: (event) => progress?.showEvent(event),
    end({ text, usage }) {
      progress?.stop()
      const answer = process.stdout.isTTY ? escapeControls(text) : text
      if (answer) process.stdout.write(answer.endsWith('\n') ? answer : `${answer}\n`)
      if (usage.outputTokens) progress?.printSummary(usage, agent.id)
    },
  }
}

/** Every event, then the result, as JSON Lines on stdout. */
export function createJsonOutput({ id: sessionId }: Agent): Output {
  return {
    onEvent: printJson,
    end: ({ reason, text, usage, errorMessage }) =>
      printJson({ type: 'result', sessionId, reason, text, usage, error: errorMessage }),
  }
}

// JSON allows these unescaped, but some readers treat them as line breaks and terminals interpret them.
const UNSAFE_CHARACTERS = /[\u007f-\u009f\u2028\u2029]/g

function printJson(record: object): void {
  const escapeCharacter = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`
  process.stdout.write(`${JSON.stringify(record).replaceAll(UNSAFE_CHARACTERS, escapeCharacter)}\n`)
}
