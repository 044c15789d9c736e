import { useClient, useRemote, type SessionProps } from '@dsh/client-runtime'
import { Button, IconButton, Notice } from '@dsh/ui-kit'
import { toSingleLine } from '@dsh/util'
import { Undo2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { RewindDialog } from './dialog.tsx'
import { useOpenOutcome } from './open-outcome.ts'
import { useText } from './strings.ts'

export function RewindAction({ sessionId, turn }: SessionProps & { turn: number }): ReactNode {
  const t = useText()
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <IconButton label={t('action')} size="sm" onClick={() => setOpen(true)}>
        <Undo2 />
      </IconButton>
      {isOpen && <RewindDialog sessionId={sessionId!} turn={turn} onClose={() => setOpen(false)} />}
    </>
  )
}

export function Banner({ sessionId }: SessionProps): ReactNode {
  return sessionId && <SessionBanner key={sessionId} sessionId={sessionId} />
}

function SessionBanner({ sessionId }: { sessionId: string }): ReactNode {
  const t = useText()
  const openOutcome = useOpenOutcome()
  const { remote } = useClient()
  const [isOpen, setOpen] = useState(false)
  const { value } = useRemote(() => remote.rewind.banner(sessionId), [sessionId], 'sessions')
  const { value: branches = [] } = useRemote(() => remote.rewind.branches(sessionId), [sessionId], 'sessions')
  const movedTo = value?.movedTo
  const action = (
    <Button size="sm" onClick={() => (movedTo ? openOutcome(movedTo) : setOpen(true))}>
      {t(movedTo ? 'open' : 'undo')}
    </Button>
  )
  return (
    <>
      {value && <Notice action={action}>{t(movedTo ? 'moved' : 'rewound')}</Notice>}
      {branches.length > 0 && !movedTo && (
        <details className="rewind-note">
          <summary>{t('branches', { count: branches.length })}</summary>
          {branches.map((branch) => (
            <Button
              key={branch.sessionId}
              size="sm"
              onClick={() => openOutcome({ sessionId: branch.sessionId, failed: [] })}
            >
              {toSingleLine(branch.text, 60) || t('open')}
            </Button>
          ))}
        </details>
      )}
      {isOpen && <RewindDialog sessionId={sessionId} onClose={() => setOpen(false)} />}
    </>
  )
}
