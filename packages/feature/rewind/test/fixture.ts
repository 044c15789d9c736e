import { execSync } from 'node:child_process'
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import LocalFileSystem from '@dsh/fs/local'
import * as fsTools from '@dsh/fs/tools'
import JsonlPersistence from '@dsh/session-persistence/jsonl'
import { ask, startHarness, createTempDirectory } from '@dsh/testkit'
import { createTool } from '@dsh/tools'
import type { Plugin } from 'cordis'
import * as z from 'zod'
import * as rewind from '../src/local.ts'

export const createShellCall = (command) => ({ name: 'sh', args: { command } })
export const createWriteCall = (file_path, content) => ({ name: 'write', args: { file_path, content } })
export const createFillerFiles = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`filler/f${index}`, 'filler']))

/** Reads every path under `directory`, with its mode and content. Names are read as bytes. */
export function readDirectoryTree(directory, prefix = '') {
  const tree = {}
  const resolvePath = (name) => Buffer.concat([Buffer.from(`${directory}/`), Buffer.from(prefix + name, 'latin1')])
  for (const name of readdirSync(resolvePath(''), 'latin1')) {
    const [path, stats] = [resolvePath(name), lstatSync(resolvePath(name))]
    const mode = (stats.mode & 0o7777).toString(8)
    if (stats.isSymbolicLink()) tree[prefix + name] = `-> ${readlinkSync(path)}`
    else if (stats.isFile()) tree[prefix + name] = `${mode} ${readFileSync(path, 'latin1')}`
    else if (stats.isDirectory())
      Object.assign(tree, { [prefix + name]: mode }, readDirectoryTree(directory, `${prefix + name}/`))
  }
  return tree
}

/** Real sessions, file tools and snapshots. A turn's step is a tool call, or a function run during a model request. */
export async function createFixture(files = {}, config = {}) {
  const [cwd, home] = [createTempDirectory(files), createTempDirectory()]
  const root = join(home, 'snapshots')
  const scripts = new Map()
  const { ctx, model, createAgent } = await startHarness(async ({ sessionId }) => {
    const steps = scripts.get(sessionId) ?? []
    while (typeof steps[0] === 'function') await steps.shift()()
    return steps.length ? { calls: [steps.shift()] } : undefined
  })
  const runShell = (command) => execSync(command, { cwd, shell: 'bash' }).toString()
  const registerTool = (name, execute) =>
    ctx.tools.register(createTool({ name, description: name, parameters: z.object({ command: z.string() }), execute }))
  registerTool('sh', ({ command }) => runShell(command))
  for (const plugin of [LocalFileSystem, fsTools] as Plugin[]) await ctx.plugin(plugin)
  await ctx.plugin(JsonlPersistence, { root: join(home, 'sessions') })
  await ctx.plugin(rewind, { root, ...config } as never)

  async function createSession(options?) {
    const agent = await createAgent({ meta: { cwd }, ...options })
    async function runTurn(...steps) {
      scripts.set(agent.id, steps)
      await ask(agent, `Message ${agent.session.events.filter(({ type }) => type === 'turn/start').length + 1}`)
      await ctx.rewind.changes(agent.id)
    }
    return { agent, id: agent.id, runTurn }
  }
  const readFile = (path) => readFileSync(join(cwd, path), 'utf8')
  const createDelayStep = (ms) => () => sleep(ms)
  return {
    ctx,
    model,
    cwd,
    root,
    runShell,
    readFile,
    createDelayStep,
    registerTool,
    createSession,
    readTree: () => readDirectoryTree(cwd),
    ...(await createSession()),
  }
}
