import { createUserMessage, type Message, createTextBlock, getText } from '@dsh/llm'
import { type Fold, createVisibleMessageLookup, type Session } from '@dsh/session'
import { toSingleLine } from '@dsh/util'
import type { SkillSummary } from './skill.ts'

const PLUGIN = 'skill-catalog'
/** Every later request includes the catalogue, so all descriptions share this character budget. */
const CHARACTER_BUDGET = 16_000
const MAX_DESCRIPTION = 1024
const MIN_DESCRIPTION = 40

const isCatalog = ({ source }: Message): boolean => source.kind === 'plugin' && source.plugin === PLUGIN
const findLastCatalog = createVisibleMessageLookup(isCatalog)

/** Whether the session has ever received a skill catalogue. */
export const hadCatalog: Fold<boolean> = {
  init: () => false,
  apply: (state, event) => state || (event.type === 'user/message' && isCatalog(event.data)),
}

export function formatCatalog(skills: SkillSummary[]): string {
  if (!skills.length) return ''
  const maxLength = Math.min(MAX_DESCRIPTION, Math.floor(CHARACTER_BUDGET / skills.length))
  const lines = skills.map(({ name, description, whenToUse }) => {
    const text = whenToUse ? `${description} Use when: ${whenToUse}` : description
    return maxLength < MIN_DESCRIPTION ? `- ${name}` : `- ${name}: ${toSingleLine(text, maxLength)}`
  })
  const instruction = 'When one of these skills fits the task, load it with the skill tool before you start.'
  return [instruction, '<available_skills>', ...lines, '</available_skills>'].join('\n')
}

/** Creates a message with `catalog`, unless the history already has an identical one. */
export function createCatalogMessage(session: Session, catalog: string): Message | undefined {
  const previous = findLastCatalog(session)
  const text = catalog || 'The skills listed earlier are no longer available.'
  if (previous ? getText(previous.content) === text : !catalog) return undefined
  return createUserMessage({
    content: [createTextBlock(text)],
    source: { kind: 'plugin', plugin: PLUGIN, form: 'catalog' },
  })
}
