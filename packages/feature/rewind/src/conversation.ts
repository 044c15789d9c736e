import { randomUUID } from 'node:crypto'
import { Inbox } from '@dsh/agent'
import { createUserMessage, createTextBlock, getText, type Message } from '@dsh/llm'
import { closeTurn, createForkOptions, Session, SESSION_FORMAT_VERSION, type Fold } from '@dsh/session'
import type { SessionPersistence } from '@dsh/session-persistence'
import type {} from '@dsh/session-title'
import { CodedError } from '@dsh/util'
import type {} from '@dsh/workspace'
import type { Context } from 'cordis'
import type { FileAction, RewindPoint } from './index.ts'

const MAX_NOTICE_PATHS = 30

const pointsFold: Fold<{ turn: number; rewindPoints: RewindPoint[] }> = {
  init: () => ({ turn: 0, rewindPoints: [] }),
  apply(state, { type, data, time, surfaceOp }) {
    if (type === 'turn/start') state.turn = data.turn
    const { turn, rewindPoints } = state
    if (
      type === 'user/message' &&
      surfaceOp === 'append' &&
      data.source.kind === 'user' &&
      rewindPoints.at(-1)?.turn !== turn
    )
      rewindPoints.push({ turn, time, text: getText(data.content), message: data })
    return state
  },
}

export function listRewindPoints(session: Session): RewindPoint[] {
  return [...session.fold(pointsFold).rewindPoints]
}

export function getRewindPoint(session: Session, turn: number): RewindPoint {
  const { rewindPoints } = session.fold(pointsFold)
  const point = rewindPoints.find((candidate) => candidate.turn === turn)
  if (point) return point
  const last = rewindPoints.at(-1)?.turn
  const hint = last ? `Its turns count from 1, and its last message is in turn ${last}.` : 'It has no messages.'
  throw new CodedError('NO_SUCH_TURN', `The session has no turn ${turn} with a message of yours. ${hint}`)
}

export function getPersistence(ctx: Context): SessionPersistence {
  const persistence = ctx.get('sessionPersistence')
  if (persistence) return persistence
  throw new CodedError('NO_PERSISTENCE', 'This profile stores no sessions: its session-persistence row is off.')
}

/** The live session, or a copy of the stored one. */
export async function readSession(ctx: Context, id: string): Promise<Session> {
  const loadedSession = ctx.sessions.get(id)
  if (loadedSession) return loadedSession
  const { meta, events } = await getPersistence(ctx).inspect(id)
  return new Session(meta, events)
}

/** Stores a fork with the events before `turn` that supersedes `session`, and resolves to its id. */
export async function storeFork(ctx: Context, session: Session, turn: number): Promise<string> {
  const { header, events } = session
  const { seed, meta } = createForkOptions(header, events, turn)
  const fork = new Session({ version: SESSION_FORMAT_VERSION, id: randomUUID(), createdAt: Date.now(), ...meta }, seed)
  // Queued input is discarded with the rewound turns.
  new Inbox(fork, () => {}).clear()
  inheritIdentity(session, fork)
  // The successor is written last, so that `--continue` selects it.
  await updateSession(ctx, session.id, (original) => original.append('session/superseded', { by: fork.id }))
  await getPersistence(ctx).create(fork.header)
  await getPersistence(ctx).append(fork.id, fork.events)
  await movePin(ctx, session.id, fork.id)
  return fork.id
}

/** Makes `originalId` the current branch again, and `fork` an earlier one. */
export async function restoreBranch(ctx: Context, fork: Session, originalId: string): Promise<void> {
  await updateSession(ctx, fork.id, (session) => session.append('session/superseded', { by: originalId }))
  await updateSession(ctx, originalId, (original) => inheritIdentity(fork, original))
  await movePin(ctx, fork.id, originalId)
}

/** The ids of the sessions that `session` supersedes, oldest first. */
export function listBranchIds(session: Session): string[] {
  return session.events.findLast((event) => event.type === 'session/branches')?.data.branches ?? []
}

function inheritIdentity(source: Session, target: Session): void {
  const branches = [...listBranchIds(source), source.id].filter((id) => id !== target.id)
  target.append('session/branches', { branches })
  const titles = source.events.filter((event) => event.type === 'session/title')
  const title = titles.findLast(({ data }) => data.source === 'user') ?? titles.at(-1)
  if (title) target.append('session/title', title.data)
}

async function movePin(ctx: Context, sourceId: string, targetId: string): Promise<void> {
  const registry = ctx.get('workspaceRegistry')
  if (!registry?.pinnedSessionIds().includes(sourceId)) return
  await registry.setPinned(targetId, true)
  await registry.setPinned(sourceId, false)
}

/** Stores the events that `update` appends to the live or stored session `id`. */
async function updateSession(ctx: Context, id: string, update: (session: Session) => unknown): Promise<void> {
  const session = await readSession(ctx, id)
  const isLive = ctx.sessions.get(id) === session
  const storedSeq = session.seq
  if (!isLive) closeTurn(session, { kind: 'interrupted' })
  update(session)
  await (isLive ? ctx.sessions.flush(session) : getPersistence(ctx).append(id, session.snapshotEvents(storedSeq)))
}

/** Notifies the model, at its next step, that `files` were modified by a rewind. */
export async function notifyModel(ctx: Context, id: string, files: FileAction[], summary: string): Promise<void> {
  if (!files.length) return
  const message = createNotice(files, summary)
  const agent = ctx.agents.get(id)
  if (agent) {
    agent.inject(message)
    return ctx.sessions.flush(agent.session)
  }
  await updateSession(ctx, id, (session) => new Inbox(session, () => {}).append('next-step', message))
}

function createNotice(files: FileAction[], summary: string): Message {
  const lines = files.slice(0, MAX_NOTICE_PATHS).map(({ action, path }) => `${action} ${JSON.stringify(path)}`)
  if (files.length > lines.length) lines.push(`and ${files.length - lines.length} more`)
  return createUserMessage({
    content: [
      createTextBlock(`${summary}, by the user. Read these files again before you rely on them:\n${lines.join('\n')}`),
    ],
    source: { kind: 'plugin', plugin: 'rewind', form: 'notice', summary },
  })
}
