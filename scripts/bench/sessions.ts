import { randomUUID } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Context } from 'cordis'
import { LlmAdapter, type Chunk } from '../../packages/llm/llm/src/index.ts'
import { getLogPath } from '../../packages/session/session-persistence/src/layout.ts'
import type {} from '../../packages/session/session-query/src/index.ts'
import { DSH, execFileAsync } from './agent.ts'
import { sampleMedian, reportResult, createTempDirectory, startBase, measureDuration } from './measure.ts'

const WORDS =
  'the fix test error parse request cache login page database index render token value export 登录 页面 错误 修复 缓存'.split(
    ' ',
  )
let seed = 1
const getRandomInt = (upperBound: number): number => (seed = (seed * 48_271) % 2_147_483_647) % upperBound
const generateText = (length: number): string =>
  Array.from({ length }, () =>
    getRandomInt(4) ? WORDS[getRandomInt(WORDS.length)] : `name${getRandomInt(50_000)}Value`,
  ).join(' ')
const createMessage = (role: string, content: object[], source: object): object => ({
  id: randomUUID(),
  role,
  content,
  source,
})

/** Writes a session log. Each turn has 20 events: a prompt, a streamed reply with a tool call, and its result. */
export function writeSession(home: string, cwd: string, turns: number): string {
  const header = { version: 1, id: randomUUID(), createdAt: Date.now(), cwd }
  const lines = [JSON.stringify(header)]
  const appendEvent = (type: string, data: object, surfaceOp?: string): number =>
    lines.push(JSON.stringify({ type, seq: lines.length - 1, time: Date.now(), data, surfaceOp }))
  for (let turn = 1; turn <= turns; turn++) {
    const stepContext = { turn, step: 1 }
    const [id, text, args] = [`call_${turn}`, generateText(40), JSON.stringify({ command: generateText(4) })]
    appendEvent('turn/start', { turn })
    appendEvent('step/start', stepContext)
    appendEvent(
      'user/message',
      createMessage('user', [{ type: 'text', text: generateText(15) }], { kind: 'user' }),
      'append',
    )
    for (let index = 0; index < 12; index++)
      appendEvent('assistant/chunk', { ...stepContext, chunk: { type: 'text-delta', index: 0, text: generateText(3) } })
    const reply = [
      { type: 'text', text },
      { type: 'tool-call', id, name: 'bash', arguments: args },
    ]
    appendEvent(
      'assistant/message',
      {
        ...stepContext,
        message: createMessage('assistant', reply, { kind: 'model', provider: 'bench', model: 'bench' }),
      },
      'append',
    )
    appendEvent('tool/call', { ...stepContext, callId: id, name: 'bash', arguments: args })
    const result = [{ type: 'tool-result', toolCallId: id, content: [{ type: 'text', text: generateText(80) }] }]
    appendEvent(
      'tool/result',
      { ...stepContext, message: createMessage('user', result, { kind: 'tool', callId: id }) },
      'append',
    )
    appendEvent('step/end', stepContext)
    appendEvent('turn/end', { turn, reason: { kind: 'completed' } })
  }
  const file = getLogPath(join(home, 'sessions'), header)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, `${lines.join('\n')}\n`)
  return header.id
}

/** Times `task` in a newly started plugin tree, with no open files or cached state. */
async function measureColdStart(
  home: string,
  task: (ctx: Context) => unknown,
  prepare?: (ctx: Context) => unknown,
): Promise<number> {
  const tree = await startBase(home)
  await prepare?.(tree.ctx)
  const ms = await measureDuration(() => task(tree.ctx))
  await tree.dispose()
  return ms
}

export async function benchSessions(): Promise<void> {
  const home = createTempDirectory()
  for (let index = 0; index < 10_000; index++) writeSession(home, `/projects/${index % 20}`, 3)
  reportResult(
    '10,000 sessions: first list (reads every log)',
    await measureColdStart(home, (ctx) => ctx.sessionQuery.list()),
  )
  reportResult(
    '10,000 sessions: first search (builds the index)',
    await measureColdStart(home, (ctx) => ctx.sessionQuery.search('fix')),
  )
  const addSession = async (ctx: Context): Promise<void> => {
    const { agent, dispose } = await ctx.agents.create({ meta: { cwd: '/projects/0' } })
    agent.session.append('turn/start', { turn: 1 })
    agent.session.append('turn/end', { turn: 1, reason: { kind: 'completed' } })
    await dispose()
  }
  reportResult(
    '10,000 sessions: first page after a new session',
    await sampleMedian(5, () => measureColdStart(home, (ctx) => ctx.sessionQuery.list(), addSession)),
  )
  for (const query of ['name4242Value', 'the fix', '登录 错误', 'nam', 'absent']) {
    reportResult(
      `10,000 sessions: search for ${query}`,
      await sampleMedian(5, () => measureColdStart(home, (ctx) => ctx.sessionQuery.search(query))),
    )
  }
  const env = { HOME: home, DSH_HOME: home }
  reportResult(
    '10,000 sessions: "dsh sessions list", end to end',
    await sampleMedian(5, () =>
      measureDuration(() => execFileAsync(process.execPath, [DSH, 'sessions', 'list'], { env })),
    ),
  )

  const resumeSessionId = writeSession(home, home, 5000)
  reportResult(
    '100,000-event session: resume',
    await sampleMedian(5, () => measureColdStart(home, (ctx) => ctx.agents.resume({ resumeSessionId }))),
  )
  reportResult(
    '100,000-event session: resume and one turn',
    await sampleMedian(5, () => measureColdStart(home, (ctx) => resumeAndRunTurn(ctx, resumeSessionId))),
  )
}

class MockAdapter extends LlmAdapter {
  async *stream(): AsyncIterable<Chunk> {
    yield { type: 'text-delta', index: 0, text: 'Done.' }
    yield { type: 'finish', reason: { kind: 'stop' } }
  }
}

async function resumeAndRunTurn(ctx: Context, resumeSessionId: string): Promise<void> {
  ctx.llm.registerAdapter(['bench'], new MockAdapter())
  const { agent } = await ctx.agents.resume({ resumeSessionId, agentOptions: { provider: 'bench' } })
  agent.followup({
    id: randomUUID(),
    role: 'user',
    content: [{ type: 'text', text: 'Go on.' }],
    source: { kind: 'user' },
  })
  await agent.whenIdle()
}
