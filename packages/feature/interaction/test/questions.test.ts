import { ask, resultsOf, startHarness } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as userQuestions from '../src/questions.ts'
import * as tool from '../src/tool-ask-user.ts'

const questions = [
  { id: 'db', question: 'Which database?', options: [{ label: 'SQLite' }, { label: 'Postgres' }] },
  { id: 'name', question: 'What name?' },
]
const createAnswerer = (answer) => async () => ({ answers: [answer] })

async function createFixture(answerer) {
  const { ctx, createAgent } = await startHarness([{ calls: [{ name: 'ask_user_question', args: { questions } }] }])
  await ctx.plugin(userQuestions)
  await ctx.plugin(tool)
  const agent = await createAgent()
  if (answerer) agent.ctx.on('question/request', answerer)
  return { ctx, agent, createAgent }
}

test('the result lists selected, typed and skipped answers', async () => {
  const { agent } = await createFixture(createAnswerer({ id: 'db', selected: ['SQLite'], custom: 'in memory' }))
  await ask(agent)
  expect(resultsOf(agent.session)).toEqual(['db: SQLite; in memory\nname: (no answer)'])
})

test("another agent's listener does not answer, and the turn continues", async () => {
  const { createAgent } = await createFixture(createAnswerer({ id: 'db', selected: [] }))
  const other = await createAgent()
  expect(await ask(other)).toEqual({ kind: 'completed' })
  expect(resultsOf(other.session)[0]).toContain('No user is available')
})

test.each([
  ['NO_ANSWERER', undefined, questions],
  ['INVALID_QUESTIONS', undefined, [questions[0], questions[0]]],
  ['INVALID_ANSWER', createAnswerer({ id: 'other', selected: [] }), questions],
  ['INVALID_ANSWER', createAnswerer({ id: 'db', selected: ['Oracle'] }), questions],
  ['INVALID_ANSWER', createAnswerer({ id: 'db', selected: ['SQLite', 'Postgres'] }), questions],
])('asking fails with %s', async (code, answerer, input) => {
  const { ctx, agent } = await createFixture(answerer)
  await expect(ctx.userQuestions.ask({ agent, questions: input })).rejects.toMatchObject({ code })
})

test('an abort rejects a pending question', async () => {
  const controller = new AbortController()
  const { ctx, agent } = await createFixture(() => new Promise(() => controller.abort()))
  const pendingResponse = ctx.userQuestions.ask({ agent, questions, signal: controller.signal })
  await expect(pendingResponse).rejects.toMatchObject({ code: 'ASK_ABORTED' })
})
