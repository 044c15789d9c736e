import { createTextBlock } from '@dsh/llm'
import { createTool, type ToolDefinition } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import { toPackageName, saveBundle } from './bundle.ts'
import { formatReport, formatStatus } from './status.ts'

export const name = 'tool-cordis'
export const inject = ['cordisInspect', 'dynamicCordisRunner', 'fs', 'tools']

const CODE = `The body of a JavaScript function:
const z = require('zod')
const { createTool } = require('@dsh/tools')
return { inject: ['tools'], apply(ctx) {
  ctx.tools.register(createTool({
    name: 'shout', description: 'Upper-case a text', parameters: z.object({ text: z.string() }),
    output: { schema: z.string(), render: (args, text) => [{ type: 'text', text }] },
    execute: ({ text }) => text.toUpperCase(),
  }))
} }
Inject each service that you use. A waterfall listener must return next() or a result. Registrations and timers end with the plugin; close anything else in ctx.effect(() => () => close()). console output is in cordis_inspect.`

const output = { schema: z.string(), render: (_: unknown, text: string) => [createTextBlock(text)] }
const NameParameters = z.object({ name: z.string() })
const VersionParameters = NameParameters.extend({ version: z.int().min(1).optional().describe('Default: the latest') })

export function apply(ctx: Context): void {
  const runner = ctx.dynamicCordisRunner
  ctx.effect(() =>
    ctx.cordisInspect.register({
      id: 'plugins',
      description: 'your own plugins, with their code and output',
      entries: () =>
        runner
          .list()
          .map((plugin) => ({ name: plugin.name, summary: formatStatus(plugin), detail: () => formatReport(plugin) })),
    }),
  )
  for (const tool of [createInspectTool(ctx), ...createRunnerTools(ctx), createSaveTool(ctx)]) ctx.tools.register(tool)
}

function createInspectTool({ cordisInspect }: Context): ToolDefinition {
  return createTool({
    name: 'cordis_inspect',
    description:
      'Read about the running dsh. Without arguments, lists the providers (tree, services, events, types, tools, slots, plugins). With a provider, gives its index, and with a name too, that entry in full.',
    parameters: z.object({ provider: z.string().optional(), name: z.string().optional() }),
    output,
    isConcurrencySafe: () => true,
    execute({ provider, name: entry }) {
      if (provider) return cordisInspect.query(provider, entry)
      return cordisInspect
        .list()
        .map(({ id, description }) => `${id}: ${description}`)
        .join('\n')
    },
    presentCall: ({ provider, name: entry }) => ({
      card: 'generic',
      kind: 'read',
      title: `Inspect ${provider || 'dsh'}${entry ? `: ${entry}` : ''}`,
    }),
  })
}

function createRunnerTools({ dynamicCordisRunner: runner }: Context): ToolDefinition[] {
  return [
    createTool({
      name: 'cordis_define',
      description:
        'Store a Cordis plugin for dsh, or its next version. Nothing runs until cordis_run. Look up services and events with cordis_inspect first.',
      parameters: NameParameters.extend({ description: z.string().max(200), code: z.string().describe(CODE) }),
      output,
      execute: (source) => `Stored version ${runner.define(source).version} of "${source.name}". It has not been run.`,
      presentCall: ({ name: id, code }) => ({ card: 'generic', kind: 'edit', title: `Define ${id}`, program: code }),
    }),
    createTool({
      name: 'cordis_run',
      description:
        'Start a stored plugin for this session, once the user has approved its code. It replaces the version that is running, which comes back if this one fails to start.',
      parameters: VersionParameters,
      output,
      async execute({ name: id, version: requestedVersion }, exec) {
        const { version, tools } = await runner.run(id, requestedVersion, exec)
        return `Version ${version} of "${id}" is running.${tools.length ? ` Its tools: ${tools.join(', ')}.` : ''}`
      },
      presentCall: ({ name: id }) => ({ card: 'generic', kind: 'execute', title: `Run ${id}` }),
    }),
    createTool({
      name: 'cordis_stop',
      description: 'Stop a plugin, and keep its code.',
      parameters: NameParameters,
      output,
      execute: async ({ name: id }) => ((await runner.stop(id)) ? `Stopped "${id}".` : `"${id}" was not running.`),
      presentCall: ({ name: id }) => ({ card: 'generic', title: `Stop ${id}` }),
    }),
    createTool({
      name: 'cordis_undefine',
      description: 'Stop a plugin, and forget all its versions.',
      parameters: NameParameters,
      output,
      execute: ({ name: id }) => runner.undefine(id).then(() => `Removed "${id}".`),
      presentCall: ({ name: id }) => ({ card: 'generic', title: `Remove ${id}` }),
    }),
  ]
}

function createSaveTool(ctx: Context): ToolDefinition {
  const runner = ctx.dynamicCordisRunner
  return createTool({
    name: 'cordis_save',
    description: 'Save a plugin as a bundle in a new folder, for the user to install. It then serves every session.',
    parameters: NameParameters.extend({
      version: z.int().min(1).optional().describe('Default: the running one, or else the latest'),
      folder: z.string().min(1).optional().describe('Default: dsh-<name>'),
    }),
    output,
    async execute({ name: id, version, folder: directory = toPackageName(id) }, exec) {
      const source = runner.get(id, version ?? runner.list().find((plugin) => plugin.name === id)?.running)
      const path = await saveBundle(ctx, exec, source, directory)
      const command = `dsh plugin --profile ${ctx.get('launch')?.profile ?? '<profile>'} add <that directory>`
      return `Saved version ${source.version} in ${path}. The user can read it, and install it with: ${command}`
    },
    presentCall: ({ name: id }) => ({ card: 'generic', kind: 'edit', title: `Save ${id} as a bundle` }),
  })
}
