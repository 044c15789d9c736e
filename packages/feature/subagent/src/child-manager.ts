import type { Agent } from '@dsh/agent'
import { createUserMessage, type Message, createTextBlock, getText } from '@dsh/llm'
import { redactSecrets } from '@dsh/settings'
import type { ToolExecution } from '@dsh/tools'
import { getErrorMessage, toSingleLine } from '@dsh/util'
import { SubagentError, type SubagentRequest, type SubagentResult, type SubagentRun } from './index.ts'
import { createNotice, type Report, formatReport } from './report.ts'

type Task = Pick<SubagentRequest, 'outputSchema' | 'resume'> & { prompt: string; label: string }

const managers = new WeakMap<Agent, ChildManager>()

export function getChildManager(agent: Agent): ChildManager {
  if (!managers.has(agent)) managers.set(agent, new ChildManager(agent))
  return managers.get(agent)!
}

/**
 * The children that one agent's calls have started. Its turn stays open until they have all reported, so apps need
 * not await them, and no child spends tokens after the turn is cancelled.
 */
export class ChildManager {
  private readonly activeRuns = new Map<string, { run: SubagentRun; report: Promise<Report> }>()
  private readonly lastSent = new Map<string, Promise<Report>>()
  private readonly notices: Message[] = []
  private turn = new AbortController()
  private wake: (() => void) | undefined

  constructor(private readonly agent: Agent) {
    const { ctx } = agent
    ctx.on('agent/turn-stopping', ({ signal }) => this.waitForInput(signal), { prepend: true })
    ctx.on('agent/inbox/inserted', ({ message }) => {
      // A user message ends the wait, so that it is answered immediately.
      if (message.source.kind === 'user' && agent.inbox.nextStep.at(-1) === message) this.wake?.()
    })
    ctx.on('session/event', (_, { type }) => {
      if (type !== 'turn/end') return
      const { turn } = this
      this.turn = new AbortController()
      turn.abort()
    })
  }

  async start(provider: string, task: Task, exec: ToolExecution, inBackground = false): Promise<Report> {
    const { agent } = this
    const signal = inBackground ? this.turn.signal : exec.signal
    const label = toSingleLine(this.redactSecrets(task.label), 80)
    const request = {
      ...task,
      label,
      prompt: [createTextBlock(this.redactSecrets(task.prompt))],
      parent: agent,
      signal,
    }
    const run = await agent.ctx.get('subagents')!.start(provider, request)
    const { id, localAgent } = run
    agent.session.append('subagent/start', { id, callId: exec.callId, label, fromSeq: localAgent?.session.seq })
    const report = this.finishRun(run, (finalReport) => {
      if (inBackground) this.deliverNotice(createNotice(finalReport, label))
    })
    this.activeRuns.set(id, { run, report })
    if (inBackground) {
      // Only a parent that is being disposed rejects the notice. It is notified on resume.
      report.catch(() => {})
      return { id, status: 'running', text: 'Its answer will come as a message. End your reply to wait for it.' }
    }
    if (localAgent) reportProgress(localAgent, exec)
    const finalReport = await report
    if (finalReport.status !== 'completed') throw new SubagentError(formatReport(finalReport), 'SUBAGENT_FAILED')
    return finalReport
  }

  /** Messages to one child are serialised, since only one of them can open its session. */
  send(id: string, message: string, exec: ToolExecution, inBackground?: boolean): Promise<Report> {
    const sent = Promise.allSettled([this.lastSent.get(id)]).then(() =>
      this.sendMessage(id, message, exec, inBackground),
    )
    this.lastSent.set(id, sent)
    return sent
  }

  private async sendMessage(id: string, message: string, exec: ToolExecution, inBackground?: boolean): Promise<Report> {
    exec.signal.throwIfAborted()
    const { run, report } = this.activeRuns.get(id) ?? {}
    if (run?.localAgent?.status === 'running') {
      const content = [createTextBlock(this.redactSecrets(message))]
      run.localAgent.steer(createUserMessage({ content, source: { kind: 'user' } }))
      return { id, status: 'running', text: 'It will read this at its next step.' }
    }
    await report
    // Opening a session repairs and locks it, so an id that is not a child's is rejected first.
    if (!this.agent.session.ownEvents().some(({ type, data }) => type === 'subagent/start' && data.id === id))
      throw new SubagentError(`${id} is not one of this session's subagents.`, 'NOT_A_CHILD')
    return this.start('spawn', { prompt: message, label: message, resume: id }, exec, inBackground)
  }

  /** A child is unloaded as soon as it has answered. A follow-up loads it again. */
  private async finishRun(run: SubagentRun, onReport: (report: Report) => void): Promise<Report> {
    const { id } = run
    const toErrorResult = (error: unknown): SubagentResult => ({
      output: [],
      stopReason: 'error',
      diagnostic: getErrorMessage(error),
    })
    const { output, structured, stopReason, diagnostic } = await run.result.catch(toErrorResult)
    await run.dispose().catch((error: unknown) => this.agent.ctx.logger.error(error))
    const text = [diagnostic && `It stopped because ${diagnostic}`, getText(output)].filter(Boolean).join('\n')
    const report = { id, status: stopReason, text, structured }
    this.activeRuns.delete(id)
    // In this order, so that a child without `subagent/end` is one whose report was not delivered.
    onReport(report)
    this.agent.session.append('subagent/end', { id, stopReason, diagnostic })
    return report
  }

  /** Does not start a turn, since the user may have just cancelled this one. */
  private deliverNotice(notice: Message): void {
    this.agent.inject(notice)
    this.notices.push(notice)
    this.wake?.()
  }

  // Unlike the model, a code mode program reads files unredacted, so `text` may contain a secret.
  private redactSecrets(text: string): string {
    return redactSecrets(this.agent.ctx, text)
  }

  /** Returns once there is input for another step, or nothing left to wait for. */
  private async waitForInput(signal: AbortSignal): Promise<void> {
    const { agent, notices } = this
    const isUnread = ({ id }: Message): boolean => agent.inbox.has(id)
    if (this.activeRuns.size && !notices.some(isUnread) && !signal.aborted) {
      const handleAbort = (): void => this.wake?.()
      signal.addEventListener('abort', handleAbort)
      await new Promise<void>((resolve) => (this.wake = resolve))
      signal.removeEventListener('abort', handleAbort)
    }
    const unread = notices.splice(0).find(isUnread)
    if (unread && !signal.aborted) agent.steer(unread)
  }
}

function reportProgress(child: Agent, exec: ToolExecution): void {
  const lines: string[] = []
  child.ctx.on('tools/result', ({ name, arguments: args }) => {
    const title = child.ctx.tools.get(name, child)?.presentCall?.(args)?.title ?? name
    if (lines.push(toSingleLine(title, 120)) > 20) lines.shift()
    exec.progress(lines.join('\n'))
  })
}
