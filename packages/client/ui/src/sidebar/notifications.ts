import type { SessionEntry } from '@dsh/api'
import type { Translate } from '@dsh/client-runtime'
import { toast } from '@dsh/ui-kit'
import type { Context } from 'cordis'
import { hasWaitingSession } from '../shared/waiting.ts'
import type { Text } from './strings.ts'

/** The server's maximum page size. A waiting session was updated recently, so the first page includes it. */
const SESSION_LIST_LIMIT = 200

/** Notifies the user of each waiting background session, until it is answered or opened. */
export function notifyWaitingSessions(ctx: Context, t: Translate<Text>): void {
  const { current, open } = ctx.sessions
  /** The function that dismisses the notifications of each waiting session, by session id. */
  const dismissersBySession = new Map<string, () => void>()

  function showNotifications(id: string, title: string): () => void {
    const message = t('needsAnswer', { title: title || t('untitled') })
    const isCurrent = id === current.getSnapshot()
    const action = { label: t('open'), onClick: () => open(id) }
    const dismiss = isCurrent ? undefined : toast(message, { tone: 'warning', duration: 0, action })
    const notification = document.hasFocus() ? undefined : showBrowserNotification(id, message, action.onClick)
    return () => {
      dismiss?.()
      notification?.close()
    }
  }

  function syncNotifications(sessions: SessionEntry[]): void {
    for (const [id, dismiss] of dismissersBySession) {
      if (sessions.some((session) => session.id === id)) continue
      dismiss()
      dismissersBySession.delete(id)
    }
    for (const { id, title } of sessions)
      if (!dismissersBySession.has(id)) dismissersBySession.set(id, showNotifications(id, title))
    hasWaitingSession.set(sessions.length > 0)
  }

  ctx.effect(() => watchWaitingSessions(ctx, syncNotifications))
  ctx.effect(() => current.subscribe(() => dismissersBySession.get(current.getSnapshot() ?? '')?.()))
  ctx.effect(() => () => syncNotifications([]))
}

/** Queries the server, because `statuses` excludes deletions and changes from before the page load. */
function watchWaitingSessions(ctx: Context, syncNotifications: (sessions: SessionEntry[]) => void): () => void {
  const { statuses, revisions } = ctx.sessions
  let state: 'idle' | 'fetching' | 'outdated' | 'disposed' = 'idle'

  /** Changes during a request cause one additional request. */
  async function fetchSessions(): Promise<void> {
    const isIdle = state === 'idle'
    state = isIdle ? 'fetching' : 'outdated'
    if (isIdle) handleResult(await ctx.remote.sessions.list(undefined, 0, SESSION_LIST_LIMIT))
  }

  function handleResult(result: { ok: true; value: SessionEntry[] } | { ok: false }): void {
    if (state === 'disposed') return
    const isOutdated = state === 'outdated'
    state = 'idle'
    if (result.ok) syncNotifications(result.value.filter(isWaiting))
    if (isOutdated) void fetchSessions()
  }

  void fetchSessions()
  const unsubscribe = revisions.subscribe(() => {
    // `statuses` is empty immediately after the page has missed updates.
    const changes = Object.values(statuses.getSnapshot())
    if (state !== 'idle' || !changes.length || changes.some(isWaiting) || hasWaitingSession.getSnapshot())
      void fetchSessions()
  })
  return () => {
    unsubscribe()
    state = 'disposed'
  }
}

const isWaiting = ({ status }: Pick<SessionEntry, 'status'>): boolean => status === 'waiting'

/** The settings page requests the permission. The API throws on plain HTTP, and on Android outside a service worker. */
function showBrowserNotification(tag: string, body: string, open: () => void): Notification | undefined {
  try {
    if (Notification.permission !== 'granted') return undefined
    const notification = new Notification('dsh', { body, tag })
    notification.addEventListener('click', () => {
      window.focus()
      open()
    })
    return notification
  } catch {
    return undefined
  }
}
