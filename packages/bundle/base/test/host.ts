import { join } from 'node:path'
import { boot, composeProfile } from '@dsh/boot'
import { ScriptedModel, createTempDirectory } from '@dsh/testkit'
import { onTestFinished, vi } from 'vitest'
import { readBuiltins } from '../../../../scripts/workspace.ts'

const { files, bundles } = await readBuiltins()
const modules = Object.fromEntries(Object.entries(files).map(([name, file]) => [name, () => import(file)]))

const SCRIPTED_MODEL_PATCH = `- { id: agent-default-model, config: { provider: scripted, model: model } }
- { id: llm-retry, config: { initialDelayMs: 1 } }
`

/** Boots the `base` rows in-process, with a scripted model and a temporary home that contains the files in `home`. */
export async function startHost({ script = [], patch = '', home: homeFiles = {} } = {}) {
  const manifest = JSON.stringify({ dsh: { profile: { bundles: ['@dsh/base'] } } })
  const home = createTempDirectory({
    'profiles/test/package.json': manifest,
    'cordis.patch.yml': SCRIPTED_MODEL_PATCH + patch,
    ...homeFiles,
  })
  const cwd = createTempDirectory()
  vi.stubEnv('DSH_HOME', home)
  const warnings = []
  const logWarning = (createTextContent) => warnings.push(createTextContent)
  const rows = await composeProfile({ home, profile: 'test', bundles, warn: logWarning })
  const tree = await boot({ rows, modules, log: logWarning, launch: { profile: 'test', args: [], cwd, home } })
  onTestFinished(() => tree.dispose().finally(() => vi.unstubAllEnvs()))
  const { ctx: root } = tree
  const model = new ScriptedModel(script)
  root.llm.registerAdapter(['scripted'], model)

  /** Mounts an object plugin, and returns its context. */
  async function mountPlugin(inject, apply) {
    // Discard the result of `apply`, because bundles do not keep their disposers.
    const fiber = await root.plugin({ name: 'bundle', inject, apply: (ctx) => void apply?.(ctx) })
    return { ctx: fiber.ctx, unloadPlugin: () => fiber.dispose() }
  }
  const createAgent = async (options) => (await root.agents.create({ meta: { cwd }, ...options })).agent
  return { root, mountPlugin, createAgent, model, warnings, cwd, settingsFile: join(home, 'settings.yaml') }
}

export const createTextContent = (value) => [{ type: 'text', text: value }]

/** Creates a user message as a plain object, without the helpers of `@dsh/llm`. */
export const createUserMessage = (value, source = { kind: 'user' }) => ({
  id: crypto.randomUUID(),
  role: 'user',
  content: createTextContent(value),
  source,
})

/** Creates a tool definition with a literal JSON Schema, without `createTool`. */
export const createRawTool = (name, overrides = {}) => ({
  name,
  description: `The tool ${name}.`,
  parameters: { type: 'object', properties: {} },
  output: { schema: { type: 'string' }, render: (_args, value) => createTextContent(value) },
  execute: async () => name,
  ...overrides,
})

/** Collects the arguments of each event. */
export function recordEvents(ctx, ...names) {
  const receivedEvents = []
  for (const name of names) ctx.on(name, (...args) => void receivedEvents.push([name, ...args]))
  return receivedEvents
}

export async function collectItems(iterable) {
  const items = []
  for await (const item of iterable) items.push(item)
  return items
}
