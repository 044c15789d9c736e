import type { Skill, SkillResourceBase } from './skill.ts'

/** A skill as the model reads it. */
export function renderSkillContent(skill: Pick<Skill, 'name' | 'content' | 'resourceBase'>): string {
  return [
    `<skill_content name="${skill.name.replaceAll(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)}">`,
    '<skill_resources>',
    describeResourceBase(skill.resourceBase),
    '</skill_resources>',
    '<skill_instructions>',
    skill.content,
    '</skill_instructions>',
    '</skill_content>',
  ].join('\n')
}

function describeResourceBase(base: SkillResourceBase | undefined): string {
  if (base?.kind === 'directory') return `Relative paths below start from ${base.path}`
  if (base?.kind === 'url') return `Relative links below start from ${base.url}`
  return base?.description ?? 'None.'
}
