import type { Agent } from '@dsh/agent'
import type {} from '@dsh/interaction'
import { createUserMessage, createTextBlock } from '@dsh/llm'
import type { Context } from 'cordis'
import { describeGoal } from './goal-text.ts'
import type { Goals } from './goal.ts'
import type { PlanMode } from './plan.ts'
import type { GoalBudget } from './views.ts'

export const name = 'command-planning'

const BUDGET_KEYS = new Map<string, keyof GoalBudget>([
  ['rounds', 'maxGoalRounds'],
  ['tokens', 'maxTokens'],
  ['cost', 'maxCostUsd'],
])
/** Likely mistyped subcommands. Parsed as an objective, one would replace the goal and start the agent on it. */
const MISTYPED_SUBCOMMAND =
  /^(stop|off|on|cancel|end|done|delete|remove|reset|start|continue|status|show|list|help|\?)$/i
const OPTION = /^--([^\s=]*)[\s=]*\$?(\S*)\s*/

/** Each command is registered only while its service exists. */
export function apply(ctx: Context): void {
  ctx.inject(['commands', 'planMode'], ({ commands, planMode }) => {
    commands.register({
      name: 'plan',
      description: 'Stay read-only until you approve a plan',
      input: { hint: '[task] | off' },
      handler: ({ agent, rawInput }) => ({ kind: 'success', text: runPlanCommand(planMode, agent, rawInput.trim()) }),
    })
  })
  ctx.inject(['commands', 'goals'], ({ commands, goals }) => {
    commands.register({
      name: 'goal',
      description: 'Keep working, turn after turn, until an objective is met',
      input: { hint: '[--rounds n] [--tokens n] [--cost dollars] objective | pause | resume | clear' },
      handler: ({ agent, rawInput }) => ({ kind: 'success', text: runGoalCommand(goals, agent, rawInput.trim()) }),
    })
  })
}

function runPlanCommand(planMode: PlanMode, agent: Agent, input: string): string {
  const subcommand = input.toLowerCase()
  planMode.set(agent, subcommand !== 'off')
  if (subcommand === 'off') return 'Plan mode is off.'
  if (subcommand && subcommand !== 'on')
    agent.followup(createUserMessage({ content: [createTextBlock(input)], source: { kind: 'user' } }))
  return 'Plan mode is on: nothing is changed until you approve a plan.'
}

function runGoalCommand(goals: Goals, agent: Agent, input: string): string {
  if (!input) return describeGoal(goals.get(agent.session))
  // Otherwise `resume --rounds 5` would replace the goal with one of that name.
  const { text, budget } = parseBudgetOptions(input.replace(/^(resume)\s+(--.*)$/is, '$2 $1'))
  switch (text.toLowerCase()) {
    case 'pause':
      goals.stop(agent, 'paused')
      return 'The goal is paused: no further round starts.'
    case 'resume':
      goals.resume(agent, budget)
      return 'The goal is resumed.'
    case 'clear':
      goals.clear(agent)
      return 'The goal is cleared.'
    default:
      if (MISTYPED_SUBCOMMAND.test(text))
        throw new Error(`/goal has no "${text}". It takes pause, resume, clear or an objective.`)
      goals.create(agent, text, budget)
      return 'The goal is set.'
  }
}

/** Parses leading options only, since an objective may quote a command line. */
function parseBudgetOptions(input: string): { text: string; budget: Partial<GoalBudget> } {
  const budget: Partial<GoalBudget> = {}
  let text = input
  for (let match; (match = OPTION.exec(text)); text = text.slice(match[0].length)) {
    const [, option = '', value = ''] = match
    const key = BUDGET_KEYS.get(option)
    if (!key) throw new Error(`/goal has no option --${option}. It takes --rounds, --tokens and --cost.`)
    if (!/^\d*\.?\d+$/.test(value)) throw new Error(`--${option} needs a number, not "${value}".`)
    budget[key] = Number(value)
  }
  return { text, budget }
}
