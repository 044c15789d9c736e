import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { getText } from '@dsh/llm'
import FileSettings from '@dsh/settings/file'
import { ask, eventsOf, writeFiles, waitUntil } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { BACKENDS, startSandboxFixture } from '../../../exec/sandbox/test/fixture.ts'
import { findNewDiagnostics } from '../src/diagnostic-diff.ts'
import * as stdio from '../src/stdio.ts'
import * as tool from '../src/tool.ts'

const COMMAND = [process.execPath, join(import.meta.dirname, 'push-server.mjs')]

async function createLspFixture({ command = COMMAND, waitMs = 60_000, backend = BACKENDS[0] } = {}) {
  const fixture = await startSandboxFixture({
    backend,
    files: { 'work/a.x': 'name\nBAD old\n', 'home/.ssh/key.x': 'dummy' },
  })
  const { ctx, root } = fixture
  await ctx.plugin(FileSettings, { file: join(root, 'home/.dsh/settings.yaml') })
  await ctx.plugin(stdio)
  await ctx.plugin(tool, { waitMs })
  const spawn = vi.spyOn(ctx.sandbox ?? ctx.subprocess, 'spawn')
  await ctx.settings.update('lsp', { enabled: true, servers: { x: { command, extensions: ['.x'] } } })
  await waitUntil(() => ctx.tools.get('lsp') !== undefined)
  return {
    ...fixture,
    spawn,
    callLsp: (operation, file_path = 'a.x') =>
      fixture.callTool('lsp', { operation, file_path, line: 1, symbol: 'name' }),
    waitForExit: async () => (await spawn.mock.results.at(-1).value).done,
    getReports: async () => {
      await ask(fixture.agent)
      const messages = eventsOf(fixture.agent.session, 'user/message')
      return messages.filter(({ source }) => source.plugin === 'tool-lsp').map(({ content }) => getText(content))
    },
  }
}

test('a server’s permissions and lifetime depend on the session, its sandbox policy and the settings', async () => {
  const { ctx, root, agent, dispose, callLsp, spawn, waitForExit } = await createLspFixture()
  expect(spawn).not.toHaveBeenCalled()
  expect(await callLsp('hover')).toBe('read denied\n\nwrite allowed')
  expect(await callLsp('definition')).toBe(`${root}/home/.ssh/key.x:1:`)
  expect(await callLsp('diagnostics', `${root}/home/.ssh/key.x`)).toContain('hidden by the sandbox')
  expect(await callLsp('references')).toContain('does not support')

  ctx.sandboxPolicy.set(agent.session, { mode: 'read-only' })
  await waitForExit()
  expect(await callLsp('hover')).toBe('read denied\n\nwrite denied')
  await ctx.settings.update('lsp', { enabled: false })
  await waitForExit()
  expect(await callLsp('hover')).toContain('no tool "lsp"')

  await ctx.settings.update('lsp', { enabled: true })
  await waitUntil(() => ctx.tools.get('lsp') !== undefined)
  await callLsp('hover')
  await dispose()
  await waitForExit()
  expect(spawn).toHaveBeenCalledTimes(3)
})

test('a subagent shares its parent’s server, which keeps running after the subagent is disposed', async () => {
  const { ctx, agent, callLsp, spawn } = await createLspFixture()
  const child = await ctx.agents.create({ meta: { origin: 'subagent', parentSession: agent.id } })
  await ctx.lsp.diagnostics('a.x', child.agent)
  await child.dispose()
  expect(await callLsp('diagnostics')).toBe('a.x:2:error: BAD old')
  expect(spawn).toHaveBeenCalledTimes(1)
})

test('retries a request after a server crash', async () => {
  const { callLsp, writeFile, spawn } = await createLspFixture()
  await callLsp('hover')
  await writeFile('b.x', 'CRASH\nBAD new')
  expect(await callLsp('diagnostics', 'b.x')).toBe('b.x:2:error: BAD new')
  expect(spawn).toHaveBeenCalledTimes(2)
})

test.each([
  [['sh', '-c', 'echo broken >&2; exit 7'], 'exited with 7: broken', 3],
  [['sh', '-c', String.raw`printf 'Hello\r\n\r\n'; cat >/dev/null`], 'sent an invalid LSP message', 3],
  [['no-such-server'], 'can install no-such-server', 0],
])('reports the failure of %j and limits restarts', async (command, errorMessage, expectedSpawnCount) => {
  const { callLsp, spawn, writeFile, getReports } = await createLspFixture({ command })
  for (let call = 0; call < 5; call++) expect(await callLsp('hover')).toContain(errorMessage)
  expect([await writeFile('b.x', 'BAD'), await getReports()]).toEqual(['Created b.x.', []])
  expect(spawn).toHaveBeenCalledTimes(expectedSpawnCount)
})

test('does not start a server without a sandbox', async () => {
  const { callLsp, spawn } = await createLspFixture({ backend: null })
  expect(await callLsp('hover')).toContain('runs only inside the sandbox')
  expect(spawn).not.toHaveBeenCalled()
})

test('a slow check does not block a step, and its later report is truncated', async () => {
  const { root, writeFile, getReports } = await createLspFixture({ waitMs: 1500 })
  writeFiles(root, { 'work/hold': '' })
  await writeFile('b.x', 'BAD new\n'.repeat(25))
  expect(await getReports()).toEqual([])
  rmSync(join(root, 'work/hold'))
  const [report] = await waitUntil(() => getReports().then((all) => all.length > 0 && all))
  expect(report.split('\n').slice(-2)).toEqual(['b.x:10:error: BAD new', '(15 more are not shown.)'])
  expect(await getReports()).toHaveLength(1)
})

test('reports only the added diagnostic when existing diagnostics move', async () => {
  const createFileDiagnostics = (lines) => ({
    text: lines.join('\r\n'),
    diagnostics: lines.map((text, index) => ({ line: index + 1, message: text[0] })),
  })
  const property = fc.property(fc.array(fc.constantFrom('a1', 'a2', 'b1')), fc.nat(), (lines, seed) => {
    const index = seed % (lines.length + 1)
    expect(
      findNewDiagnostics(createFileDiagnostics(lines.toSpliced(index, 0, 'a-new')), createFileDiagnostics(lines)),
    ).toEqual([{ line: index + 1, message: 'a' }])
  })
  await fc.assert(property, { seed: 1 })
})
