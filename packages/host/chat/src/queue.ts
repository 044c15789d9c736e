import type { Agent, Inbox } from '@dsh/agent'
import { createUserMessage, createTextBlock, type Message } from '@dsh/llm'
import { assertWorkspaceExists } from '@dsh/session-persistence'
import { CodedError } from '@dsh/util'
import type { QueuedMessage } from './items.ts'
import { toUserBody } from './present.ts'
import { assertMessageLength } from './prompt.ts'

const isFromUser = ({ source }: Message): boolean => source.kind === 'user'

/** The user's messages that the model has not received, in delivery order. */
export function listQueuedMessages({ nextStep, nextTurn }: Pick<Inbox, 'nextStep' | 'nextTurn'>): QueuedMessage[] {
  const describeMessages = (messages: readonly Message[], mode: QueuedMessage['mode']): QueuedMessage[] =>
    messages.filter(isFromUser).map((message) => ({ id: message.id, text: toUserBody(message).text, mode }))
  return [...describeMessages(nextStep, 'steer'), ...describeMessages(nextTurn, 'queue')]
}

/** The user's view of an agent's inbox. */
export class MessageQueue {
  constructor(private readonly agent: Agent) {}

  list(): QueuedMessage[] {
    return listQueuedMessages(this.agent.inbox)
  }

  /** Replaces a message's text and keeps its attachments. A blank `text` removes the message. */
  edit(messageId: string, text = ''): void {
    const { inbox } = this.agent
    const message = this.messages.find(({ id }) => id === messageId)
    if (!message) throw new CodedError('NOT_QUEUED', `Message ${messageId} is no longer queued.`)
    if (!text.trim()) return void inbox.remove(messageId)
    assertMessageLength(text.length)
    const attachments = message.content.slice(toUserBody(message).text ? 1 : 0)
    inbox.replace(messageId, { ...message, content: [createTextBlock(text), ...attachments] })
  }

  /** Removes the messages that have no attachments, and returns their texts for editing. */
  takeTexts(): string[] {
    const messages = this.messages.filter((message) => isFromUser(message) && message.content.length === 1)
    for (const { id } of messages) this.agent.inbox.remove(id)
    return messages.map((message) => toUserBody(message).text)
  }

  /** Starts a turn after an error or a cancellation: with the first queued message, or else with a request to continue. */
  resume(): void {
    const { agent } = this
    if (agent.status === 'running') return
    assertWorkspaceExists(agent.session.header)
    const steering = agent.inbox.nextStep.find(isFromUser)
    if (steering) return agent.steer(steering)
    const source = { kind: 'plugin', plugin: 'api' } as const
    agent.followup(agent.inbox.nextTurn[0] ?? createUserMessage({ content: [createTextBlock('Go on.')], source }))
  }

  private get messages(): Message[] {
    const { nextStep, nextTurn } = this.agent.inbox
    return [...nextStep, ...nextTurn]
  }
}
