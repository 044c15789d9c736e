import { randomUUID } from 'node:crypto'
import type * as acp from '@agentclientprotocol/sdk'
import { formatReason, truncateForDisplay, type ApprovalPrompt } from '@dsh/chat'
import type { ApprovalAnswer, ApprovalOutcome } from '@dsh/tools'
import { escapeBidiControls } from '@dsh/util'
import type { ToolCallTracker } from './calls.ts'
import type { Channel } from './channel.ts'
import { createCodeContent } from './content.ts'

const OPTIONS: (acp.PermissionOption & { optionId: ApprovalOutcome | 'allowed-always' })[] = [
  { optionId: 'allowed-once', name: 'Allow once', kind: 'allow_once' },
  { optionId: 'allowed-session', name: 'Allow for this session', kind: 'allow_always' },
  { optionId: 'allowed-always', name: 'Always allow in this project', kind: 'allow_always' },
  { optionId: 'rejected', name: 'Reject', kind: 'reject_once' },
]

/** Any response other than an offered allow option denies the call. */
export async function requestApproval(
  channel: Channel,
  calls: ToolCallTracker | undefined,
  request: ApprovalPrompt,
): Promise<ApprovalAnswer> {
  const { agent, toolName, callId = '', offerSession, rules = [], ruleError, signal } = request
  const grantText = rules.length ? `"This session" and "always" allow: ${rules.join(', ')}` : ''
  const reason = [formatReason(request), grantText, ruleError].filter(Boolean).join('\n')
  const title = escapeBidiControls(agent.id === channel.sessionId ? toolName : `Subagent: ${toolName}`)
  const call = calls?.get(callId)
  const card = call?.content ?? []
  const toolCall: acp.ToolCallUpdate = {
    ...(call ?? { toolCallId: randomUUID(), title }),
    status: 'pending',
    content: [...(reason ? [createCodeContent(reason)] : []), ...card, ...formatArguments(call)],
  }
  const options = OPTIONS.filter(({ optionId }) =>
    optionId === 'allowed-always' ? rules.length : offerSession || optionId !== 'allowed-session',
  )
  const selectedIndex = await requestSelection(channel, toolCall, options, signal)
  const outcome = selectedIndex === undefined ? 'cancelled' : (options[selectedIndex]?.optionId ?? 'rejected')
  const isAllowed = outcome.startsWith('allowed')
  if (!call) completeRequestCall(channel, toolCall, isAllowed)
  else if (isAllowed) calls?.update(callId, { status: 'in_progress', content: card })
  return outcome === 'allowed-always' ? { alwaysAllow: rules } : outcome
}

/** A title may omit details such as a command's working directory, and editors need not display `rawInput`. */
function formatArguments(call: acp.ToolCall | undefined): acp.ToolCallContent[] {
  const json = JSON.stringify(call?.rawInput, undefined, 2)
  const isCompleteInCard = call?.content?.some(({ type }) => type === 'diff') && truncateForDisplay(json) === json
  return json && !isCompleteInCard ? [createCodeContent(json, 'json')] : []
}

/** Returns the index of the selected option, -1 for an unknown option, or `undefined` if cancelled. */
export async function requestSelection(
  channel: Channel,
  toolCall: acp.ToolCallUpdate,
  options: acp.PermissionOption[],
  signal: AbortSignal | undefined,
): Promise<number | undefined> {
  const { sessionId } = channel
  const { outcome } = await channel.request('session/request_permission', { sessionId, toolCall, options }, signal)
  if (outcome.outcome === 'cancelled') return undefined
  return options.findIndex(({ optionId }) => optionId === outcome.optionId)
}

/** Completes a tool call that was created only to carry a permission request. */
export function completeRequestCall(channel: Channel, { toolCallId }: acp.ToolCallUpdate, isAnswered: boolean): void {
  channel.send({ sessionUpdate: 'tool_call_update', toolCallId, status: isAnswered ? 'completed' : 'failed' })
}
