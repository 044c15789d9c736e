import type { ChatItem } from '@dsh/api'
import { createSnapshotStore, type SessionProps, type SlotProps, unwrap, useStore } from '@dsh/client-runtime'
import { Button, MarkdownText } from '@dsh/ui-kit'
import type { Context } from 'cordis'
import { ClipboardList } from 'lucide-react'
import type { ReactNode } from 'react'
import { useCommand, useView } from './hooks.ts'
import { useText } from './strings.ts'

/** The plan mode toggle state for a session that is not created yet. */
const draftPlanMode = createSnapshotStore(false)

/** Enables plan mode in a new session before its first message. If that fails, the message is not sent. */
export function registerDraftPlanMode(ctx: Context): void {
  async function prepareMessage(sessionId: string, text: string): Promise<string> {
    const isNew = sessionId !== ctx.sessions.current.getSnapshot()
    if (!isNew || !draftPlanMode.getSnapshot()) return text
    if (!unwrap(await ctx.remote.chat.runCommand(sessionId, '/plan'))) throw new Error('Plan mode is not available.')
    draftPlanMode.set(false)
    return text
  }
  ctx.effect(() => ctx.composer.extend({ suggest: async () => [], prepare: prepareMessage }))
}

export function PlanToggle({ sessionId }: SessionProps): ReactNode {
  const t = useText()
  const runCommand = useCommand(sessionId)
  const isRequested = useStore(draftPlanMode)
  const isActive = useView(sessionId, 'plan') === true
  const isOn = sessionId === undefined ? isRequested : isActive
  const togglePlanMode = (): void =>
    sessionId === undefined ? draftPlanMode.set(!isOn) : runCommand(isOn ? '/plan off' : '/plan')
  return (
    <Button
      className="planning-toggle"
      variant="ghost"
      icon={<ClipboardList />}
      aria-label={t('planMode')}
      aria-pressed={isOn}
      title={t('planHint')}
      onClick={togglePlanMode}
    >
      <span className="planning-toggle-text">{t('plan')}</span>
    </Button>
  )
}

/** Not collapsible, because the user must review the plan. */
export function PlanCard({ block }: SlotProps<'tool.call.toolview'>): ReactNode {
  const t = useText()
  const { args, output } = block as Extract<ChatItem, { kind: 'tool' }>
  return (
    <section className="planning-plan">
      <p className="planning-note">{t('proposed')}</p>
      <MarkdownText text={parsePlan(args)} />
      {output && <p className="planning-note">{output}</p>}
    </section>
  )
}

/** Returns `args` verbatim if it is malformed or truncated. */
function parsePlan(args: string): string {
  try {
    const { plan } = JSON.parse(args) as { plan?: unknown }
    return typeof plan === 'string' ? plan : args
  } catch {
    return args
  }
}
