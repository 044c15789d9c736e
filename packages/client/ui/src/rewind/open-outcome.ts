import type { RewindOutcome } from '@dsh/api/remote'
import { useClient } from '@dsh/client-runtime'
import { toast } from '@dsh/ui-kit'
import { useText } from './strings.ts'

/** Returns a function that opens the session of a rewind outcome, and restores the rewound message as its draft. */
export function useOpenOutcome(): (outcome: RewindOutcome) => void {
  const t = useText()
  const ctx = useClient()
  return ({ sessionId, draft, failed }) => {
    const composer = ctx.get('composer')
    if (draft && !composer?.draft(sessionId).getSnapshot().text) composer?.setText(sessionId, draft.text)
    if (draft?.attachments) toast(t('attachments'))
    if (failed[0]) toast(t('notRestored', { count: failed.length, ...failed[0] }), { tone: 'error', duration: 0 })
    if (ctx.sessions.current.getSnapshot() !== sessionId) ctx.sessions.open(sessionId)
  }
}
