import { getText } from '@dsh/llm'
import LocalSubprocess from '@dsh/subprocess/local'
import { startHarness, createTempDirectory } from '@dsh/testkit'
import type { Plugin } from 'cordis'
import LocalFileSystem from '../src/local.ts'
import * as search from '../src/search.ts'
import * as spill from '../src/spill.ts'
import * as tools from '../src/tools.ts'

/** Starts the file tools in a workspace that contains `files`. `call` resolves to the text of a tool's result. */
export async function startFileTools(
  files = {},
  { spillConfig = {}, script = [] as Parameters<typeof startHarness>[0] } = {},
) {
  const harness = await startHarness(script)
  const { ctx, createAgent } = harness
  const plugins: Plugin[] = [LocalSubprocess, LocalFileSystem, tools, search]
  for (const plugin of plugins) await ctx.plugin(plugin)
  await ctx.plugin(spill as Plugin, spillConfig)
  const cwd = createTempDirectory(files)
  const createSession = async () => {
    const agent = await createAgent({ meta: { cwd } })
    const { signal } = new AbortController()
    return async (name, args) =>
      getText((await ctx.tools.execute({ callId: 'c', name, arguments: args, signal, agent })).content)
  }
  return { ...harness, cwd, createSession, callTool: await createSession() }
}
