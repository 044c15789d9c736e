import type { Prompt, SessionEntry } from '@dsh/api'
import { type ClientSessions, createSnapshotStore, type ReadonlyStore } from '@dsh/client-runtime'
import type { RemoteResult } from '@dsh/typert-protocol'
import type { Context } from 'cordis'
import { createRemoteStore } from './remote-store.ts'
import { type SessionSnapshot, createSessionSnapshot } from './nodes.ts'
import { createDerivedStore, memoize } from './stores.ts'

interface CompatSessions extends ClientSessions {
  list: ReadonlyStore<{ ids: string[]; byId: Record<string, Summary>; current: string | undefined }>
  /** Returns a context whose `conversation` service is bound to session `id`. */
  scope: (id: string | undefined) => Context
  scopeOf: (ctx: Context) => string | undefined
  binding: (id: string | undefined) => { sessionId: string | undefined; ctx: Context; session: SessionFacade }
}

interface SessionFacade extends ReadonlyStore<SessionSnapshot> {
  sessionId: string | undefined
  projections: { faceOf: (key: string) => ReadonlyStore<unknown> }
  prompt: (content: { type: string; text?: string }[], mode?: Prompt['mode']) => Promise<RemoteResult>
  command: (line: string) => Promise<RemoteResult>
  cancel: () => Promise<RemoteResult>
  rename: (title: string) => Promise<RemoteResult>
}

type Summary = ReturnType<typeof toSummary>

const SESSION_LIST_LIMIT = 200
const SCOPE = Symbol('session')

/** Returns `ctx.sessions`, typed with the members that `extendSessions` adds. */
export const getCompatSessions = (ctx: Context): CompatSessions => ctx.root.sessions as CompatSessions
export const isScope = (ctx: Context): boolean => SCOPE in ctx

export async function extendSessions(root: Context): Promise<void> {
  const { remote } = root
  const sessions = getCompatSessions(root)
  const sessionListStore = createRemoteStore(root, 'sessions', () =>
    remote.sessions.list(undefined, 0, SESSION_LIST_LIMIT),
  )
  const currentEntryStore = createCurrentEntryStore(root)

  sessions.list = createDerivedStore(
    [sessionListStore, currentEntryStore, sessions.current],
    (storedEntries, currentEntry, current) => {
      const entries = [...(storedEntries ?? [])]
      // The current session may be beyond the list limit, or created after the last fetch.
      if (currentEntry && !entries.some(({ id }) => id === currentEntry.id)) entries.unshift(currentEntry)
      const byId = Object.fromEntries(entries.map((entry) => [entry.id, toSummary(entry)]))
      return { ids: entries.map(({ id }) => id), byId, current, phase: storedEntries ? 'ready' : 'pending' }
    },
  )
  sessions.binding = memoize((sessionId) => ({
    sessionId,
    ctx: root.extend({ [SCOPE]: sessionId }),
    session: createSessionFacade(root, sessionId),
  }))
  sessions.scope = (id) => sessions.binding(id).ctx
  sessions.scopeOf = (ctx) => Reflect.get(ctx, SCOPE) as string | undefined
  Object.assign(sessions, { sessionOf: (ctx: Context) => sessions.binding(sessions.scopeOf(ctx)).session })
  await sessionListStore.refresh()
}

function toSummary({ id, title, cwd, updatedAt, status }: Omit<SessionEntry, 'pinned'>) {
  return { id, title, displayTitle: title || id, cwd, updatedAt, running: status !== 'idle', blank: false }
}

/** Returns a store of the current session's entry. It updates only when `id`, `title` or `status` changes. */
function createCurrentEntryStore({ sessions }: Context): ReadonlyStore<SessionEntry | undefined> {
  const store = createSnapshotStore<SessionEntry | undefined>(undefined)
  let unsubscribe: (() => void) | undefined
  function subscribeToCurrentSession(): void {
    const conversation = sessions.conversation(sessions.current.getSnapshot())
    function updateEntry(): void {
      const { state } = conversation.getSnapshot()
      const previousEntry = store.getSnapshot()
      if (
        state?.id === previousEntry?.id &&
        state?.title === previousEntry?.title &&
        state?.status === previousEntry?.status
      )
        return
      store.set(state && { ...state, updatedAt: Date.now(), pinned: false })
    }
    unsubscribe?.()
    unsubscribe = conversation.subscribe(updateEntry)
    updateEntry()
  }
  sessions.current.subscribe(subscribeToCurrentSession)
  subscribeToCurrentSession()
  return store
}

function createSessionFacade({ sessions, remote }: Context, sessionId: string | undefined): SessionFacade {
  const conversation = sessions.conversation(sessionId)
  const id = sessionId ?? ''
  return {
    ...createDerivedStore([conversation], (snapshot) => createSessionSnapshot(sessionId, snapshot)),
    sessionId,
    projections: {
      faceOf: memoize((key: string) => createDerivedStore([conversation], ({ state }) => state?.projections[key])),
    },
    async prompt(content, mode) {
      if (content.some(({ type }) => type !== 'text'))
        return {
          ok: false,
          error: { code: 'invalid-arguments', message: 'A client plugin can send only text content.' },
        }
      const result = await remote.chat.send(id, { text: content.map(({ text }) => text).join('\n'), mode })
      return result.ok ? { ok: true, value: { accepted: true } } : result
    },
    async command(line) {
      const result = await remote.chat.runCommand(id, line)
      return result.ok ? { ok: true, value: { matched: result.value } } : result
    },
    cancel: () => remote.chat.stop(id),
    rename: (title) => remote.sessions.rename(id, title),
  }
}
