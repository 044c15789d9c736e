import type { Agent } from '@dsh/agent'
import { createUserMessage, type Message, createTextBlock, getText } from '@dsh/llm'
import { position } from '@dsh/session'
import type {} from '@dsh/system-prompt'
import { createTool } from '@dsh/tools'
import type { Context } from 'cordis'
import * as z from 'zod'
import { createCatalogMessage, formatCatalog, hadCatalog } from './catalog.ts'
import { renderSkillContent } from './render.ts'
import { listRetainedSkills, SKILL_PLUGIN, SKILL_TOOL } from './retention.ts'
import type {} from './service.ts'
import { isModelInvocable, isSkillName, isUserInvocable, type SkillQuery } from './skill.ts'

export const name = SKILL_PLUGIN
export const inject = ['skills', 'tools']

/**
 * Sends the skill catalogue to the model, and loads a skill when the model calls the tool or the user writes `/name`.
 * The catalogue is a message rather than part of the tool, so a change to it does not invalidate the prompt cache.
 */
export function apply(ctx: Context): void {
  let catalogs = new WeakMap<Agent, { turn: number; text: string }>()
  ctx.on('skills/change', () => void (catalogs = new WeakMap()))
  ctx.tools.register(createSkillTool(ctx))
  ctx.on('compaction/retain', (session, items) => void items.push(...listRetainedSkills(session)))

  /** Files may change at any time, but are read once per turn. */
  async function getCatalog(agent: Agent, signal: AbortSignal | undefined): Promise<string> {
    const { turn } = agent.session.fold(position).stepRef
    const cache = catalogs
    if (cache.get(agent)?.turn !== turn) {
      const skills = ctx.tools.get(SKILL_TOOL, agent) ? await ctx.skills.list(createQuery(agent, signal)) : []
      cache.set(agent, { turn, text: formatCatalog(skills.filter(isModelInvocable)) })
    }
    return cache.get(agent)!.text
  }

  ctx.on('system-prompt/assemble', async (assembly, { agent, signal }, next) => {
    // Once offered, the tool stays, since any change to the tool list invalidates the provider's cache.
    if (!agent || !(agent.session.fold(hadCatalog) || (await getCatalog(agent, signal)))) {
      assembly.tools = assembly.tools.filter((tool) => tool.name !== SKILL_TOOL)
    }
    return next()
  })

  ctx.on('agent/pre-step', async ({ agent, signal }, next) => {
    const decision = await next()
    if (decision.kind === 'reject') return decision
    const catalog = createCatalogMessage(agent.session, await getCatalog(agent, signal))
    const messages = catalog ? [catalog] : []
    for (const message of decision.messages)
      messages.push(...(await loadInvokedSkill(ctx, message, agent, signal)), message)
    return { kind: 'enter', messages }
  })
}

function createQuery(agent: Agent | undefined, signal: AbortSignal | undefined): SkillQuery {
  return { cwd: agent?.session.header.cwd, scope: agent, signal }
}

function createSkillTool(ctx: Context) {
  return createTool({
    name: SKILL_TOOL,
    aliases: { skill: 'name', skill_name: 'name' },
    description: 'Load the instructions of a skill from <available_skills>.',
    parameters: z.object({ name: z.string() }),
    output: { schema: z.string(), render: (_args, text) => [createTextBlock(text)] },
    isConcurrencySafe: () => true,
    async execute({ name: skillName }, { agent, signal }) {
      const skill = await ctx.skills.get(skillName, createQuery(agent, signal))
      if (!skill) throw new Error(`There is no skill "${skillName}". Use a name from <available_skills>.`)
      if (!isModelInvocable(skill)) throw new Error(`Only the user can start the skill "${skillName}".`)
      return renderSkillContent(skill)
    },
    presentCall: ({ name: skillName }) => ({ card: 'generic', title: `Skill ${skillName}` }),
  })
}

/** Returns a message with the skill that a user `message` invokes with a leading `/name`, if any. */
async function loadInvokedSkill(ctx: Context, message: Message, agent: Agent, signal: AbortSignal): Promise<Message[]> {
  const line = message.source.kind === 'user' ? getText(message.content) : ''
  const [, skillName, input = ''] = /^\/(\S+)(.*)$/s.exec(line) ?? []
  const skill = isSkillName(skillName) ? await ctx.skills.get(skillName, createQuery(agent, signal)) : undefined
  if (!skill || !isUserInvocable(skill)) return []
  const content = skill.content.replaceAll('$ARGUMENTS', () => input.trim())
  const text = `The user started this skill. Follow it.\n${renderSkillContent({ ...skill, content })}`
  const source = { kind: 'plugin', plugin: name, form: 'instructions', summary: skill.path ?? skill.name } as const
  return [createUserMessage({ content: [createTextBlock(text)], source })]
}
