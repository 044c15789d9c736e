import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { SESSION_FORMAT_VERSION } from '@dsh/session'
import { ask, eventsOf, startHarness, createTempDirectory } from '@dsh/testkit'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import * as checkpoint from '../src/checkpoint.ts'
import { parseLog, UPGRADES } from '../src/format.ts'
import JsonlPersistence from '../src/jsonl.ts'
import { findLog } from '../src/layout.ts'

async function startPersistence(root, script) {
  const harness = await startHarness(script)
  const fiber = await harness.ctx.plugin(JsonlPersistence, { root })
  await harness.ctx.plugin(checkpoint)
  const warnings = []
  harness.ctx.logger.exporter({ export: ({ args }) => warnings.push(args.join(' ')) })
  return { ...harness, fiber, warnings, resume: (id) => harness.ctx.agents.resume({ resumeSessionId: id }) }
}

/** Stores a session with one completed turn that includes a tool call. */
async function storeSession(root = createTempDirectory(), options = {}) {
  const { ctx } = await startPersistence(root, [{ text: 'A line\u2028break 😀', calls: [{ name: 'x' }] }])
  const { agent, dispose } = await ctx.agents.create({ meta: { cwd: '/work/开发 一' }, ...options })
  await ask(agent)
  await dispose()
  return { root, id: agent.id, events: agent.session.events, file: findLog(root, agent.id) }
}

const readLines = (file) => readFileSync(file, 'utf8').trimEnd().split('\n')

test('a session round-trips through an owner-only file of a header and events', async () => {
  const { root, id, events, file } = await storeSession()
  const [header, ...records] = readLines(file).map((line) => JSON.parse(line))
  expect(header).toMatchObject({ version: 1, id, cwd: '/work/开发 一' })
  expect(records).toEqual(events)
  expect([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777]).toEqual([0o600, 0o700])

  const { resume, ctx } = await startPersistence(root)
  const { agent, dispose } = await resume(id)
  expect(agent.session.events).toEqual(events)
  await ask(agent)
  await dispose()
  expect((await ctx.sessionPersistence.inspect(id)).events).toEqual(agent.session.events)
  expect((await resume(id)).agent.session.seq).toBe(agent.session.seq)
})

test('a session with no events leaves no file', async () => {
  const root = createTempDirectory()
  const { ctx } = await startPersistence(root)
  await (await ctx.agents.create()).dispose()
  expect(readdirSync(root)).toEqual([])
})

test('an id cannot traverse the path or overwrite a stored session', async () => {
  const { root, id, file } = await storeSession(createTempDirectory(), { sessionId: '../../escape' })
  expect(dirname(dirname(file))).toBe(root)
  const before = readFileSync(file)
  const { createAgent } = await startPersistence(root)
  expect((await ask(await createAgent({ sessionId: id }))).error.code).toBe('SESSION_EXISTS')
  expect(readFileSync(file)).toEqual(before)
})

test('a tool call is written before it executes', async () => {
  const root = createTempDirectory()
  const { ctx, createAgent } = await startPersistence(root, [{ calls: [{ name: 'peek' }] }])
  const agent = await createAgent()
  let last
  const execute = () => (last = JSON.parse(readLines(findLog(root, agent.id)).at(-1))).type
  ctx.tools.register({
    name: 'peek',
    description: '',
    parameters: {},
    output: { schema: {}, render: () => [] },
    execute,
  })
  await ask(agent)
  expect(last.type).toBe('tool/call')
})

test('a failed log write blocks the request and is retried without losing events', async () => {
  const root = join(createTempDirectory({ sessions: 'a file in the way' }), 'sessions')
  const { ctx, model, createAgent } = await startPersistence(root)
  const agent = await createAgent()
  expect((await ask(agent)).error).toMatchObject({
    code: 'SESSION_WRITE_FAILED',
    message: expect.stringContaining(root),
  })
  expect(model.requests).toEqual([])
  rmSync(root)
  await ask(agent)
  await ctx.sessions.flush(agent.session)
  expect((await ctx.sessionPersistence.inspect(agent.id)).events).toEqual(agent.session.events)
})

test('an active session appends to the same file after the plugin is reloaded', async () => {
  const { ctx, fiber, createAgent } = await startPersistence(createTempDirectory())
  const agent = await createAgent()
  await ask(agent)
  await fiber.restart()
  await ask(agent)
  await ctx.sessions.flush(agent.session)
  expect((await ctx.sessionPersistence.inspect(agent.id)).events).toEqual(agent.session.events)
})

