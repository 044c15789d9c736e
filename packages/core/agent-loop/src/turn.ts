import type { Agent, PreStepDecision, StepPayload } from '@dsh/agent'
import { toFailure, getToolCalls, type Message } from '@dsh/llm'
import { createEventFilter } from '@dsh/boot'
import { closeTurn, position, type CancelCause, type TurnEndReason } from '@dsh/session'
import { joinParts, renderParts, type Assembly } from '@dsh/system-prompt'
import { abandonOnAbort } from '@dsh/util'
import { runCalls } from './calls.ts'
import { requestReply } from './request.ts'
import type { Runtime } from './runtime.ts'
import { createContextSnapshot } from './snapshot.ts'

/** The internal agent methods that a turn requires in addition to `Agent`. */
export interface TurnAgent extends Agent {
  claim(startsTurn: boolean): Message[]
  hasSteering(): boolean
  /** Starts no further turn until input is sent with `wake`. */
  pause(): void
}

/** Runs steps until one returns an end reason. On every exit path, open calls, the step and the turn are closed. */
export async function runTurn(runtime: Runtime, agent: TurnAgent, signal: AbortSignal): Promise<void> {
  const { session } = agent
  const turn = session.fold(position).stepRef.turn + 1
  session.append('turn/start', { turn })
  let reason: TurnEndReason | undefined
  for (let step = 1; !reason; step++) {
    try {
      reason = await runStep(runtime, agent, { agent, turn, step, signal })
    } catch (error) {
      if (!signal.aborted) runtime.notify(agent, 'agent/error', { agent, turn, step, error })
      reason = { kind: 'error', error: toFailure(error) }
    }
    if (signal.aborted) reason = { kind: 'aborted', reason: signal.reason as CancelCause }
  }
  closeTurn(session, reason)
}

/** Runs one model request and its tool calls. Resolves to a `TurnEndReason` if this step ends the turn. */
async function runStep(
  runtime: Runtime,
  agent: TurnAgent,
  stepContext: StepPayload,
): Promise<TurnEndReason | undefined> {
  const { turn, step, signal } = stepContext
  const assembly = await enterStep(runtime, agent, stepContext)
  if (!assembly) return { kind: 'blocked' }

  const system = joinParts(renderParts(assembly.sections, assembly.variables))
  const { message, truncated } = await requestReply(runtime, stepContext, { system, tools: assembly.tools })
  const calls = getToolCalls(message.content)
  const concluded = await runCalls(runtime, stepContext, calls)
  agent.session.append('step/end', { turn, step })

  if (truncated) return { kind: 'max-tokens' }
  if (signal.aborted || (calls.length && !concluded)) return undefined
  if (!agent.hasSteering()) {
    await abandonOnAbort(
      signal,
      runtime.ctx.serial(createEventFilter(agent), 'agent/turn-stopping', { agent, turn, signal }),
    )
  }
  return agent.hasSteering() ? undefined : { kind: 'completed' }
}

/** Moves queued input into the history and starts the step. Resolves to `undefined` if `agent/pre-step` rejects it. */
async function enterStep(runtime: Runtime, agent: TurnAgent, stepContext: StepPayload): Promise<Assembly | undefined> {
  const { turn, step, signal } = stepContext
  const { session, inbox } = agent
  const claimed = agent.claim(step === 1)
  for (const message of claimed) runtime.notify(agent, 'agent/inbox/claimed', { agent, message, turn })
  try {
    const assembly = await runtime.systemPrompt.assemble({ agent, signal })
    const getDefaultDecision = async (): Promise<PreStepDecision> => ({ kind: 'enter', messages: claimed })
    const pendingDecision = runtime.ctx.waterfall(
      createEventFilter(agent),
      'agent/pre-step',
      { ...stepContext, messages: claimed },
      getDefaultDecision,
    )
    const decision = await abandonOnAbort(signal, pendingDecision)
    signal.throwIfAborted()
    if (decision.kind === 'enter') {
      const snapshot = createContextSnapshot(session, renderParts(assembly.contexts, assembly.variables))
      session.append('step/start', { turn, step })
      for (const message of snapshot ? [snapshot, ...decision.messages] : decision.messages) {
        session.append('user/message', message, { surfaceOp: 'append' })
      }
    }
    inbox.release({ drop: true })
    return decision.kind === 'enter' ? assembly : undefined
  } catch (error) {
    // The input was not rejected, so requeue it. Pausing prevents the failing turn from restarting in a loop.
    inbox.release({ drop: false })
    if (!signal.aborted) agent.pause()
    throw error
  }
}
