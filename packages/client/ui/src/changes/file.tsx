import type { ChangedFile, DiffPart } from '@dsh/api/remote'
import { useClient, useRemote } from '@dsh/client-runtime'
import { Badge, Collapsible, DiffBlock, Notice, Skeleton } from '@dsh/ui-kit'
import { escapeBidiControls } from '@dsh/util'
import { Failure } from '../shared/failure.tsx'
import { useRefetch } from '../shared/refetch.ts'
import { LineCounts, PaginatedList } from './components.tsx'
import { useText } from './strings.ts'

const HUNK_PAGE_SIZE = 20
const TONES = { created: 'success', edited: 'neutral', deleted: 'error' } as const

interface FileProps {
  sessionId: string
  file: ChangedFile
}

export function FileChanges({
  sessionId,
  file,
  ...collapsibleProps
}: FileProps & { open: boolean; onOpenChange: (open: boolean) => void }) {
  const t = useText()
  const path = escapeBidiControls(file.path)
  const directoryEnd = path.lastIndexOf('/') + 1
  const title = (
    <>
      <span className="changes-name" title={path}>
        <span className="dsh-truncate">{path.slice(0, directoryEnd)}</span>
        <b className="dsh-truncate">{path.slice(directoryEnd)}</b>
      </span>
      <Badge tone={TONES[file.status]}>{t(file.status)}</Badge>
      <LineCounts added={file.added} removed={file.removed} />
    </>
  )
  return (
    <Collapsible className="changes-file" title={title} {...collapsibleProps}>
      {file.doubt && <Notice tone="warning">{t(`conflict.${file.doubt}`)}</Notice>}
      <FileDiffs sessionId={sessionId} file={file} />
    </Collapsible>
  )
}

function FileDiffs({ sessionId, file: { path, revision } }: FileProps) {
  const { remote } = useClient()
  const { value, error, refetch } = useRemote(() => remote.changes.diff(sessionId, path), [sessionId, path])
  useRefetch(refetch, revision)
  if (error) return <Failure message={error.message} retry={refetch} />
  if (!value) return <Skeleton lines={3} />
  if (!value.length) return <DiffSection hunks={[]} />
  return (
    <PaginatedList size={HUNK_PAGE_SIZE}>
      {value.map((part, index) => (
        <DiffSection key={index} {...part} />
      ))}
    </PaginatedList>
  )
}

function DiffSection({ turn, hunks, lack }: DiffPart) {
  const t = useText()
  return (
    <div className="changes-part">
      {turn !== undefined && <h3>{t('upTo', { turn })}</h3>}
      <PaginatedList size={HUNK_PAGE_SIZE}>
        {hunks.map((hunk, index) => (
          <DiffBlock key={index} {...hunk} />
        ))}
      </PaginatedList>
      {(lack ?? !hunks.length) && <p>{t(lack ?? 'noLines')}</p>}
    </div>
  )
}