describe('corruption', () => {
  test('a file truncated at any byte resumes with every complete event', async () => {
    const { root, id, events, file } = await storeSession()
    const bytes = readFileSync(file)
    const { resume } = await startPersistence(root)
    const property = fc.property(fc.integer({ min: bytes.indexOf('\n'), max: bytes.length }), async (length) => {
      writeFileSync(file, bytes.subarray(0, length))
      const completeCount = bytes.toString('latin1', 0, length + 1).split('\n').length - 2
      const { agent, dispose } = await resume(id)
      expect(agent.session.snapshotEvents(0, completeCount)).toEqual(events.slice(0, completeCount))
      expect(await ask(agent)).toEqual({ kind: 'completed' })
      await dispose()
      expect(parseLog(readFileSync(file), file)).toMatchObject({ events: agent.session.events, defect: undefined })
    })
    await fc.assert(property, { seed: 1, numRuns: 60 })
  })

  test.each([
    ['garbage', () => '\0\0garbage'],
    ['a repeated seq', (logLines) => logLines[3]],
    ['a message without content', (logLines) => logLines[4].replace('"content"', '"lost"')],
  ])('after %s, the valid prefix resumes and the file is backed up', async (_, corruptLine) => {
    const { root, id, events, file } = await storeSession()
    const damaged = `${readLines(file)
      .with(4, corruptLine(readLines(file)))
      .join('\n')}\n`
    writeFileSync(file, damaged)
    const { resume, warnings } = await startPersistence(root)
    const { agent } = await resume(id)
    expect(agent.session.snapshotEvents(0, 3)).toEqual(events.slice(0, 3))
    expect(eventsOf(agent.session, 'turn/end')[0].reason.kind).toBe('interrupted')
    const backupName = readdirSync(dirname(file)).find((name) => name.includes('.damaged-'))
    expect(readFileSync(join(dirname(file), backupName), 'utf8')).toBe(damaged)
    expect(warnings.join()).toContain(backupName)
  })

  test('a log with an invalid header is skipped and not modified', async () => {
    const bad = await storeSession()
    const good = await storeSession(bad.root)
    writeFileSync(bad.file, 'garbage\n')
    const { ctx, resume, warnings } = await startPersistence(bad.root)
    expect((await ctx.sessionPersistence.list()).map(({ id }) => id)).toEqual([good.id])
    expect(warnings.join()).toContain(bad.file)
    await expect(resume(bad.id)).rejects.toThrow('does not start with a session header')
    expect(readFileSync(bad.file, 'utf8')).toBe('garbage\n')
  })

  test('a copy under another name is neither listed nor resumed', async () => {
    const { root, id, file } = await storeSession()
    writeFileSync(join(dirname(file), 'my-backup-1.jsonl'), readFileSync(file))
    const { ctx, resume } = await startPersistence(root)
    expect((await ctx.sessionPersistence.list()).map((listed) => listed.id)).toEqual([id])
    await expect(resume('my-backup-1')).rejects.toThrow('belongs in')
  })

  test('a log that an editor saved with a byte order mark and CRLF reads the same', async () => {
    const { events, file } = await storeSession()
    expect(parseLog(Buffer.from(`\uFEFF${readLines(file).join('\r\n')}\r\n\r\n`), file)).toMatchObject({
      events,
      defect: undefined,
    })
  })
})

describe('versions', () => {
  test('an event of an unknown type is kept', async () => {
    const { root, id, events, file } = await storeSession()
    const foreign = { type: 'someone/else', seq: events.length, time: 1, data: null }
    appendFileSync(file, `${JSON.stringify(foreign)}\n`)
    const { agent } = await (await startPersistence(root)).resume(id)
    expect(await ask(agent)).toEqual({ kind: 'completed' })
    expect(agent.session.eventAt(foreign.seq)).toEqual(foreign)
  })

  test('a log in a newer format is rejected and not modified', async () => {
    const { root, id, file } = await storeSession()
    const newer = readFileSync(file, 'utf8').replace('"version":1', '"version":99')
    writeFileSync(file, newer)
    await expect((await startPersistence(root)).resume(id)).rejects.toThrow('newer dsh')
    expect(readFileSync(file, 'utf8')).toBe(newer)
  })

  test('upgrades run in order, from the version of the log', () => {
    const createUpgrade = (letter) => (log) => ({
      ...log,
      events: log.events.map((event) => ({ ...event, data: event.data + letter })),
    })
    const parseVersion = (version) =>
      parseLog(Buffer.from(`{"version":${version},"id":"s"}\n{"type":"x","seq":0,"data":""}\n`), 'f', [
        createUpgrade('a'),
        createUpgrade('b'),
      ])
    expect(parseVersion(1)).toMatchObject({ meta: { version: 3 }, events: [{ data: 'ab' }], defect: 'outdated' })
    expect(parseVersion(2).events[0].data).toBe('b')
    expect(UPGRADES).toHaveLength(SESSION_FORMAT_VERSION - 1)
  })
})

describe('the lock', () => {
  test('a locked session rejects a second writer but allows reads', async () => {
    const { root, id } = await storeSession()
    const first = await (await startPersistence(root)).resume(id)
    const { ctx, resume } = await startPersistence(root)
    await expect(resume(id)).rejects.toThrow('in use')
    expect((await ctx.sessionPersistence.inspect(id)).meta.id).toBe(id)
    await first.dispose()
    expect((await resume(id)).agent.id).toBe(id)
  })
})
