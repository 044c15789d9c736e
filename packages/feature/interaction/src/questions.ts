import { createEventFilter } from '@dsh/boot'
import { ABORTED, CodedError, runUntilAborted } from '@dsh/util'
import type { Context } from 'cordis'
import type { Answer, Question } from './index.ts'

export const name = 'user-questions'

/** Dispatches questions to the `question/request` listeners. */
export function apply(ctx: Context): void {
  ctx.provide('userQuestions', {
    async ask(request) {
      const { agent, questions, signal } = request
      if (!questions.length || new Set(questions.map(({ id }) => id)).size < questions.length) {
        throw new CodedError('INVALID_QUESTIONS', '"questions" must be non-empty, and each id must be unique.')
      }
      const response = await runUntilAborted(signal, () =>
        ctx.waterfall(createEventFilter(agent), 'question/request', request, throwNoAnswerer),
      )
      if (response === ABORTED)
        throw new CodedError('ASK_ABORTED', 'The question was cancelled before it was answered.')
      for (const answer of response.answers) validateAnswer(answer, questions)
      return response
    },
  })
}

async function throwNoAnswerer(): Promise<never> {
  throw new CodedError('NO_ANSWERER', 'No user is available. Choose the most reasonable interpretation, and state it.')
}

function validateAnswer({ id, selected }: Answer, questions: Question[]): void {
  const createAnswerError = (reason: string): Error =>
    new CodedError('INVALID_ANSWER', `The answer to "${id}" ${reason}.`)
  const question = questions.find((candidate) => candidate.id === id)
  if (!question) throw createAnswerError('matches no question')
  if (selected.length > 1 && !question.multiSelect)
    throw createAnswerError('selects several options but multiSelect is not set')
  const unknownLabel = selected.find((selectedLabel) => !question.options?.some(({ label }) => label === selectedLabel))
  if (unknownLabel !== undefined) throw createAnswerError(`selects "${unknownLabel}", which was not offered`)
}
