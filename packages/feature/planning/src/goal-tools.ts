import { createTextBlock } from '@dsh/llm'
import { createTool, type ToolDefinition } from '@dsh/tools'
import * as z from 'zod'
import { describeGoal } from './goal-text.ts'
import type { Goals } from './goal.ts'

/** Models report a block at the first failure, and often succeed in a later round. */
const ROUNDS_BEFORE_BLOCKING = 3

/** The model can read and end its goal. Only the user can create it, resume it or change its budget. */
export function createGoalTools(goals: Goals): ToolDefinition[] {
  const output = { schema: z.string(), render: (_: unknown, text: string) => [createTextBlock(text)] }
  return [
    createTool({
      name: 'get_goal',
      description: 'Show the goal and how much of its budget is used.',
      parameters: z.object({}),
      output,
      execute: (_, { agent }) => describeGoal(agent && goals.get(agent.session)),
      presentCall: () => ({ card: 'generic', kind: 'read', title: 'Read the goal' }),
    }),
    createTool({
      name: 'update_goal',
      aliases: { status: 'phase' },
      description: 'End the goal: complete, with the evidence, or blocked, with what only the user can give.',
      parameters: z.object({ phase: z.enum(['complete', 'blocked']), reason: z.string().trim().min(1).max(2000) }),
      output,
      execute({ phase, reason }, { agent }) {
        const goal = agent && goals.get(agent.session)
        if (!agent || goal?.phase !== 'active') throw new Error('There is no active goal.')
        // The user replaced the goal mid-turn, so `phase` refers to the previous goal.
        if (!goal.roundsStarted) throw new Error('The goal has changed. End this turn to be given the new one.')
        if (phase === 'blocked' && goal.roundsStarted < Math.min(ROUNDS_BEFORE_BLOCKING, goal.maxGoalRounds))
          throw new Error(`A goal can be blocked from round ${ROUNDS_BEFORE_BLOCKING}. Look for another safe way.`)
        goals.stop(agent, phase, reason)
        return `The goal is ${phase}. Tell the user where things stand.`
      },
      presentCall: ({ phase, reason }) => ({ card: 'generic', title: `Mark the goal ${phase}: ${reason}` }),
    }),
  ]
}
