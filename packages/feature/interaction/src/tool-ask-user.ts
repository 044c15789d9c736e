import { createTextBlock } from '@dsh/llm'
import { createTool } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { Answer } from './index.ts'

export const name = 'tool-ask-user'
export const inject = ['tools', 'userQuestions']

const Question = z.object({
  id: z.string().min(1),
  question: z.string().min(1),
  header: z.string().optional(),
  options: z.array(z.object({ label: z.string().min(1), description: z.string().optional() })).optional(),
  multiSelect: z.boolean().optional(),
})

export function apply(ctx: Context): void {
  ctx.tools.register(
    createTool({
      name: 'ask_user_question',
      description: 'Ask the user about a choice that only they can make, and wait. They can always type an answer.',
      parameters: z.object({ questions: z.array(Question).min(1).max(10) }),
      output: {
        schema: z.object({
          answers: z.array(z.object({ id: z.string(), selected: z.array(z.string()), custom: z.string().optional() })),
        }),
        render: ({ questions }, { answers }) => [
          createTextBlock(questions.map(({ id }) => formatAnswer(id, answers)).join('\n')),
        ],
      },
      execute({ questions }, { agent, signal }) {
        if (!agent) throw new Error('Only an agent can ask the user.')
        return ctx.userQuestions.ask({ agent, questions, signal })
      },
      presentCall: ({ questions }) => ({ card: 'generic', title: questions.map(({ question }) => question).join(' ') }),
    }),
  )
}

function formatAnswer(id: string, answers: Answer[]): string {
  const { selected = [], custom } = answers.find((answer) => answer.id === id) ?? {}
  return `${id}: ${[...selected, custom].filter(Boolean).join('; ') || '(no answer)'}`
}
