import type { Prompt } from '@dsh/api'
import { unwrap, useClient } from '@dsh/client-runtime'
import { getErrorMessage } from '@dsh/util'
import { useState } from 'react'
import { getDraft, EMPTY_CONTENT, type DraftContent } from './drafts.ts'
import { prepareMessage } from './service.ts'

interface Sender {
  sendDraft: (mode: Prompt['mode']) => void
  /** True while the first message is in flight. Another send would create a second session. */
  isStarting: boolean
  errorMessage: string | undefined
  dismissError: () => void
}

export function useSend(sessionId: string | undefined): Sender {
  const { remote, sessions } = useClient()
  const [isStarting, setStarting] = useState(false)
  const [failure, setFailure] = useState<{ sessionId: string | undefined; errorMessage: string }>()
  const draft = getDraft(sessionId)

  async function deliverMessage({ text: inputText, uploads }: DraftContent, mode: Prompt['mode']): Promise<string> {
    const id = sessionId ?? (await sessions.create())
    const text = await prepareMessage(id, inputText)
    const isCommand = text === undefined || (text.startsWith('/') && unwrap(await remote.chat.runCommand(id, text)))
    // Commands accept no uploads, so retain them for the next message.
    if (isCommand) getDraft(id).prepend({ text: '', uploads })
    else await sessions.send(id, { text, uploads: [...uploads], mode })
    return id
  }

  /** Moves text typed during the send to session `id`, and resets per-session settings such as full access. */
  function openCreatedSession(id: string): void {
    getDraft(id).prepend(draft.store.getSnapshot())
    draft.store.set(EMPTY_CONTENT)
    if (sessions.current.getSnapshot() === undefined) sessions.open(id)
    sessions.draft.set({ cwd: sessions.draft.getSnapshot().cwd })
  }

  async function sendDraft(mode: Prompt['mode']): Promise<void> {
    const isNew = sessionId === undefined
    if (isEmpty(draft.store.getSnapshot()) || (isNew && isStarting)) return
    setFailure(undefined)
    if (isNew) setStarting(true)
    try {
      const id = await draft.send((content) => deliverMessage(content, mode))
      if (isNew) openCreatedSession(id)
    } catch (error) {
      setFailure({ sessionId, errorMessage: getErrorMessage(error) })
    }
    if (isNew) setStarting(false)
  }

  return {
    sendDraft: (mode) => void sendDraft(mode),
    isStarting: isStarting && sessionId === undefined,
    errorMessage: failure?.sessionId === sessionId ? failure?.errorMessage : undefined,
    dismissError: () => setFailure(undefined),
  }
}

export const isEmpty = ({ text, uploads }: DraftContent): boolean => !text.trim() && !uploads.length
