import { createUserMessage, createTextBlock, getText, type Message } from '@dsh/llm'
import { createVisibleMessageLookup, type Session } from '@dsh/session'
import { joinParts, type PromptPart } from '@dsh/system-prompt'

const PLUGIN = 'system-prompt'

const getLastSnapshot = createVisibleMessageLookup(({ source }) => source.kind === 'plugin' && source.plugin === PLUGIN)

/** Creates a message from `sections`. Returns `undefined` if the visible history already has an identical snapshot. */
export function createContextSnapshot(session: Session, sections: PromptPart[]): Message | undefined {
  const previous = getLastSnapshot(session)
  const text = `<context>\n${joinParts(sections) || 'The earlier context no longer applies.'}\n</context>`
  if (previous ? getText(previous.content) === text : !sections.length) return undefined
  return createUserMessage({
    content: [createTextBlock(text)],
    source: { kind: 'plugin', plugin: PLUGIN, form: 'snapshot', sections },
  })
}
