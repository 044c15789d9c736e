import { ask, resultsOf } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { createRawTool, startHost } from './host.ts'

test.each([
  ['ask', 'allowed-once', 'allowed-once'],
  ['ask', undefined, 'unavailable'],
  ['never', 'allowed-once', 'rejected'],
])('under the policy %s, the answer %s results in %s', async (policy, answer, outcome) => {
  const patch = `- { id: approval, config: { policy: ${policy} } }`
  const { mountPlugin, createAgent } = await startHost({ script: [{ calls: [{ name: 'risky' }] }], patch })
  await mountPlugin(['tools', 'approval'], (ctx) => {
    const execute = (_args, { agent, callId, signal }) =>
      ctx.approval.request({ agent, toolName: 'risky', callId, signal })
    ctx.tools.register(createRawTool('risky', { execute }))
    ctx.on('approval/request', ({ toolName }, next) => (toolName === 'risky' && answer) || next())
  })
  const agent = await createAgent()
  await ask(agent)
  expect(resultsOf(agent.session)).toEqual([outcome])
})
