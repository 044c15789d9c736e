import type { RetainedContext } from '@dsh/compaction'
import { getText, getToolCalls } from '@dsh/llm'
import type { Fold, Session } from '@dsh/session'
import { RUN_CODE } from '@dsh/tools'

export const SKILL_TOOL = 'skill'
export const SKILL_PLUGIN = 'tool-skill'

interface LoadedSkill {
  /** As the model received it most recently. */
  text: string
  sourceSeqs: number[]
  /** The turn in which the user last started it with a slash command. */
  userTurn?: number
}

interface SkillLog {
  turn: number
  /** The calls in the latest reply that invoke the skill tool, directly or from a program. */
  callIds: string[]
  skills: Map<string, LoadedSkill>
}

const skillLog: Fold<SkillLog> = {
  init: () => ({ turn: 0, callIds: [], skills: new Map() }),
  apply(log, { type, data, seq, surfaceOp }) {
    if (type === 'turn/start') return { ...log, turn: data.turn }
    if (surfaceOp !== 'append') return log
    if (type === 'assistant/message') {
      const calls = getToolCalls(data.message.content).filter(
        (call) =>
          call.name === SKILL_TOOL || (call.name === RUN_CODE && call.arguments.includes(`tools.${SKILL_TOOL}`)),
      )
      return { ...log, callIds: calls.map(({ id }) => id) }
    }
    if (type === 'user/message' && data.source.kind === 'plugin' && data.source.plugin === SKILL_PLUGIN)
      return recordLoad(log, getText(data.content), seq, log.turn)
    const [result] = type === 'tool/result' ? data.message.content : []
    const isLoad = result?.type === 'tool-result' && !result.isError && log.callIds.includes(result.toolCallId)
    return isLoad ? recordLoad(log, getText(result.content), seq) : log
  },
}

/** The skills that the model or the user loaded in `session`. Those that the user started in this turn rank first. */
export function listRetainedSkills(session: Session): RetainedContext[] {
  const { skills, turn } = session.fold(skillLog)
  return [...skills].map(([name, { text, sourceSeqs, userTurn }]) => {
    const remedy = userTurn === undefined ? '' : `, or, if only the user can start it, ask for /${name}`
    return {
      text,
      sourceSeqs,
      priority: userTurn === turn ? 1 : 0,
      omissionNotice: `[The skill "${name}" (${text.length} characters) was dropped, because it does not fit in the context. If you still need it, load it again with the skill tool${remedy}.]`,
    }
  })
}

function recordLoad(log: SkillLog, text: string, seq: number, userTurn?: number): SkillLog {
  // A program may return the skill inside a JSON value, where the quotes are escaped.
  const name = /<skill_content name=\\?"([^"\\]+)\\?">/.exec(text)?.[1]
  if (!name) return log
  const previous = log.skills.get(name)
  const skill = { text, sourceSeqs: [...(previous?.sourceSeqs ?? []), seq], userTurn: userTurn ?? previous?.userTurn }
  return { ...log, skills: new Map(log.skills).set(name, skill) }
}
