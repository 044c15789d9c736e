import { cpSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import JsonlPersistence from '@dsh/session-persistence/jsonl'
import { ask, resultsOf, startHarness, createTempDirectory, createTextMessage } from '@dsh/testkit'
import * as fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { toMarkdown } from '../src/index.ts'
import * as query from '../src/sqlite.ts'
import * as tool from '../src/tool.ts'

async function startQuery(root = createTempDirectory(), script = []) {
  const { ctx } = await startHarness(script)
  await ctx.plugin(JsonlPersistence, { root: join(root, 'sessions') })
  await ctx.plugin(query, { root: join(root, 'index') })
  async function sendPrompt(id, text, meta = { cwd: '/project' }) {
    const isStored = await ctx.sessionPersistence.tail(id)
    const { agent, dispose } = await (isStored
      ? ctx.agents.resume({ resumeSessionId: id })
      : ctx.agents.create({ sessionId: id, meta }))
    await ask(agent, text)
    await dispose()
    return agent.session
  }
  const searchIds = async (text, options) => (await ctx.sessionQuery.search(text, options)).map(({ id }) => id)
  const listIds = async (options) => (await ctx.sessionQuery.list(options)).map(({ id }) => id)
  const findLogFile = (id) =>
    join(
      root,
      'sessions',
      readdirSync(join(root, 'sessions'), { recursive: true }).find((name) => name.includes(`/${id}_`)),
    )
  return { ctx, root, sendPrompt, searchIds, listIds, findLogFile }
}

describe('search', () => {
  test.each([
    ['请帮我修复登录页面的错误', ['登录', '修复 错误', '登录页面', '错'], ['登页', '录登']],
    ['先攀登。录像以后再看', ['攀登。', '登。录像'], ['登录']],
    ['用React写一个组件', ['react', '组件', 'React写'], ['vue']],
    [
      'call parseHTTPResponse(raw_body) in src/net/client.ts',
      ['parseHTTPResponse', 'parsehttpresponse', 'HTTPResponse', 'response', 'raw_body', 'net/client.ts', 'pars'],
      ['body_raw', '"pars"'],
    ],
    ['open github, then café ＡＢＣ', ['GitHub', 'cafe', 'abc', '"then cafe"'], ['"cafe then"']],
    ['a AND b -c "d" NEAR(e) col:f*', ['AND', '-c', '"d', 'NEAR(e)', 'col:f*'], ['OR', '*', '"', '']],
  ])('in "%s"', async (text, hits, misses) => {
    const { sendPrompt, searchIds } = await startQuery()
    await sendPrompt('s', text)
    for (const words of hits) expect(await searchIds(words), words).toEqual(['s'])
    for (const words of misses) expect(await searchIds(words), words).toEqual([])
  })

  test('any Chinese substring matches, and no query within the length limit throws', async () => {
    const { sendPrompt, searchIds } = await startQuery()
    const text = '数据库连接池在高并发下泄漏了文件描述符'
    await sendPrompt('s', text)
    const substring = fc
      .tuple(fc.nat(text.length - 1), fc.integer({ min: 1, max: 6 }))
      .map(([offset, length]) => text.slice(offset, offset + length))
    await fc.assert(
      fc.property(substring, async (words) => (await searchIds(words)).length === 1),
      { seed: 1 },
    )
    await fc.assert(
      fc.property(fc.string({ unit: 'binary' }), async (words) => Array.isArray(await searchIds(words))),
      { seed: 1 },
    )
    await expect(searchIds('x'.repeat(501))).rejects.toThrow('at most 500')
  })

  test('returns one hit per session, with a snippet, from prompts, replies and calls', async () => {
    const { ctx, sendPrompt, searchIds } = await startQuery(createTempDirectory(), [
      { text: `${'word '.repeat(50)}a needle here`, calls: [{ name: 'x', args: { content: 'a\nsecond' } }] },
    ])
    await sendPrompt('a', 'first')
    await sendPrompt('b', 'needle needle', { cwd: '/other' })
    await sendPrompt('b', 'needle again')
    await sendPrompt('child', 'needle', { origin: 'subagent' })
    expect([
      await searchIds('needle'),
      await searchIds('needle', { offset: 1 }),
      await searchIds('needle', { cwd: '/project' }),
    ]).toEqual([['b', 'a'], ['a'], ['a']])
    expect(await searchIds('second')).toEqual(['a'])
    expect((await ctx.sessionQuery.search('needle'))[1]).toMatchObject({
      title: 'first',
      snippet: expect.stringMatching(/^….{35,45}needle here$/),
    })
  })
})

describe('the index', () => {
  test('it lists the latest first, and reads only the logs that have changed', async () => {
    const { ctx, root, sendPrompt, listIds, findLogFile } = await startQuery()
    for (const [index, id] of ['a', 'b', 'c'].entries())
      utimesSync((await sendPrompt(id, `About ${id}`), findLogFile(id)), index, index)
    expect([await listIds(), await listIds({ limit: 1, offset: 1 })]).toEqual([['c', 'b', 'a'], ['b']])
    await (await startQuery(root)).sendPrompt('a', 'More')
    const tail = vi.spyOn(JsonlPersistence.prototype, 'tail')
    expect((await ctx.sessionQuery.list())[0]).toMatchObject({ id: 'a', title: 'About a', turns: 2, cwd: '/project' })
    expect(await Promise.all(tail.mock.results.map(({ value }) => value))).toMatchObject([
      { meta: { id: 'a' }, fromStart: false },
    ])
    tail.mockRestore()
  })

  test('indexes a running turn and a new title', async () => {
    const { ctx, searchIds } = await startQuery()
    const session = ctx.sessions.create('live')
    session.append('turn/start', { turn: 1 })
    for (const word of ['alpha', 'beta']) {
      session.append('user/message', createTextMessage(word), { surfaceOp: 'append' })
      await ctx.sessions.flush(session)
      expect(await searchIds(word)).toEqual(['live'])
    }
    session.append('session/title', { title: 'Gamma', source: 'user' })
    await ctx.sessions.flush(session)
    expect(await ctx.sessionQuery.search('gamma')).toMatchObject([{ title: 'Gamma' }])
  })

  test('detects manually added or removed logs, and skips a corrupt log', async () => {
    const [local, external] = [await startQuery(), await startQuery()]
    for (const id of ['retained', 'removed', 'damaged']) await local.sendPrompt(id, 'text')
    await external.sendPrompt('copied', 'text')
    writeFileSync(local.findLogFile('damaged'), 'garbage\n')
    await local.listIds()
    rmSync(local.findLogFile('removed'))
    expect(await local.listIds()).toEqual(['retained'])
    cpSync(external.findLogFile('copied'), external.findLogFile('copied').replace(external.root, local.root))
    expect(await local.searchIds('text')).toEqual(['copied', 'retained'])
  })

  test('a malformed event excludes only its own session', async () => {
    const { sendPrompt, listIds, findLogFile } = await startQuery()
    for (const id of ['good', 'bad']) await sendPrompt(id, 'text')
    writeFileSync(
      findLogFile('bad'),
      readFileSync(findLogFile('bad'), 'utf8').replace('"reason":{"kind":"completed"}', '"lost":1'),
    )
    expect(await listIds()).toEqual(['good'])
  })

  test.each([1, 10_000])(
    'deleting a session of %d words per turn, once unlocked, erases its indexed text',
    async (words) => {
      const { ctx, root, sendPrompt, searchIds } = await startQuery()
      await sendPrompt('retained', 'otter')
      for (let turn = 0; turn < 3; turn++) await sendPrompt('deleted', 'zebrafish '.repeat(words))
      await searchIds('zebrafish')
      const { dispose } = await ctx.agents.resume({ resumeSessionId: 'deleted' })
      await expect(ctx.sessionPersistence.delete('deleted')).rejects.toThrow('in use')
      await dispose()
      await ctx.sessionPersistence.delete('deleted')
      expect([await searchIds('zebrafish'), await searchIds('otter')]).toEqual([[], ['retained']])
      await ctx.fiber.dispose()
      for (const name of readdirSync(join(root, 'index')))
        expect(readFileSync(join(root, 'index', name), 'latin1')).not.toContain('zebrafish')
    },
  )

  test('a session with pending entries can be searched or deleted', async () => {
    const { ctx, sendPrompt, searchIds, listIds } = await startQuery()
    await sendPrompt('deleted', 'shared walrus')
    await searchIds('walrus')
    await sendPrompt('retained', 'shared otter')
    await sendPrompt('deleted', 'shared zebrafish')
    await listIds()
    await ctx.sessionPersistence.delete('deleted')
    await sendPrompt('later', 'shared heron')
    expect(await searchIds('shared')).toEqual(['later', 'retained'])
    expect([await searchIds('walrus'), await searchIds('zebrafish')]).toEqual([[], []])
  })

  test('rebuilding after corruption or on request creates no duplicate entries', async () => {
    const first = await startQuery()
    await first.sendPrompt('s', 'needle')
    await first.searchIds('needle')
    await first.ctx.fiber.dispose()
    writeFileSync(join(first.root, 'index/sessions-2.sqlite'), 'garbage'.repeat(1000))
    const [a, b] = [await startQuery(first.root), await startQuery(first.root)]
    expect(await a.searchIds('needle')).toEqual(['s'])
    await a.sendPrompt('s', 'more')
    await Promise.all([a.listIds(), b.listIds()])
    const before = await b.ctx.sessionQuery.search('more')
    await a.ctx.sessionQuery.rebuild()
    expect([before.length, await b.ctx.sessionQuery.search('more')]).toEqual([1, before])
  })
})

test("the model's tool searches other sessions of its own workspace only", async () => {
  const { ctx, sendPrompt } = await startQuery(createTempDirectory(), ({ messages }) =>
    messages.length === 1 && messages[0].content[0].text === 'find needle'
      ? { calls: [{ name: 'session_search', args: { query: 'needle' } }] }
      : undefined,
  )
  await ctx.plugin(tool)
  await sendPrompt('mine', 'my needle')
  await sendPrompt('theirs', 'their needle', { cwd: '/other' })
  expect(resultsOf(await sendPrompt('now', 'find needle'))).toEqual([
    expect.stringMatching(/^[\d-]+ my needle\n {2}my needle$/),
  ])
})

test('Markdown export balances code fences and includes compacted messages', async () => {
  const { sendPrompt } = await startQuery(createTempDirectory(), [
    { text: 'Cut:\n```js\nopen', calls: [{ name: 'write', args: { content: '```\n# not a heading' } }] },
  ])
  const session = await sendPrompt('s', 'A <b>task</b>')
  const { nodes } = session.surface
  session.append('user/message', createTextMessage('summary'), {
    surfaceOp: { op: 'replace', start: nodes[0], end: nodes.at(-1) },
  })
  const page = [...toMarkdown({ meta: session.header, events: session.events })].join('')
  expect(page).toMatch(
    /^# A \\<b\\>task.*## User.*## Assistant\n\nCut:\n```js\nopen\n```\n.*````\ncontent: ```\n# not a heading\n````.*\ndone\n$/s,
  )
})
