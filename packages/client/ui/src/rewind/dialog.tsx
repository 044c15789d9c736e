import type { RewindPreviewReply } from '@dsh/api/remote'
import { unwrap, useClient, useConversation, useRemote } from '@dsh/client-runtime'
import { Badge, Button, Field, Modal, Notice, SegmentedControl, Skeleton, Switch, toast } from '@dsh/ui-kit'
import { getErrorMessage, toSingleLine, escapeBidiControls } from '@dsh/util'
import { useState, type ReactNode } from 'react'
import { Failure } from '../shared/failure.tsx'
import { useRefetch } from '../shared/refetch.ts'
import { useOpenOutcome } from './open-outcome.ts'
import { useText } from './strings.ts'

const SCOPES = ['both', 'conversation', 'files'] as const
const TONES = { revert: 'neutral', recreate: 'success', delete: 'error' } as const
const MAX_ROWS = 200

interface DialogProps {
  sessionId: string
  /** If undefined, the dialog undoes the latest rewind. */
  turn?: number
  onClose: () => void
}

export function RewindDialog({ sessionId, turn, onClose }: DialogProps): ReactNode {
  const t = useText()
  const openOutcome = useOpenOutcome()
  const { remote } = useClient()
  const isUndo = turn === undefined
  const [scope, setScope] = useState<(typeof SCOPES)[number]>('both')
  const [shouldOverwrite, setShouldOverwrite] = useState(false)
  const [exclude, setExclude] = useState<string[]>([])
  const [attempt, setAttempt] = useState<{ isBusy?: boolean; errorMessage?: string }>({})
  const isIdle = useConversation(sessionId, ({ state }) => state?.status === 'idle')
  const { value: preview, error, refetch } = useRemote(() => remote.rewind.preview(sessionId, turn), [sessionId, turn])
  useRefetch(refetch, String(isIdle))

  async function confirmRewind({ kept }: RewindPreviewReply): Promise<void> {
    const paths = shouldOverwrite ? kept.map(({ path }) => path) : []
    setAttempt({ isBusy: true })
    try {
      openOutcome(
        unwrap(
          await (isUndo
            ? remote.rewind.undo(sessionId, paths, exclude)
            : remote.rewind.run(sessionId, turn, scope, paths, exclude)),
        ),
      )
      if (isUndo) toast(t('undone'))
      onClose()
    } catch (failure) {
      setAttempt({ errorMessage: getErrorMessage(failure) })
    }
  }

  const isNoOp = scope === 'files' && !preview?.files.length && !shouldOverwrite
  const footer = (
    <>
      <Button data-autofocus onClick={onClose}>
        {t('cancel')}
      </Button>
      <Button
        variant={shouldOverwrite && scope !== 'conversation' ? 'danger' : 'primary'}
        busy={attempt.isBusy}
        disabled={!preview || !isIdle || isNoOp}
        onClick={() => void confirmRewind(preview!)}
      >
        {t(isUndo ? 'undo' : 'rewind')}
      </Button>
    </>
  )
  return (
    <Modal open title={t(isUndo ? 'undoTitle' : 'action')} footer={footer} onClose={onClose}>
      <div className="rewind">
        {preview?.text && <blockquote>{toSingleLine(preview.text, 200)}</blockquote>}
        {!isUndo && (
          <div className="rewind-scope">
            <SegmentedControl
              label={t('scope')}
              value={scope}
              onChange={setScope}
              options={SCOPES.map((value) => ({ value, label: t(value) }))}
            />
            <p>{t(scope === 'files' ? 'filesOnlyHint' : 'forkHint')}</p>
          </div>
        )}
        {error && <Failure message={error.message} retry={refetch} />}
        {!preview && !error && <Skeleton lines={3} />}
        {preview && scope === 'conversation' && <p>{t('conversationOnlyHint')}</p>}
        {preview && scope !== 'conversation' && (
          <Files preview={preview} shouldOverwrite={shouldOverwrite} exclude={exclude} onExcludeChange={setExclude}>
            <Field inline label={t('overwrite')} hint={t(isUndo ? 'overwriteUndoHint' : 'overwriteHint')}>
              <Switch checked={shouldOverwrite} onChange={setShouldOverwrite} />
            </Field>
          </Files>
        )}
        {!isIdle && <Notice tone="warning">{t('agentRunning')}</Notice>}
        {attempt.errorMessage && <Notice tone="error">{attempt.errorMessage}</Notice>}
      </div>
    </Modal>
  )
}

/** `children` is the overwrite control for the `kept` files. */
function Files({
  preview,
  shouldOverwrite,
  exclude,
  onExcludeChange,
  children,
}: {
  preview: RewindPreviewReply
  shouldOverwrite: boolean
  exclude: string[]
  onExcludeChange: (exclude: string[]) => void
  children: ReactNode
}): ReactNode {
  const t = useText()
  const { files, kept, skipped, gaps } = preview
  return (
    <>
      {gaps.map(({ reason, detail = '' }) => (
        <Notice key={reason} tone="warning">
          {t(`snapshotGap.${reason}`, { detail })}
        </Notice>
      ))}
      {!files.length && !shouldOverwrite && <p>{t('noChange')}</p>}
      {Array.from(
        Map.groupBy(files, ({ command }) => command),
        ([command, rows]) => (
          <PathList
            key={command ?? ''}
            title={command ? t('changedByCommand', { command: escapeBidiControls(command) }) : t('willChange')}
            rows={rows}
            renderNote={({ action, path }) => (
              <>
                <Badge tone={TONES[action]}>{t(action)}</Badge>{' '}
                <input
                  type="checkbox"
                  aria-label={t('includeFile', { path })}
                  checked={!exclude.includes(path)}
                  onChange={({ target }) =>
                    onExcludeChange(target.checked ? exclude.filter((other) => other !== path) : [...exclude, path])
                  }
                />
              </>
            )}
          />
        ),
      )}
      <PathList
        title={t(shouldOverwrite ? 'overwritten' : 'retained')}
        rows={kept}
        renderNote={({ reason }) => t(`conflict.${reason}`)}
      />
      {kept.length > 0 && children}
      <PathList title={t('skipped')} rows={skipped} renderNote={({ reason }) => t(`skipReason.${reason}`)} />
      <p className="rewind-note">{t('exclusionsHint')}</p>
    </>
  )
}

interface PathListProps<Row> {
  title: string
  rows: Row[]
  renderNote: (row: Row) => ReactNode
}

function PathList<Row extends { path: string }>({ title, rows, renderNote }: PathListProps<Row>): ReactNode {
  const t = useText()
  if (!rows.length) return null
  return (
    <section className="rewind-paths">
      <h3>{`${title} (${rows.length})`}</h3>
      <ul tabIndex={0} aria-label={title}>
        {rows.slice(0, MAX_ROWS).map((row) => (
          <li key={row.path}>
            <bdi className="dsh-mono">{escapeBidiControls(row.path)}</bdi>
            <span>{renderNote(row)}</span>
          </li>
        ))}
        {rows.length > MAX_ROWS && <li>{t('andMore', { count: rows.length - MAX_ROWS })}</li>}
      </ul>
    </section>
  )
}
