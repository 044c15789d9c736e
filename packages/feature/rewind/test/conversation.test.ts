import Commands from '@dsh/interaction/commands'
import { getText } from '@dsh/llm'
import { createForkOptions } from '@dsh/session'
import { ask, waitUntil } from '@dsh/testkit'
import { expect, test, vi } from 'vitest'
import * as command from '../src/command.ts'
import { createShellCall, createFixture } from './fixture.ts'

const getLastRequestText = (model) =>
  model.requests
    .at(-1)
    .messages.map(({ content }) => getText(content))
    .join('|')

async function runThreeTurns() {
  const fixture = await createFixture({ a: '0' })
  for (const text of '123') await fixture.runTurn(createShellCall(`echo -n ${text} > a`))
  return fixture
}

test('the conversation continues in a fork, which can be rewound further and undone', async () => {
  const { ctx, id, agent, model, readFile } = await runThreeTurns()
  const { events } = agent.session
  const { sessionId, point } = await ctx.rewind.apply(id, 3)
  expect([point!.text, readFile('a')]).toEqual(['Message 3', '2'])
  expect(agent.session.events.slice(0, events.length)).toEqual(events)

  await ask((await ctx.agents.resume({ resumeSessionId: sessionId })).agent, 'Instead')
  expect(getLastRequestText(model)).toMatch(/Message 2.*Instead$/)
  expect(getLastRequestText(model)).not.toMatch(/Message 3|rewound/)

  const further = await ctx.rewind.apply(sessionId, 1)
  expect([await ctx.rewind.points(further.sessionId), readFile('a')]).toEqual([[], '0'])
  expect(await ctx.rewind.undo(further.sessionId)).toMatchObject({ sessionId })
  expect(await ctx.rewind.undo(sessionId)).toMatchObject({ sessionId: id })
  expect(readFile('a')).toBe('3')
  expect(await ctx.rewind.previewUndo(id)).toBeUndefined()
})

test('a rewound session keeps its name, and links to the earlier branch until the undo', async () => {
  const { ctx, id, agent } = await runThreeTurns()
  agent.session.append('session/title', { title: 'Renamed', source: 'user' })
  const { sessionId } = await ctx.rewind.apply(id, 2)
  const { events } = await ctx.sessionPersistence.inspect(sessionId)
  expect(events.at(-1)).toMatchObject({ type: 'session/title', data: { title: 'Renamed' } })
  expect(await ctx.rewind.branches(sessionId)).toEqual([{ sessionId: id, text: 'Message 3' }])
  expect([await ctx.rewind.isRewound(sessionId), await ctx.rewind.isRewound(id)]).toEqual([true, false])
  await ctx.rewind.undo(sessionId)
  expect(await ctx.rewind.branches(id)).toEqual([{ sessionId, text: 'Message 1' }])
})

test('the scopes "files" and "conversation" each leave the other unchanged', async () => {
  const { ctx, id, runTurn, model, readFile } = await runThreeTurns()
  const { sessionId } = await ctx.rewind.apply(id, 2, { scope: 'conversation' })
  expect(readFile('a')).toBe('3')
  expect(await ctx.rewind.preview(sessionId, 1)).toMatchObject({ files: [{ path: 'a' }], kept: [] })

  expect(await ctx.rewind.apply(id, 2, { scope: 'files' })).toMatchObject({ sessionId: id })
  await runTurn()
  expect(getLastRequestText(model)).toMatch(/Message 3.*rewound to before turn 2.*"a"/s)
})

test('any fork inherits the snapshots', async () => {
  const { ctx, agent, createSession } = await runThreeTurns()
  const fork = await createSession(createForkOptions(agent.session.header, agent.session.events, 3))
  await waitUntil(async () => expect((await ctx.rewind.preview(fork.id, 2)).files).toHaveLength(1))
})

test('a running session and an unknown turn are rejected', async () => {
  const { ctx, id, runTurn } = await createFixture()
  const errorCodes: unknown[] = []
  await runTurn(() => ctx.rewind.apply(id, 1).catch(({ code }) => errorCodes.push(code)))
  await ctx.rewind.apply(id, 2).catch(({ code }) => errorCodes.push(code))
  expect(errorCodes).toEqual(['SESSION_BUSY', 'NO_SUCH_TURN'])
})

test('/rewind lists, previews, applies and undoes', async () => {
  const { ctx, agent, readFile, runShell } = await runThreeTurns()
  await ctx.plugin(Commands)
  await ctx.plugin(command)
  await waitUntil(() => expect(ctx.commands.list()).toHaveLength(1))
  const sendCommand = async (line) => (await ctx.commands.execute(agent, line))!.text
  const onApplied = vi.fn()
  ctx.on('rewind/applied', onApplied)

  expect(await sendCommand('/rewind')).toContain('2. Message 2')
  expect(await sendCommand('/rewind 2 everything')).toContain('Usage')
  runShell('echo -n mine > a')
  expect(await sendCommand('/rewind 2')).toMatch(/a: changed by hand.*\/rewind 2 overwrite yes/s)
  expect(await sendCommand('/rewind 2 files overwrite yes')).toMatch(/revert +a/)
  expect(readFile('a')).toBe('1')
  await sendCommand('/rewind undo yes')
  expect(readFile('a')).toBe('mine')
  expect(onApplied).toHaveBeenCalledTimes(2)
})
