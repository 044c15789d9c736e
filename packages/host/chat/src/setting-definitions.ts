import { type Agent } from '@dsh/agent'
import { PERMISSION_MODES } from '@dsh/sandbox'
import type {} from '@dsh/settings'
import type { Context } from 'cordis'
import type { Choices } from './items.ts'
import { resolveModelName } from './model-name.ts'

declare module 'cordis' {
  interface Events {
    /** Parallel. The user has changed a session's model or permissions with a command. */
    'choices/picked'(agent: Agent, choices: Choices): void | Promise<void>
  }
}

interface Option {
  value: string
  description?: string
}

/** A user-selectable session setting. The context must have `agentDefaultModel`, `llm` and `sandboxPolicy`. */
export interface Setting {
  description: string
  hint: string
  formatValue(settings: Choices): string
  listOptions(ctx: Context, settings: Choices): Promise<Option[]>
  /** Throws if `value` is invalid. */
  parseValue(ctx: Context, settings: Choices, value: string): Promise<Partial<Choices>>
}

const MODES = {
  'read-only': 'Asks before it changes anything',
  'workspace-write': 'Changes the workspace, and asks for more',
  'danger-full-access': 'No sandbox, and no questions',
}

const model: Setting = {
  description: 'Choose the model',
  hint: '[provider/]id',
  formatValue: (settings) => `${settings.provider}/${settings.model}`,
  async listOptions(ctx) {
    const lists = ctx.llm.listProviders().map(async ({ id, keyRef, defaultModel }) => {
      const isReady = keyRef === undefined || (await ctx.get('credentials')?.describe(keyRef))?.configured
      // One entry is enough to show that the provider exists, and its catalogue stays unloaded.
      if (!isReady && defaultModel) return [{ value: `${id}/${defaultModel}`, description: `needs ${keyRef}` }]
      // A failure of `listModels` in one provider must not fail the entire list.
      const models = await ctx.llm.listModels(id).catch(() => [])
      return models.map((info) => ({ value: `${id}/${info.id}`, description: isReady ? undefined : `needs ${keyRef}` }))
    })
    return (await Promise.all(lists)).flat().sort((a, b) => Number(!!a.description) - Number(!!b.description))
  },
  async parseValue(ctx, settings, value) {
    const { provider = settings.provider, model } = await resolveModelName(ctx, value, () => settings.provider)
    const { reasoning } = await ctx.llm.resolveModelInfo(provider, model)
    return { provider, model, effort: reasoning?.efforts.find(({ id }) => id === settings.effort)?.id }
  },
}

const effort = createEnumSetting({
  description: 'Choose the reasoning effort',
  hint: '[level]',
  formatValue: (settings) => settings.effort ?? 'default',
  async listOptions({ llm }, settings) {
    const { reasoning } = await llm.resolveModelInfo(settings.provider, settings.model)
    return ['default', ...(reasoning?.efforts.map(({ id }) => id) ?? [])].map((value) => ({ value }))
  },
  toChange: (value) => ({ effort: value === 'default' ? undefined : value }),
})

const permission = createEnumSetting({
  description: 'Choose what the agent may do without asking',
  hint: '[mode]',
  formatValue: (settings) => settings.mode,
  listOptions: async () => PERMISSION_MODES.map((value) => ({ value, description: MODES[value] })),
  toChange: (value) => ({ mode: value as Choices['mode'] }),
})

const network = createEnumSetting({
  description: 'Allow commands to access the network',
  hint: '[on | off]',
  formatValue: (settings) => (settings.network ? 'on' : 'off'),
  listOptions: async () => [{ value: 'off' }, { value: 'on' }],
  toChange: (value) => ({ network: value === 'on' }),
})

/** Keyed by command name. */
export const SETTINGS: ReadonlyMap<string, Setting> = new Map(Object.entries({ model, effort, permission, network }))

/** Creates a setting that accepts only the values in its options. */
function createEnumSetting({
  toChange,
  ...setting
}: Omit<Setting, 'parseValue'> & { toChange: (value: string) => Partial<Choices> }): Setting {
  return {
    ...setting,
    async parseValue(ctx, settings, value) {
      const values = (await setting.listOptions(ctx, settings)).map((option) => option.value)
      if (values.includes(value)) return toChange(value)
      throw new Error(`"${value}" is not one of ${values.join(', ')}.`)
    },
  }
}
