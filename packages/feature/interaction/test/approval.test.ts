import { eventsOf, startHarness } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as approval from '../src/approval.ts'

async function createFixture(listener, config) {
  const { ctx, createAgent } = await startHarness()
  await ctx.plugin(approval, config)
  if (listener) ctx.on('approval/request', listener)
  const agent = await createAgent()
  return {
    agent,
    requestApproval: (overrides) => ctx.approval.request({ agent, toolName: 'bash', reason: 'why', ...overrides }),
  }
}

test.each([
  ['no listener', undefined, {}, 'unavailable'],
  ['an approval', async () => 'allowed-once', {}, 'allowed-once'],
  ['a session approval that was offered', async () => 'allowed-session', { offerSession: true }, 'allowed-session'],
  ['a session approval that was not offered', async () => 'allowed-session', {}, 'allowed-once'],
  ['an invalid outcome', async () => true, {}, 'unavailable'],
  ['a listener that throws', () => Promise.reject(new Error('broken')), {}, 'unavailable'],
])('a request answered by %s is logged with its outcome', async (_, listener, overrides, outcome) => {
  const { agent, requestApproval } = await createFixture(listener)
  expect(await requestApproval(overrides)).toBe(outcome)
  const [requestEvent] = eventsOf(agent.session, 'approval/asked')
  expect(requestEvent).toMatchObject({ toolName: 'bash', reason: 'why' })
  expect(eventsOf(agent.session, 'approval/decided')).toEqual([{ id: requestEvent.id, outcome }])
})

test('the policy "never" rejects without prompting', async () => {
  const { requestApproval } = await createFixture(async () => 'allowed-once', { policy: 'never' })
  expect(await requestApproval()).toBe('rejected')
})

test('an abort cancels a pending request', async () => {
  const controller = new AbortController()
  const { requestApproval } = await createFixture(() => new Promise(() => controller.abort()))
  expect(await requestApproval({ signal: controller.signal })).toBe('cancelled')
})
