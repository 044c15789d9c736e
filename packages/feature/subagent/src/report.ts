import type { Agent } from '@dsh/agent'
import { createUserMessage, type Message, createTextBlock } from '@dsh/llm'
import { takeHead } from '@dsh/util'
import * as z from 'zod'
import type {} from './index.ts'

/** A notice does not pass through the tool pipeline, which bounds the other reports. */
const MAX_NOTICE_LENGTH = 50_000

export const Report = z.object({
  id: z.string(),
  /** `running`, or why it stopped. */
  status: z.string(),
  text: z.string(),
  structured: z.unknown().optional(),
})

export type Report = z.output<typeof Report>

export function formatReport({ id, status, text, structured }: Report): string {
  return [`[subagent ${id}: ${status}]`, structured === undefined ? text : JSON.stringify(structured)].join('\n').trim()
}

/** A report for which no call is waiting. */
export function createNotice(report: Report, label: string): Message {
  const fullText = formatReport(report)
  const text =
    fullText.length > MAX_NOTICE_LENGTH
      ? `${takeHead(fullText, MAX_NOTICE_LENGTH)}\n[The rest was truncated.]`
      : fullText
  const source = { kind: 'plugin', plugin: 'subagent', form: 'notice', summary: `${label}: ${report.status}` } as const
  return createUserMessage({ content: [createTextBlock(text)], source })
}

/** Notifies a resumed agent of the children that ended with its previous process, so it stops waiting for them. */
export function reportAbortedChildren(agent: Agent): void {
  const open = new Map<string, string>()
  for (const { type, data } of agent.session.ownEvents()) {
    if (type === 'subagent/start') open.set(data.id, data.label)
    if (type === 'subagent/end') open.delete(data.id)
  }
  for (const [id, label] of open) {
    const diagnostic = 'the session was closed'
    const text = `It stopped because ${diagnostic}. To resume it, use send_message.`
    agent.inject(createNotice({ id, status: 'aborted', text }, label))
    agent.session.append('subagent/end', { id, stopReason: 'aborted', diagnostic })
  }
}
