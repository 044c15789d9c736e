import { createUserMessage, createTextBlock, type Message } from '@dsh/llm'
import type { Goal } from './views.ts'

const ROUND_INSTRUCTION =
  'Work towards it. Once you have checked that all of it is met, call update_goal; until then, each turn is followed at once by another, so do any waiting within the turn.'

/** The message that starts the next round. It repeats the objective, which compaction may have summarised. */
export function createRoundMessage({ objective, roundsStarted, maxGoalRounds }: Goal): Message {
  const summary = `Goal: round ${roundsStarted + 1} of ${maxGoalRounds}`
  return createUserMessage({
    content: [createTextBlock(`${summary}\n<goal>\n${objective}\n</goal>\n${ROUND_INSTRUCTION}`)],
    source: { kind: 'plugin', plugin: 'goal', form: 'notice', summary },
  })
}

export function describeGoal(goal: Goal | undefined): string {
  if (!goal) return 'There is no goal.'
  const usage = [
    `${goal.roundsStarted} of ${goal.maxGoalRounds} rounds`,
    `${goal.tokens} of ${goal.maxTokens} tokens`,
    ...(goal.maxCostUsd ? [`$${goal.costUsd?.toFixed(2) ?? '?'} of $${goal.maxCostUsd}`] : []),
  ]
  return `Goal (${goal.phase}${goal.reason ? `: ${goal.reason}` : ''}): ${goal.objective}\nUsed: ${usage.join(', ')}.`
}
