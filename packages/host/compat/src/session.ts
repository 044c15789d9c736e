import { isSurfaceEvent, type SessionEvent, Surface } from '@dsh/session'

export * from '@dsh/session'
export { brandId as SessionId } from './brand.ts'

/** Bundles add their event types to this set. dsh does not read it: a log preserves and skips unknown types. */
export const KNOWN_SESSION_EVENT_TYPES: Set<string> = new Set([
  'turn/start',
  'turn/end',
  'step/start',
  'step/end',
  'user/message',
  'assistant/chunk',
  'assistant/message',
  'tool/call',
  'tool/result',
  'request/header',
  'request/context',
  'llm/retry',
  'command/run',
  'command/done',
  'session/title',
  'todo/write',
  'plan/mode',
])

interface Replacement {
  seq: number
  start: number
  end: number
  shadowedSeqs: number[]
}

/** Returns the seqs in the model's history after `events`, and the replacements that were applied. */
export function foldSurface(events: readonly SessionEvent[]): { nodes: number[]; replacements: Replacement[] } {
  const surface = new Surface()
  const { nodes } = surface
  const replacements: Replacement[] = []
  for (const event of events.filter(isSurfaceEvent)) {
    const { seq, surfaceOp } = event
    if (typeof surfaceOp === 'object') {
      const { start, end } = surfaceOp
      replacements.push({ seq, start, end, shadowedSeqs: nodes.slice(nodes.indexOf(start), nodes.indexOf(end) + 1) })
    }
    if (!surface.applyEvent(event))
      throw new TypeError(`The event at seq ${seq} cannot be inserted into the model's history.`)
  }
  return { nodes, replacements }
}
