import type { ChatItem } from '@dsh/api'
import type { ChangedFile, ChangeList } from '@dsh/api/remote'
import { useClient, useConversation, useRemote, type SessionProps } from '@dsh/client-runtime'
import { Badge, Button, Collapsible, EmptyState, IconButton, Notice, Skeleton } from '@dsh/ui-kit'
import { escapeBidiControls } from '@dsh/util'
import { FileDiff, RefreshCw } from 'lucide-react'
import { useState } from 'react'
import { Failure } from '../shared/failure.tsx'
import { useRefetch } from '../shared/refetch.ts'
import { FileChanges } from './file.tsx'
import { LineCounts, PaginatedList } from './components.tsx'
import { useText } from './strings.ts'

/** Above this file count, the diffs are initially collapsed. */
const MAX_EXPANDED_FILES = 3
const FILE_PAGE_SIZE = 100

export function Changes({ sessionId }: SessionProps) {
  return (
    <div className="changes">
      {sessionId ? <ChangedFiles key={sessionId} sessionId={sessionId} /> : <EmptyChanges />}
    </div>
  )
}

function ChangedFiles({ sessionId }: { sessionId: string }) {
  const { remote } = useClient()
  const { value, error, refetch } = useRemote(() => remote.changes.files(sessionId), [sessionId], 'sessions')
  // Refetch after each tool call, which may modify files, but not for streamed text.
  const progress = useConversation(
    sessionId,
    ({ items, state }) => `${items.findLast(isCompletedToolCall)?.index} ${state?.status}`,
  )
  useRefetch(refetch, progress)
  const failure = error && <Failure message={error.message} retry={refetch} />
  if (!value) return failure ?? <Skeleton lines={6} />
  const { files, skipped, gaps } = value
  return (
    <>
      {failure}
      {files.length > 0 && <FileList sessionId={sessionId} files={files} refresh={refetch} />}
      {files.length + skipped.length + gaps.length === 0 && <EmptyChanges />}
      <OmittedFiles {...value} />
    </>
  )
}

function OmittedFiles({ omitted, skipped, gaps }: ChangeList) {
  const t = useText()
  return (
    <>
      {omitted > 0 && <p>{t('andMore', { count: omitted })}</p>}
      {gaps.map(({ reason, detail = '' }) => (
        <Notice key={reason}>{t(`snapshotGap.${reason}`, { detail })}</Notice>
      ))}
      {skipped.length > 0 && (
        <Collapsible className="changes-skipped" title={t('skipped', { count: skipped.length })}>
          <PaginatedList size={FILE_PAGE_SIZE}>
            {skipped.map(({ path, reason }) => (
              <p key={path}>
                <bdi className="dsh-mono">{escapeBidiControls(path)}</bdi> <Badge>{t(`skipReason.${reason}`)}</Badge>
              </p>
            ))}
          </PaginatedList>
        </Collapsible>
      )}
    </>
  )
}

const isCompletedToolCall = (item: ChatItem): boolean => item.kind === 'tool' && item.status !== 'running'

function FileList({ sessionId, files, refresh }: { sessionId: string; files: ChangedFile[]; refresh: () => void }) {
  const t = useText()
  const [expansion, setExpansion] = useState({
    all: files.length <= MAX_EXPANDED_FILES,
    byPath: new Map<string, boolean>(),
  })
  const isOpen = ({ path }: ChangedFile): boolean => expansion.byPath.get(path) ?? expansion.all
  const isAnyOpen = files.some(isOpen)
  const sumLineCounts = (key: 'added' | 'removed'): number => files.reduce((total, file) => total + file[key], 0)
  return (
    <>
      <div className="changes-summary">
        <h2>{files.length === 1 ? t('oneFile') : t('files', { count: files.length })}</h2>
        <LineCounts added={sumLineCounts('added')} removed={sumLineCounts('removed')} />
        <Button size="sm" variant="ghost" onClick={() => setExpansion({ all: !isAnyOpen, byPath: new Map() })}>
          {t(isAnyOpen ? 'collapse' : 'expand')}
        </Button>
        <IconButton size="sm" label={t('refresh')} onClick={refresh}>
          <RefreshCw />
        </IconButton>
        <p>{t('scope')}</p>
      </div>
      <div className="changes-files">
        <PaginatedList size={FILE_PAGE_SIZE}>
          {files.map((file) => (
            <FileChanges
              key={file.path}
              sessionId={sessionId}
              file={file}
              open={isOpen(file)}
              onOpenChange={(open) =>
                setExpansion({ ...expansion, byPath: new Map(expansion.byPath).set(file.path, open) })
              }
            />
          ))}
        </PaginatedList>
      </div>
    </>
  )
}

function EmptyChanges() {
  const t = useText()
  return (
    <EmptyState icon={<FileDiff />} title={t('empty')}>
      {t('scope')}
    </EmptyState>
  )
}
