import { startHarness, createTempDirectory } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { SessionController } from '../src/controller.ts'

async function openSession() {
  const { ctx } = await startHarness([{ text: 'answer' }])
  ctx.provide('launch', { cwd: createTempDirectory() })
  const controller = new SessionController(ctx)
  return { ctx, controller, chat: await controller.open() }
}

test('load does not return a session that is closing', async () => {
  const { controller, chat } = await openSession()
  const closed = controller.close(chat.id)
  // It tries to resume the session instead, and this context has no persistence.
  await expect(controller.load(chat.id)).rejects.toMatchObject({ code: 'ROW_OFF' })
  await closed
})

test('a session is busy before its prompt is queued', async () => {
  const { chat } = await openSession()
  const queued = chat.prompt({ text: 'task' })
  expect(chat.isBusy).toBe(true)
  await queued
})

test('a prompt to a closed session is rejected', async () => {
  const { controller, chat } = await openSession()
  await controller.close(chat.id)
  await expect(chat.prompt({ text: 'task' })).rejects.toMatchObject({ code: 'SESSION_CLOSED' })
})

test('close leaves an agent that a plugin started active', async () => {
  const { ctx, controller } = await openSession()
  const { agent } = await ctx.agents.create({})
  await controller.load(agent.id)
  await controller.close(agent.id)
  expect(ctx.agents.get(agent.id)).toBe(agent)
})
