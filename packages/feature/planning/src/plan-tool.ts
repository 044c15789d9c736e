import type { Answer, Question, QuestionRequest } from '@dsh/interaction'
import { createTextBlock } from '@dsh/llm'
import { createTool, type ToolDefinition } from '@dsh/tools'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { planState, type PlanMode } from './plan.ts'

const APPROVE = 'Approve'

const QUESTION: Question = {
  id: 'plan',
  header: 'Plan',
  question: 'Carry out this plan?',
  options: [
    { label: APPROVE, description: 'Leave plan mode and start, with the permissions that this session had' },
    { label: 'Keep planning', description: 'Stay read-only. Or type what should change.' },
  ],
}

/** Asks the user to approve the plan. Only the `APPROVE` option ends plan mode. */
export function createPlanTool(ctx: Context, planMode: PlanMode): ToolDefinition {
  return createTool({
    name: 'exit_plan_mode',
    description: 'In plan mode, ask the user to approve your plan. Give all of it, in Markdown.',
    parameters: z.object({ plan: z.string().trim().min(1).max(100_000) }),
    output: { schema: z.string(), render: (_, text) => [createTextBlock(text)] },
    async execute({ plan }, exec) {
      const { agent, signal } = exec
      if (!agent || !planMode.isActive(agent.session)) throw new Error('Plan mode is off, so just do the work.')
      if (!agent.session.fold(planState)) throw new Error('Report your plan as your answer instead.')
      agent.session.append('plan/proposal', { plan })
      const answer = await askUser(ctx, { agent, signal, questions: [QUESTION] })
      const feedback = answer?.custom ? ` They say: ${answer.custom}` : ''
      if (answer?.selected.includes(APPROVE)) {
        planMode.set(agent, false)
        return `The user approved the plan, and plan mode is off. Carry it out.${feedback}`
      }
      if (feedback) return `The user has not approved the plan.${feedback}`
      exec.concludeTurn()
      return 'The plan is not approved yet. Wait for the user.'
    },
    presentCall: ({ plan }) => ({ card: 'generic', title: 'Propose a plan', content: [createTextBlock(plan)] }),
  })
}

/** Resolves to undefined if no user is available. */
async function askUser(ctx: Context, request: QuestionRequest): Promise<Answer | undefined> {
  try {
    return (await ctx.get('userQuestions')?.ask(request))?.answers[0]
  } catch (error) {
    if (error instanceof CodedError && error.code === 'NO_ANSWERER') return undefined
    throw error
  }
}
