import type { Agent } from '@dsh/agent'
import type { CommandDefinition } from '@dsh/interaction'
import { createUserMessage, createTextBlock } from '@dsh/llm'
import { type Disposer, getErrorMessage, toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import type {} from './service.ts'
import { isUserInvocable, type SkillSummary } from './skill.ts'

export const name = 'command-skills'
export const inject = ['skills', 'commands', 'agents']

/** Registers each user-invocable skill as a command. A skill never shadows another command. */
export function apply(ctx: Context): void {
  /** The commands of each agent, and under `undefined` those that need no project. */
  const menus = new Map<Agent | undefined, Map<string, { description: string; dispose: Disposer }>>()
  const skillCommands = new WeakSet<CommandDefinition>()
  const { commands, skills, logger } = ctx

  async function refreshMenu(agent: Agent | undefined): Promise<void> {
    const listed = await skills.list({ cwd: agent?.session.header.cwd, scope: agent })
    const menu = menus.get(agent)
    if (!menu) return
    const expectedCommands = new Map(
      listed.filter(isUserInvocable).map((skill) => [skill.name, createSkillCommand(skill)]),
    )
    for (const [key, { description, dispose }] of menu) {
      if (expectedCommands.get(key)?.description === description) continue
      menu.delete(key)
      dispose()
    }
    for (const [key, command] of expectedCommands) {
      const existing = commands.find(agent, key)
      if (menu.has(key) || (existing && !skillCommands.has(existing)) || !/^[a-z]/.test(key)) continue
      skillCommands.add(command)
      const registry = agent ? agent.ctx.get('commands')! : commands
      menu.set(key, { description: command.description, dispose: registry.register(command) })
    }
  }

  function scheduleRefresh(agent: Agent | undefined): void {
    if (!menus.has(agent)) menus.set(agent, new Map())
    refreshMenu(agent).catch((error: unknown) => logger.warn('Skills cannot be listed: %s', getErrorMessage(error)))
  }

  for (const agent of [undefined, ...ctx.agents.list()]) scheduleRefresh(agent)
  ctx.on('agent/created', ({ agent }) => scheduleRefresh(agent))
  ctx.on('agent/disposed', ({ agent }) => void menus.delete(agent))
  ctx.on('skills/change', () => [...menus.keys()].forEach(scheduleRefresh))
  // A turn may have written or removed a skill.
  ctx.on('agent/status', ({ agent, status }) => {
    if (status === 'idle' && menus.has(agent)) [undefined, agent].forEach(scheduleRefresh)
  })
  ctx.effect(() => () => {
    for (const menu of menus.values()) for (const { dispose } of menu.values()) dispose()
    menus.clear()
  })
}

/** The command only forwards the line: `tool-skill` adds the skill, as it does for a line from any app. */
function createSkillCommand(skill: SkillSummary): CommandDefinition {
  return {
    name: skill.name,
    description: toSingleLine(skill.description, 200),
    input: { hint: '[request]', images: true },
    handler({ agent, rawInput, attachments }) {
      const content = [createTextBlock(`/${skill.name}${rawInput}`), ...attachments]
      agent.followup(createUserMessage({ content, source: { kind: 'user' } }))
      return { kind: 'success' }
    },
  }
}
