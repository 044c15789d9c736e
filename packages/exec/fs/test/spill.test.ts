import { getText } from '@dsh/llm'
import LocalSubprocess from '@dsh/subprocess/local'
import { startHarness, createTempDirectory } from '@dsh/testkit'
import { expect, test } from 'vitest'
import LocalFileSystem from '../src/local.ts'
import * as search from '../src/search.ts'
import * as spill from '../src/spill.ts'
import * as tools from '../src/tools.ts'

test.each([
  ['read', (path) => ({ file_path: path })],
  ['grep', (path) => ({ pattern: 'x', path })],
])('%s reports that a spill file was evicted', async (name, createArguments) => {
  const { ctx, createAgent } = await startHarness()
  await ctx.plugin(LocalSubprocess, { maxTotalSpillBytes: 1500 })
  for (const plugin of [LocalFileSystem, tools, search, spill]) await ctx.plugin(plugin)
  const agent = await createAgent({ meta: { cwd: createTempDirectory() } })
  const [evicted, retained] = [1, 2].map(() => / in (.+)\]/.exec(ctx.subprocess.truncateText('x'.repeat(1000), 10))[1])
  const { signal } = new AbortController()
  const callTool = async (path) =>
    getText((await ctx.tools.execute({ callId: 'c', name, arguments: createArguments(path), signal, agent })).content)
  expect(await callTool(evicted)).toMatch(/was deleted.*total size limit/)
  expect(await callTool(retained)).not.toContain('was deleted')
})
