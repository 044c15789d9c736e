import { randomUUID } from 'node:crypto'
import type { Answer as QuestionAnswer } from '@dsh/interaction'
import type { ApprovalAnswer } from '@dsh/tools'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import type { Answer, PendingRequest } from './items.ts'
import { truncateForDisplay } from './present.ts'
import { handleRequests, type ApprovalPrompt, type QuestionPrompt, type RequestHandler } from './requests.ts'

interface Entry {
  sessionId: string
  request: PendingRequest
  settle(answer: Answer | undefined): void
}

/** Holds requests for a client that lists and answers them in separate calls, so that a reconnection loses none. */
export class PendingRequests implements RequestHandler {
  private readonly entries = new Map<string, Entry>()

  constructor(
    ctx: Context,
    private readonly onChange: (sessionId: string) => void,
  ) {
    handleRequests(ctx, this)
    ctx.effect(() => () => this.entries.forEach((entry) => entry.settle(undefined)))
  }

  list(sessionId: string): PendingRequest[] {
    return [...this.entries.values()].filter((entry) => entry.sessionId === sessionId).map(({ request }) => request)
  }

  answer(id: string, answer: Answer): void {
    const entry = this.entries.get(id)
    if (entry?.request.kind !== answer.kind) throw new CodedError('NOT_PENDING', `Request ${id} is not pending.`)
    entry.settle(answer)
  }

  async requestApproval({
    agent,
    sessionId,
    signal,
    callId,
    args,
    ...details
  }: ApprovalPrompt): Promise<ApprovalAnswer> {
    // A client looks `callId` up in the transcript of `sessionId`, where a subagent's id could match another call.
    const call = sessionId === agent.id ? { callId } : { subagentArgs: args && truncateForDisplay(args) }
    const answer = await this.waitForAnswer(
      sessionId,
      { kind: 'approval', id: randomUUID(), ...details, ...call },
      signal,
    )
    return answer?.kind === 'approval' ? answer.outcome : 'cancelled'
  }

  async requestAnswers({ sessionId, questions, signal }: QuestionPrompt): Promise<QuestionAnswer[] | undefined> {
    const answer = await this.waitForAnswer(sessionId, { kind: 'questions', id: randomUUID(), questions }, signal)
    return answer?.kind === 'questions' ? answer.answers : undefined
  }

  private waitForAnswer(sessionId: string, request: PendingRequest, signal?: AbortSignal): Promise<Answer | undefined> {
    const { promise, resolve } = Promise.withResolvers<Answer | undefined>()
    const cancelRequest = (): void => settle(undefined)
    const settle = (answer: Answer | undefined): void => {
      signal?.removeEventListener('abort', cancelRequest)
      this.entries.delete(request.id)
      this.onChange(sessionId)
      resolve(answer)
    }
    signal?.addEventListener('abort', cancelRequest)
    this.entries.set(request.id, { sessionId, request, settle })
    this.onChange(sessionId)
    return promise
  }
}
