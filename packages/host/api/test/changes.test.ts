import LocalFileSystem from '@dsh/fs/local'
import * as fsTools from '@dsh/fs/tools'
import * as rewind from '@dsh/rewind/local'
import { ask, eventsOf, startHarness, createTempDirectory, writeFiles } from '@dsh/testkit'
import type { Plugin } from 'cordis'
import { expect, test } from 'vitest'
import ChangesApi from '../src/changes.ts'
import { createCard } from '@dsh/chat'

const LONG = Array.from({ length: 40 }, (_, index) => `line ${index + 1}\n`).join('')
const createReadCall = (file_path) => ({ name: 'read', args: { file_path } })
const createWriteCall = (file_path, content) => ({ name: 'write', args: { file_path, content } })
const createEditCall = (file_path, old_string, new_string) => ({
  name: 'edit',
  args: { file_path, old_string, new_string },
})

/** `later` are the calls of a second turn, which the test starts. */
async function runCalls(files, calls, { redact, later }: { redact?; later? } = {}) {
  const { ctx, createAgent } = await startHarness([
    ...calls.map((call) => ({ calls: [call] })),
    { text: 'Done.' },
    { calls: later },
  ])
  const cwd = createTempDirectory(files)
  const agent = await createAgent({ meta: { cwd } })
  if (redact) ctx.provide('credentials', { redactor: { redact }, async loadSecrets() {} })
  await ctx.plugin(rewind, { root: createTempDirectory() } as never)
  for (const plugin of [LocalFileSystem, fsTools, ChangesApi] as Plugin[]) await ctx.plugin(plugin)
  await ask(agent)
  const api = ctx.get('changesApi')
  const metas = eventsOf(agent.session, 'tool/result').map(({ meta }) => meta)
  const cards = calls.map(({ name, args }, index) =>
    createCard(ctx.tools.get(name), name, JSON.stringify(args), {
      type: 'tool-result',
      toolCallId: '',
      content: [],
      meta: metas[index],
    }),
  )
  const listChangedFiles = async () => (await api.files(agent.id)).files
  return { cwd, agent, metas, cards, listChangedFiles, getDiff: (path) => api.diff(agent.id, path) }
}

test("a file's changes are merged, excluding reverted and failed changes", async () => {
  const { listChangedFiles, getDiff, cards } = await runCalls({ a: LONG, same: 'x\n', over: 'old\nkept\n' }, [
    ...['a', 'same', 'over'].map(createReadCall),
    createEditCall('a', 'line 20\n', 'draft\n'),
    createWriteCall('over', 'new\nkept\n'),
    createEditCall('a', 'draft\n', 'final\nextra\n'),
    createEditCall('a', 'absent', 'never'),
    createEditCall('same', 'x', 'y'),
    createEditCall('same', 'y', 'x'),
    createWriteCall('src/new', 'one\n'),
    createEditCall('src/new', 'one', 'one\ntwo'),
  ])
  expect(
    (await listChangedFiles()).map(({ path, status, added, removed, doubt }) => [path, status, added, removed, doubt]),
  ).toEqual([
    ['a', 'edited', 2, 1, undefined],
    ['over', 'edited', 1, 1, undefined],
    ['src/new', 'created', 2, 0, undefined],
  ])
  expect(await getDiff('a')).toMatchObject([
    { hunks: [{ startLine: 17, newText: expect.stringMatching(/19\nfinal\nextra\nline 21/) }] },
  ])
  expect(await getDiff('src/new')).toEqual([{ hunks: [{ startLine: 1, oldText: '', newText: 'one\ntwo\n' }] }])
  expect(cards[3].diffs).toMatchObject([{ path: 'a', startLine: 17 }])
  expect(cards[4].diffs).toEqual([{ path: 'over', startLine: 1, oldText: 'old\nkept\n', newText: 'new\nkept\n' }])
  expect(cards[9].diffs).toMatchObject([{ oldText: null, newText: 'one\n' }])
})

test('external changes are excluded from the diff, and split it into parts', async () => {
  const later = [createReadCall('a'), createEditCall('a', 'draft', 'final')]
  const { cwd, agent, listChangedFiles, getDiff } = await runCalls(
    { a: LONG },
    [createReadCall('a'), createEditCall('a', 'line 20\n', 'draft\n')],
    { later },
  )
  writeFiles(cwd, { a: `by hand\n${LONG.replace('line 20', 'draft')}`, theirs: 'by hand' })
  expect(await listChangedFiles()).toMatchObject([{ added: 1, removed: 1, doubt: 'edited' }])

  await ask(agent)
  expect(await listChangedFiles()).toMatchObject([{ added: 2, removed: 2, doubt: 'edited' }])
  expect(await getDiff('a')).toMatchObject([{ turn: 1 }, { turn: 2 }])
  expect(JSON.stringify(await getDiff('a'))).not.toContain('by hand')
})

test('keys are redacted and large files are truncated, in the log and in diffs', async () => {
  const { metas, getDiff } = await runCalls(
    { env: 'KEY=sk-secret\nA=1\n', big: LONG },
    [
      createReadCall('env'),
      createReadCall('big'),
      createEditCall('env', 'A=1', 'A=2'),
      createWriteCall('big', 'new\n'.repeat(200_000)),
      createWriteCall('binary', '\0'),
    ],
    { redact: (text) => text.replaceAll('sk-secret', '[hidden]') },
  )
  expect(JSON.stringify(metas)).not.toContain('sk-secret')
  expect(JSON.stringify(metas).length).toBeLessThan(70_000)
  expect(await getDiff('env')).toEqual([
    { hunks: [{ startLine: 1, oldText: 'KEY=[hidden]\nA=1\n', newText: 'KEY=[hidden]\nA=2\n' }] },
  ])
  expect(await getDiff('big')).toMatchObject([{ lack: 'partial' }])
  expect(await getDiff('binary')).toEqual([{ hunks: [], lack: 'binary' }])
})
