import { ConfigError, mountSubtree, parseRows, suggestName } from '@dsh/boot'
import { CodedError } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { listPresetIds, readPresetDirectory, type Preset } from './directory.ts'
import { DEFAULT_PRESET } from './index.ts'
import { BUILTIN_PRESETS } from './builtin.ts'

export const name = 'agent-presets'
export const inject = ['loader']

export const Config = z.strictObject({ root: z.string().min(1) })

/** Provides the built-in presets and the directories in `root`, which are read at each use so edits need no restart. */
export function apply(ctx: Context, { root }: z.output<typeof Config>): void {
  const listIds = (): string[] => [...new Set([...BUILTIN_PRESETS.map(({ id }) => id), ...listPresetIds(root)])]

  async function findPreset(id: string): Promise<Preset> {
    const builtin = getBuiltinPreset(id)
    if (builtin) return builtin
    const availableIds = listIds()
    if (availableIds.includes(id)) return readPresetDirectory(root, id)
    const hint =
      suggestName(id, availableIds) ??
      `The presets are ${availableIds.join(', ')}. Custom presets are read from ${root}.`
    throw new CodedError('UNKNOWN_PRESET', `There is no preset "${id}". ${hint}`)
  }

  ctx.provide('agentPresets', {
    async list() {
      const presets = await Promise.all(
        listIds().map(async (id) => getBuiltinPreset(id) ?? readPresetDirectory(root, id)),
      )
      const customPresets = presets.splice(BUILTIN_PRESETS.length).sort((a, b) => (a.order ?? 0) - (b.order ?? 0))
      return [...presets, ...customPresets].map(({ info }) => info)
    },
    resolve: async (id = DEFAULT_PRESET) => (await findPreset(id)).info,
    async mount(agentCtx, id = DEFAULT_PRESET) {
      const { info, rows } = await findPreset(id)
      if (info.problem) throw createBrokenPresetError(id, info.problem)
      if (!rows.length) return
      await mountSubtree(ctx.loader, agentCtx, rows).catch((error: unknown) => {
        throw error instanceof ConfigError ? createBrokenPresetError(id, error.message, error) : error
      })
    },
  })
}

function getBuiltinPreset(id: string): Preset | undefined {
  const match = BUILTIN_PRESETS.find((preset) => preset.id === id)
  if (!match) return undefined
  const { rows, ...info } = match
  return { info, rows: parseRows({ file: '@dsh/presets', value: rows }) }
}

function createBrokenPresetError(id: string, reason: string, cause?: unknown): CodedError {
  return new CodedError('BROKEN_PRESET', `The preset "${id}" cannot start: ${reason}`, { cause })
}
