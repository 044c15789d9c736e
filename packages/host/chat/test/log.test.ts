import { ask, startHarness } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { getApprovalArguments } from '../src/log.ts'

test('an approval shows the normalised arguments', async () => {
  const { ctx, createAgent } = await startHarness([{ calls: [{ name: 'run', args: { cmd: 'ls' } }] }])
  ctx.tools.register({
    name: 'run',
    description: 'Run',
    parameters: { type: 'object', properties: { command: { type: 'string' } } },
    aliases: { cmd: 'command' },
    output: { schema: { type: 'null' }, render: () => [] },
    execute: () => null,
  })
  const agent = await createAgent()
  await ask(agent)
  expect(getApprovalArguments(ctx, { agent, toolName: 'run', callId: 'call_0_0' })).toBe('{"command":"ls"}')
})
