import { pathToFileURL } from 'node:url'
import { boot, composeProfile } from '@dsh/boot'
import { ask, ScriptedModel, createTempDirectory, waitUntil } from '@dsh/testkit'
import { expect, onTestFinished, test, vi } from 'vitest'
import { readBuiltins } from '../../../scripts/workspace.ts'

const { files, bundles } = await readBuiltins()
const modules = Object.fromEntries(
  Object.entries(files).map(([name, file]) => [name, () => import(pathToFileURL(file).href)]),
)
const ids = bundles['@dsh/base'][0].value[0].insert.flatMap((row) => (row.group ? row.config : row)).map(({ id }) => id)

/** Boots the base bundle, and runs a turn that uses files and commands. */
async function bootAndRunTurn() {
  const cwd = createTempDirectory({ 'a.txt': 'a' })
  const home = createTempDirectory({
    'profiles/bare/package.json': JSON.stringify({ dsh: { profile: { bundles: ['@dsh/base'] } } }),
  })
  vi.stubEnv('DSH_HOME', home)
  const rows = await composeProfile({ home, profile: 'bare', bundles, warn: expect.unreachable })
  const logs = []
  const tree = await boot({
    rows,
    modules,
    launch: { profile: 'bare', args: [], cwd, home },
    log: (line) => logs.push(line),
  })
  onTestFinished(() => tree.dispose())
  const calls = [
    { name: 'read', args: { file_path: 'a.txt' } },
    { name: 'bash', args: { command: 'sleep 60 &' } },
  ]
  const unregister = tree.ctx.llm.registerAdapter(['scripted'], new ScriptedModel([{ calls }]))
  const { agent, dispose } = await tree.ctx.agents.create({ meta: { cwd }, agentOptions: { provider: 'scripted' } })
  expect(await ask(agent)).toEqual({ kind: 'completed' })
  await unregister()
  return { ...tree, logs, disposeAgent: dispose }
}

/** Returns everything that plugins have registered. */
async function getRegistrations(ctx) {
  const { sections, contexts, variables } = await ctx.systemPrompt.assemble()
  return {
    services: Reflect.ownKeys(ctx.reflect.store).map(String).sort(),
    listeners: Object.fromEntries(Object.entries(ctx.events._hooks).map(([name, hooks]) => [name, hooks.length])),
    tools: ctx.tools.schemas(),
    providers: ctx.llm
      .listProviders()
      .map(({ id }) => id)
      .sort(),
    prompt: [sections, contexts, Object.keys(variables).sort()],
  }
}

test('restarting any row leaks no registrations', async () => {
  const { ctx, logs, disposeAgent } = await bootAndRunTurn()
  await disposeAgent()
  const before = await getRegistrations(ctx)
  for (const { id, fiber } of ctx.loader.rows.filter((row) => row.fiber)) {
    await fiber.restart()
    await waitUntil(async () => expect(await getRegistrations(ctx), id).toEqual(before))
  }
  expect([ctx.loader.rows.map(({ id }) => id), logs]).toEqual([ids, []])
})

test.each([ids, ids.toReversed()].map((order) => [order[0], order]))(
  'unloading every row under a live agent, from %s on, leaves no service, listener, timer or process',
  async (_, order) => {
    const countResources = (kinds = /Timeout|Process|Pipe/) =>
      process.getActiveResourcesInfo().filter((kind) => kinds.test(kind)).length
    const [resources, timers, exitListeners] = [
      countResources(),
      countResources(/Timeout/),
      process.listenerCount('exit'),
    ]
    const { ctx, logs } = await bootAndRunTurn()
    for (const id of order) await ctx.loader.unload(id)
    expect(Reflect.ownKeys(ctx.reflect.store).map(({ description }) => description)).toEqual(['launch', 'loader'])
    expect(Object.keys(ctx.events._hooks).filter((name) => !name.startsWith('internal/'))).toEqual([])
    expect([logs, process.listenerCount('exit')]).toEqual([[], exitListeners])
    await new Promise(setImmediate)
    expect(countResources(/Timeout/)).toBeLessThanOrEqual(timers)
    // A killed process is listed until the OS reports its exit.
    await expect.poll(() => countResources()).toBeLessThanOrEqual(resources)
  },
)
