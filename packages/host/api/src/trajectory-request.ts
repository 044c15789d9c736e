import type { CallConfig, Message } from '@dsh/llm'
import { deriveEventMessage, isSurfaceEvent, Surface, type RequestHeader, type Session } from '@dsh/session'
import { CodedError } from '@dsh/util'
import { loggedSteps } from './trajectory-steps.ts'

export type RebuiltRequest = CallConfig & Omit<RequestHeader, 'config'> & { messages: Message[] }

/** Rebuilds the model request of the step at `index`. For a retried request, returns the last attempt. */
export function rebuildRequest(session: Session, index: number): RebuiltRequest {
  const step = session.fold(loggedSteps).all[index]
  const end = step?.step ? (step.requestEnd ?? (step.end === undefined ? session.seq : 0)) : 0
  const surface = new Surface()
  let header: RequestHeader | undefined
  for (let seq = 0; seq < end; seq++) {
    const event = session.eventAt(seq)!
    if (event.type === 'request/header') header = event.data.header
    else if (isSurfaceEvent(event)) surface.applyEvent(event)
  }
  if (!header) throw new CodedError('NO_REQUEST', 'The log contains no request for this step.')
  const messages = surface.nodes.flatMap((seq) => deriveEventMessage(session.eventAt(seq)!) ?? [])
  return { ...header.config, system: header.system, tools: header.tools, messages }
}
