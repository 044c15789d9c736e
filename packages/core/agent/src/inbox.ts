import type { Message } from '@dsh/llm'
import { isMessage, type Fold, type Session } from '@dsh/session'
import { freezeJson } from '@dsh/util'

export type InboxTarget = 'next-turn' | 'next-step'

declare module '@dsh/session' {
  interface SessionEventMap {
    'inbox/inserted': { target: InboxTarget; index: number; message: Message }
    'inbox/removed': { id: string }
  }
}

type Queues = Record<InboxTarget, readonly Message[]>

const queues: Fold<Queues> = {
  init: () => ({ 'next-turn': [], 'next-step': [] }),
  apply(state, event) {
    switch (event.type) {
      case 'inbox/inserted': {
        const { target, index, message } = event.data
        return { ...state, [target]: state[target].toSpliced(index, 0, message) }
      }
      // `user/message` also dequeues, so the move is atomic: a crash can neither duplicate nor lose a message.
      case 'user/message':
      case 'inbox/removed': {
        const removeMessage = (queue: readonly Message[]): Message[] => queue.filter(({ id }) => id !== event.data.id)
        return { 'next-turn': removeMessage(state['next-turn']), 'next-step': removeMessage(state['next-step']) }
      }
      default:
        return state
    }
  },
}

/** Input not yet sent to the model. It is derived from the session log, so it persists across restarts. */
export class Inbox {
  private readonly session: Session
  /** Input claimed by a step. It stays in the logged queue until it enters the history, but is not listed. */
  private claimed: readonly Message[] = []
  private readonly onChange: (change: 'inserted' | 'discarded', message: Message) => void

  constructor(session: Session, onChange: Inbox['onChange']) {
    this.session = session
    this.onChange = onChange
  }

  get nextTurn(): readonly Message[] {
    return this.getQueue('next-turn')
  }

  get nextStep(): readonly Message[] {
    return this.getQueue('next-step')
  }

  get hasPending(): boolean {
    return this.nextTurn.length + this.nextStep.length > 0
  }

  append(target: InboxTarget, message: Message): void {
    this.insert(target, this.getQueue(target).length, message)
  }

  prepend(target: InboxTarget, message: Message): void {
    this.insert(target, 0, message)
  }

  /** Replaces the queued message `id` with `message`. Returns false if `id` is not queued. */
  replace(id: string, message: Message): boolean {
    const location = this.find(id)
    if (!location) return false
    const replacement = checkInput(message)
    this.remove(id)
    this.insert(location.target, location.index, replacement)
    return true
  }

  /** Returns false if the message is no longer queued. */
  remove(id: string): boolean {
    const location = this.find(id)
    if (!location) return false
    this.session.append('inbox/removed', { id })
    this.onChange('discarded', location.message)
    return true
  }

  has(id: string): boolean {
    return this.find(id) !== undefined
  }

  clear(): void {
    for (const { id } of [...this.nextStep, ...this.nextTurn]) this.remove(id)
  }

  /** For drivers: claims all `next-step` messages and, if `startsTurn`, the first `next-turn` message. */
  claim(startsTurn: boolean): Message[] {
    this.claimed = [...this.nextStep, ...this.nextTurn.slice(0, startsTurn ? 1 : 0)]
    return [...this.claimed]
  }

  /** For drivers: requeues claimed messages that have not entered the history, or discards them if `drop` is set. */
  release({ drop }: { drop: boolean }): void {
    const { claimed } = this
    this.claimed = []
    if (drop) for (const { id } of claimed) this.remove(id)
  }

  private getQueue(target: InboxTarget): readonly Message[] {
    return this.session.fold(queues)[target].filter((message) => !this.claimed.includes(message))
  }

  private insert(target: InboxTarget, index: number, input: Message): void {
    const message = checkInput(input)
    if (this.has(message.id)) throw new Error(`Message ${message.id} is already queued.`)
    const claimedCount = this.session.fold(queues)[target].length - this.getQueue(target).length
    this.session.append('inbox/inserted', { target, index: claimedCount + index, message })
    this.onChange('inserted', message)
  }

  private find(id: string): { target: InboxTarget; index: number; message: Message } | undefined {
    for (const target of ['next-step', 'next-turn'] as const) {
      const index = this.getQueue(target).findIndex((message) => message.id === id)
      if (index >= 0) return { target, index, message: this.getQueue(target)[index]! }
    }
    return undefined
  }
}

export function checkInput(message: Message): Message {
  if (isMessage(message) && message.role === 'user') return freezeJson(message)
  throw new TypeError('Input for an agent must be a user message. Create one with createUserMessage.')
}
