import type { Agent } from '@dsh/agent'
import type { Answer, Question } from '@dsh/interaction'
import type { Session } from '@dsh/session'
import type { ApprovalAnswer, ApprovalRequest } from '@dsh/tools'
import { createApprovalReason } from '@dsh/util'
import type { Context } from 'cordis'
import type { ApprovalDetails } from './items.ts'
import { getApprovalArguments } from './log.ts'

interface UserRequest {
  /** The agent that asks. */
  agent: Agent
  /** The session that displays the request: for a subagent, its top-level ancestor. */
  sessionId: string
  /** Aborted when the request is withdrawn. */
  signal?: AbortSignal
}

export interface ApprovalPrompt extends UserRequest, ApprovalDetails {
  /** The call's complete arguments, as JSON. */
  args?: string
}

export interface QuestionPrompt extends UserRequest {
  questions: Question[]
}

/** How an app presents requests to its user. */
export interface RequestHandler {
  requestApproval(prompt: ApprovalPrompt): Promise<ApprovalAnswer>
  /** Resolving to `undefined` passes the questions to the next listener. */
  requestAnswers?(prompt: QuestionPrompt): Promise<Answer[] | undefined>
}

/** With an agent's `ctx`, `handler` receives the requests of that agent and its subagents; with an app's, all requests. */
export function handleRequests(ctx: Context, handler: RequestHandler): void {
  ctx.on('approval/request', (request) => handler.requestApproval(toApprovalPrompt(ctx, request)))
  ctx.on('question/request', async ({ agent, questions, signal }, next) => {
    const sessionId = findRootSessionId(ctx, agent.session)
    const answers = await handler.requestAnswers?.({ agent, sessionId, questions: questions.map(copyQuestion), signal })
    return answers ? { answers } : next()
  })
}

/** The reason followed by the program, for an app that displays them as one text. */
export function formatReason({ reason, program }: ApprovalDetails): string {
  return program ? `${reason}\n\n${program}` : reason
}

function toApprovalPrompt(ctx: Context, request: ApprovalRequest): ApprovalPrompt {
  const { agent, toolName, callId, reasonTexts, program, offerSession = false, rules, ruleError, signal } = request
  const fullReason = request.reason ?? ''
  const reason = program && fullReason.endsWith(program) ? fullReason.slice(0, -program.length).trimEnd() : fullReason
  // If a listener replaced `reason`, a translation of `reasonTexts` would hide the replacement.
  const isTranslatable = reasonTexts && createApprovalReason(...reasonTexts).reason.trimEnd() === reason.trimEnd()
  return {
    agent,
    sessionId: findRootSessionId(ctx, agent.session),
    isSubagent: agent.session.header.origin === 'subagent',
    toolName,
    callId,
    args: getApprovalArguments(ctx, request),
    reason,
    reasonTexts: isTranslatable ? reasonTexts : undefined,
    program,
    offerSession,
    rules: rules?.length ? rules : undefined,
    ruleError,
    signal,
  }
}

/** Drops any other field that a plugin added, since it may not be serialisable. */
function copyQuestion({ id, question, header, multiSelect, options }: Question): Question {
  return {
    id,
    question,
    header,
    multiSelect,
    options: options?.map(({ label, description }) => ({ label, description })),
  }
}

function findRootSessionId(ctx: Context, { id, header }: Session): string {
  const parent = header.origin && header.parentSession && ctx.get('sessions')?.get(header.parentSession)
  return parent ? findRootSessionId(ctx, parent) : id
}
