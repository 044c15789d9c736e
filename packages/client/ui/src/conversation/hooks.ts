import type { ChatItem } from '@dsh/api'
import { type Conversation, unwrap, useClient } from '@dsh/client-runtime'
import { useState } from 'react'
import { useActionRunner } from '../shared/failure.tsx'

export interface ItemProps<Kind extends ChatItem['kind']> {
  sessionId: string
  item: Extract<ChatItem, { kind: Kind }>
}

export function getItemByIndex({ items }: Conversation, index: number): ChatItem | undefined {
  return items[index - (items[0]?.index ?? 0)]
}

/** Runs one action at a time. Calls are ignored while `isBusy` is true. */
export function useAction(): { isBusy: boolean; runAction: (action: () => Promise<unknown>) => void } {
  const [isBusy, setBusy] = useState(false)
  const executeAction = useActionRunner(() => setBusy(false))
  function runAction(action: () => Promise<unknown>): void {
    if (isBusy) return
    setBusy(true)
    executeAction(action)
  }
  return { isBusy, runAction }
}

/** Copies the history before `turn` into a new session, and opens that session. */
export function useFork(sessionId: string, turn: number): { isBusy: boolean; forkSession: () => void } {
  const ctx = useClient()
  const { isBusy, runAction } = useAction()
  return {
    isBusy,
    forkSession: () =>
      runAction(async () => ctx.sessions.open(unwrap(await ctx.remote.sessions.fork(sessionId, turn)))),
  }
}
