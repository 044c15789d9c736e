import type { Choices, Frame, Prompt, SessionStatus, Topic } from '@dsh/api'
import api from '@dsh/api/remote'
import type { TypertRemoteMap } from '@dsh/typert-protocol'
import type { Context } from 'cordis'
import { useClient } from './client.ts'
import { EventSocket } from './event-socket.ts'
import { unwrap } from './remote.ts'
import { ConversationFeed, type Conversation } from './sessions-conversation.ts'
import { createSnapshotStore, useStore, type ReadonlyStore, type SnapshotStore } from './store.ts'

export type { Conversation }

declare module 'cordis' {
  interface Context {
    sessions: ClientSessions
  }
}

/** The options of a new session. Omitted fields use the defaults. */
export interface NewSession {
  cwd?: string
  preset?: string
  choices?: Choices
}

export interface ClientSessions {
  /** The session id in the URL, `/s/<id>`. */
  current: ReadonlyStore<string | undefined>
  /** Navigates to the session `id`, or to the new-session page if `id` is undefined. */
  open: (id?: string) => void
  /** The store is loaded and kept up to date while it has a subscriber. */
  conversation: (id: string | undefined) => ReadonlyStore<Conversation>
  loadEarlier: (id: string) => Promise<void>
  reload: (id: string) => Promise<void>
  /** The latest title and status of each session that has changed since the page loaded. */
  statuses: ReadonlyStore<Readonly<Record<string, { title: string; status: SessionStatus }>>>
  /** A counter for each topic, incremented when the topic's data must be refetched. */
  revisions: ReadonlyStore<Readonly<Record<Topic, number>>>
  draft: SnapshotStore<NewSession>
  /** Creates a session from `draft`, without navigating to it. */
  create: () => Promise<string>
  /** If `id` is undefined, creates a session and navigates to it. Throws a `CodedError` on failure. */
  send: (id: string | undefined, prompt: Prompt) => Promise<string>
}

const NO_CONVERSATION = createSnapshotStore<Conversation>({ items: [] })
const TOPICS = ['sessions', 'workspaces', 'settings', 'commands', 'plugins', 'jobs', 'mcp'] as const

export const getSessionPath = (id: string): string => `/s/${encodeURIComponent(id)}`

export function useConversation<Selected>(
  id: string | undefined,
  selector: (conversation: Conversation) => Selected,
): Selected {
  return useStore(useClient().sessions.conversation(id), selector)
}

export const sessions = {
  name: 'sessions',
  inject: ['connection', 'remote', 'router'],
  async apply(ctx: Context): Promise<void> {
    await ctx.remote.$mount(api)
    const remote = {
      chat: ctx.get('remote.chat', false),
      sessions: ctx.get('remote.sessions', false),
    } as TypertRemoteMap
    const { router } = ctx
    const feeds = new FeedManager(ctx, remote.chat)
    const draft = createSnapshotStore<NewSession>({})
    const openSession = (id?: string): void => router.navigate(id === undefined ? '/' : getSessionPath(id))

    async function createSession(): Promise<string> {
      const { cwd = '', preset, choices } = draft.getSnapshot()
      return unwrap(await remote.sessions.create(cwd, preset, choices))
    }

    ctx.provide('sessions', {
      current: { subscribe: router.path.subscribe, getSnapshot: () => parseSessionId(router.path.getSnapshot()) },
      open: openSession,
      conversation: (id) => (id === undefined ? NO_CONVERSATION : feeds.getStore(id)),
      loadEarlier: async (id) => feeds.activeFeeds.get(id)?.loadEarlier(),
      reload: async (id) => feeds.activeFeeds.get(id)?.load(),
      statuses: feeds.statuses,
      revisions: feeds.revisions,
      draft,
      create: createSession,
      async send(sessionId, prompt) {
        const id = sessionId ?? (await createSession())
        unwrap(await remote.chat.send(id, prompt))
        if (sessionId === undefined) openSession(id)
        return id
      },
    } satisfies ClientSessions)
  },
}

/** Routes the socket's frames to the stores that they change. */
class FeedManager {
  readonly activeFeeds = new Map<string, ConversationFeed>()
  readonly statuses = createSnapshotStore<Record<string, { title: string; status: SessionStatus }>>({})
  readonly revisions = createSnapshotStore(
    Object.fromEntries(TOPICS.map((topic) => [topic, 0])) as Record<Topic, number>,
  )
  private readonly stores = new Map<string, ReadonlyStore<Conversation>>()
  private readonly chat: TypertRemoteMap['chat']
  private readonly socket: EventSocket
  /** A snapshot loaded before the socket has a cursor could miss frames. */
  private isSynced = false

  constructor(ctx: Context, chat: FeedManager['chat']) {
    this.chat = chat
    this.socket = new EventSocket(ctx.connection, {
      onFrame: (frame) => this.dispatchFrame(frame),
      reset: () => this.reset(),
      getWatchedSessions: () => ({
        ids: [...this.activeFeeds.keys()],
        seq: Math.min(...[...this.activeFeeds.values()].map(({ seq }) => seq)),
      }),
    })
    ctx.effect(() => () => this.socket.close())
  }

  getStore(id: string): ReadonlyStore<Conversation> {
    if (!this.stores.has(id)) this.stores.set(id, this.createStore(id))
    return this.stores.get(id)!
  }

  private createStore(id: string): ReadonlyStore<Conversation> {
    let subscriberCount = 0
    return {
      getSnapshot: () => (this.activeFeeds.get(id)?.store ?? NO_CONVERSATION).getSnapshot(),
      subscribe: (listener) => {
        subscriberCount++
        const unsubscribe = (this.activeFeeds.get(id) ?? this.startFeed(id)).store.subscribe(listener)
        return () => {
          unsubscribe()
          subscriberCount--
          // Deferred, because one component often unmounts just before the next mounts.
          setTimeout(() => !subscriberCount && this.activeFeeds.delete(id) && this.socket.watch())
        }
      },
    }
  }

  private startFeed(id: string): ConversationFeed {
    const feed = new ConversationFeed(id, this.chat)
    this.activeFeeds.set(id, feed)
    this.socket.watch()
    if (this.isSynced) void feed.load()
    return feed
  }

  private dispatchFrame(frame: Frame): void {
    if (frame.type === 'session') return this.activeFeeds.get(frame.sessionId)?.applyFrame(frame)
    if (frame.type === 'changed') return this.invalidateTopics([frame.topic])
    const { id, title, status } = frame
    this.statuses.set({ ...this.statuses.getSnapshot(), [id]: { title, status } })
    this.invalidateTopics(['sessions'])
  }

  private reset(): void {
    this.isSynced = true
    this.statuses.set({})
    this.invalidateTopics(TOPICS)
    for (const feed of this.activeFeeds.values()) void feed.load()
  }

  private invalidateTopics(topics: readonly Topic[]): void {
    this.revisions.update((revisions) => topics.forEach((topic) => revisions[topic]++))
  }
}

function parseSessionId(path: string): string | undefined {
  const id = /^\/s\/([^/]+)/.exec(path)?.[1]
  try {
    return id && decodeURIComponent(id)
  } catch {
    return id
  }
}
