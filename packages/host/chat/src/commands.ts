import type {} from '@dsh/interaction'
import type { Context } from 'cordis'
import { registerPermissionsCommand } from './permissions-command.ts'
import { SETTINGS } from './setting-definitions.ts'
import { applySettings, getAgentSettings } from './settings.ts'

export const name = 'command-choices'
export const inject = ['agentDefaultModel', 'commands', 'llm', 'sandboxPolicy']

/** Registers `/model`, `/effort`, `/permission` and `/network`. Without an argument, each lists its valid values. */
export function apply(ctx: Context): void {
  ctx.inject(['permissionRules'], registerPermissionsCommand)
  for (const [name, setting] of SETTINGS) {
    ctx.commands.register({
      name,
      description: setting.description,
      input: { hint: setting.hint },
      async handler({ agent, rawInput }) {
        const currentSettings = getAgentSettings(ctx, agent)
        const value = rawInput.trim()
        if (!value) {
          const values = (await setting.listOptions(ctx, currentSettings)).map((option) => option.value)
          return {
            kind: 'success',
            text: `The ${name} is ${setting.formatValue(currentSettings)}. It can be ${values.join(', ')}.`,
          }
        }
        const change = await setting.parseValue(ctx, currentSettings, value)
        const settings = { ...getAgentSettings(ctx, agent), ...change }
        applySettings(ctx, agent, settings)
        await ctx.parallel('choices/picked', agent, settings)
        return { kind: 'success', text: `The ${name} is now ${setting.formatValue(settings)}.` }
      },
    })
  }
}
