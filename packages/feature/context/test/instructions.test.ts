import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import LocalFileSystem from '@dsh/fs/local'
import * as fileTools from '@dsh/fs/tools'
import { getText } from '@dsh/llm'
import { ask, startHarness, createTempDirectory, createTextMessage, writeFiles } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as environment from '../src/environment.ts'
import * as instructions from '../src/instructions.ts'

async function createFixture(files, { cwd = '.', script = [] } = {}) {
  const root = createTempDirectory(files)
  const { ctx, model, createAgent } = await startHarness(script)
  ctx.provide('launch', { home: join(root, 'home') })
  for (const plugin of [LocalFileSystem, fileTools, instructions]) await ctx.plugin(plugin)
  const warnings = []
  ctx.logger.exporter({ export: ({ args }) => warnings.push(args.join(' ')) })
  const agent = await createAgent({ meta: { cwd: join(root, cwd) } })
  const listInstructions = (request = model.requests.at(-1)) =>
    request.messages.flatMap(({ content }) => /<instructions>\n(.*)\n</s.exec(getText(content))?.[1] ?? [])
  return { ctx, root, agent, model, listInstructions, warnings }
}

test("the user's file comes first, then the project's from its root down", async () => {
  const files = {
    'AGENTS.md': 'above the project',
    'home/AGENTS.md': 'user',
    'repo/.git/HEAD': '',
    'repo/AGENTS.md': '\uFEFFroot\r\n{{rules}}\r\n',
    'repo/CLAUDE.md': '@AGENTS.md\n',
    'repo/app/AGENTS.md': 'app',
    'repo/app/CLAUDE.md': 'claude',
  }
  const { agent, listInstructions } = await createFixture(files, { cwd: 'repo/app' })
  await ask(agent)
  expect(listInstructions()).toEqual(['user', 'root\n{{rules}}', 'app', 'claude'])
})

test('a file is resent only when it changes or is removed from the history', async () => {
  const { root, agent, listInstructions } = await createFixture({ 'AGENTS.md': 'one', 'CLAUDE.md': 'one' })
  await ask(agent)
  await ask(agent)
  expect(listInstructions()).toEqual(['one'])
  writeFiles(root, { 'AGENTS.md': 'two', 'CLAUDE.md': 'two' })
  await ask(agent)
  expect(listInstructions()).toEqual(['one', 'two'])
  const { nodes } = agent.session.surface
  agent.session.append('user/message', createTextMessage('summary'), {
    surfaceOp: { op: 'replace', start: nodes[0], end: nodes.at(-1) },
  })
  await ask(agent)
  expect(listInstructions()).toEqual(['two'])
})

test("a subdirectory's file is sent once a tool accesses that directory", async () => {
  const script = [{ calls: [{ name: 'read', args: { file_path: 'lib/deep/a.js' } }] }]
  const { agent, model, listInstructions } = await createFixture(
    { 'lib/AGENTS.md': 'lib', 'lib/deep/a.js': 'a', 'other/AGENTS.md': 'other' },
    { script },
  )
  await ask(agent)
  expect(model.requests.map((request) => listInstructions(request))).toEqual([[], ['lib']])
})

test('a symlink out of the project and a non-UTF-8 file are skipped with a warning', async () => {
  const { root, agent, listInstructions, warnings } = await createFixture(
    { secret: 'key', 'repo/CLAUDE.md': Buffer.from('rules', 'utf16le') },
    { cwd: 'repo' },
  )
  symlinkSync(join(root, 'secret'), join(root, 'repo/AGENTS.md'))
  await ask(agent)
  expect(listInstructions()).toEqual([])
  expect(warnings).toEqual([expect.stringContaining('outside the project'), expect.stringContaining('UTF-8')])
})

test('an oversized file is truncated with a warning', async () => {
  const { agent, listInstructions, warnings } = await createFixture({ 'AGENTS.md': 'x'.repeat(100_000) })
  await ask(agent)
  expect(listInstructions()[0]).toMatch(/^x{64000}\n\[Cut here/)
  expect(warnings).toHaveLength(1)
})

test('the context includes the working directory and the date', async () => {
  const { ctx, root, agent, model } = await createFixture({})
  await ctx.plugin(environment)
  await ask(agent)
  expect(getText(model.requests[0].messages[0].content)).toMatch(
    new RegExp(`Working directory: ${root}\n.*\nDate: \\d{4}-\\d\\d-\\d\\d\n`),
  )
})
