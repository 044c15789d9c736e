import { dirname, join, relative, resolve, sep } from 'node:path'
import type { Agent } from '@dsh/agent'
import type {} from '@dsh/boot'
import { findProjectRoot } from '@dsh/fs'
import { createUserMessage, createTextBlock, getText, type Message } from '@dsh/llm'
import type { Fold, SessionEvent } from '@dsh/session'
import type {} from '@dsh/tools'
import { isRecord } from '@dsh/util'
import type { Context } from 'cordis'
import { readInstructions, readUserInstructions, type Instructions } from './instruction-files.ts'

export const name = 'agent-instructions'
export const inject = ['fs']

/** The latest message about each file, by path. */
const sentInstructions: Fold<ReadonlyMap<string, SessionEvent<'user/message'>>> = {
  init: () => new Map(),
  apply(state, event) {
    if (event.type !== 'user/message') return state
    const { source } = event.data
    const path = source.kind === 'plugin' && source.plugin === name ? source.summary : undefined
    return path === undefined ? state : new Map(state).set(path, event)
  },
}

interface TrackingState {
  root: string
  /** The directories whose instructions apply, outermost first, and whether each was read in this turn. */
  directories: Map<string, boolean>
  generation: number
}

/**
 * Sends the user's and the project's `AGENTS.md` and `CLAUDE.md`, and a subdirectory's once a tool accesses it.
 * They are messages rather than system prompt, so an edit adds one message and does not invalidate the cache.
 */
export function apply(ctx: Context): void {
  const tracked = new WeakMap<Agent, TrackingState>()

  async function getTrackingState(agent: Agent, cwd: string): Promise<TrackingState> {
    let tracking = tracked.get(agent)
    if (!tracking) {
      tracking = { root: await findProjectRoot(ctx.fs, cwd), directories: new Map(), generation: 0 }
      trackDirectory(tracking, cwd)
      tracked.set(agent, tracking)
    }
    return tracking
  }

  async function collectInstructions(tracking: TrackingState, shouldReadAll: boolean): Promise<Instructions[]> {
    const instructions = shouldReadAll ? await readUserInstructions(ctx) : []
    for (const [directory, isRead] of tracking.directories) {
      if (isRead && !shouldReadAll) continue
      tracking.directories.set(directory, true)
      instructions.push(...(await readInstructions(ctx, directory, tracking.root)))
    }
    return instructions
  }

  ctx.on('tools/result', ({ agent, arguments: args }, { isError }) => {
    const tracking = agent && tracked.get(agent)
    if (!tracking || isError || !isRecord(args) || typeof args.file_path !== 'string') return
    trackDirectory(tracking, dirname(resolve(agent.session.header.cwd!, args.file_path)))
  })

  ctx.on('agent/pre-step', async ({ agent, step }, next) => {
    const decision = await next()
    const { header, surface } = agent.session
    if (decision.kind === 'reject' || !header.cwd) return decision
    const tracking = await getTrackingState(agent, header.cwd)
    // Files may have changed between turns, and compaction may have removed them from the history.
    const shouldReadAll = step === 1 || tracking.generation !== surface.replaceGeneration
    tracking.generation = surface.replaceGeneration
    const newMessages = (await collectInstructions(tracking, shouldReadAll))
      .map(createInstructionsMessage)
      .filter((message) => !isInHistory(agent, message))
    return { kind: 'enter', messages: [...newMessages, ...decision.messages] }
  })
}

/** Tracks each directory from `root` down to `directory`, if it is inside `root`. */
function trackDirectory({ root, directories }: TrackingState, directory: string): void {
  if (directories.has(directory)) return
  const parts = relative(root, directory).split(sep)
  if (parts[0] === '..' || parts.includes('node_modules')) return
  for (let depth = 0; depth <= parts.length; depth++) {
    const path = join(root, ...parts.slice(0, depth))
    if (!directories.has(path)) directories.set(path, false)
  }
}

function createInstructionsMessage({ path, text }: Instructions): Message {
  return createUserMessage({
    content: [createTextBlock(`Follow these instructions, from ${path}:\n<instructions>\n${text}\n</instructions>`)],
    source: { kind: 'plugin', plugin: name, form: 'instructions', summary: path },
  })
}

function isInHistory({ session }: Agent, { source, content }: Message): boolean {
  const event = source.kind === 'plugin' ? session.fold(sentInstructions).get(source.summary!) : undefined
  return event !== undefined && session.surface.has(event.seq) && getText(event.data.content) === getText(content)
}
