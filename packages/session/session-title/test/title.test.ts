import SessionProjections from '@dsh/session-projection'
import { ask, eventsOf, startHarness, waitUntil } from '@dsh/testkit'
import { expect, test } from 'vitest'
import SessionTitle from '../src/index.ts'
import * as modelTitle from '../src/model.ts'

async function startTitleService(createReply) {
  const { ctx, model, createAgent } = await startHarness(({ purpose }) => (purpose ? createReply() : undefined))
  for (const plugin of [SessionProjections, SessionTitle, ...(createReply ? [modelTitle] : [])])
    await ctx.plugin(plugin)
  const agent = await createAgent()
  return { ctx, model, agent, getTitle: () => ctx.sessionTitle.get(agent.session) }
}
const usage = { inputTokens: 1, outputTokens: 1 }

test.each([
  ['\n Fix the\nlogin\x1b test\n\n<stdin>…', 'Fix the login test'],
  ['😀'.repeat(100), `${'😀'.repeat(39)}…`],
])('the first prompt sets the title without a model request (%#)', async (prompt, text) => {
  const { agent, model, getTitle } = await startTitleService()
  await ask(agent, prompt)
  await ask(agent, 'Another thing')
  expect([getTitle(), model.requests.length]).toEqual([{ title: text, source: 'prompt' }, 2])
})

test('the session model generates a title once', async () => {
  const { agent, model, getTitle } = await startTitleService(() => ({
    text: '**"Login test fix."**\nHope that helps!',
    usage,
  }))
  await ask(agent)
  await ask(agent)
  expect(getTitle()).toEqual({ title: 'Login test fix', source: 'model' })
  expect(model.requests.filter(({ purpose }) => purpose)).toMatchObject([{ provider: 'scripted' }])
  expect(eventsOf(agent.session, 'usage/spent')).toEqual([{ purpose: 'session-title', usage }])
})

test('a late, failed or empty title does not replace the current title', async () => {
  const late = await startTitleService(async () => {
    await Promise.resolve()
    late.ctx.sessionTitle.rename(late.agent.session, 'Mine')
    return { text: 'Late', usage }
  })
  const failing = await startTitleService(() => ({ text: 'Half', usage, error: { code: 'SERVER', message: '' } }))
  for (const { agent } of [late, failing]) {
    await ask(agent, 'Prompt')
    await waitUntil(() => eventsOf(agent.session, 'usage/spent').length > 0)
  }
  expect([late.getTitle().title, failing.getTitle().title]).toEqual(['Mine', 'Prompt'])
  expect(() => late.ctx.sessionTitle.rename(late.agent.session, ' ')).toThrow('empty')
})
