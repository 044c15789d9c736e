import type { JobInfo } from '@dsh/api/remote'
import { unwrap, useClient, useRemote, type SessionProps } from '@dsh/client-runtime'
import { Collapsible, cx, IconButton, StateDot, TerminalBlock } from '@dsh/ui-kit'
import { CircleStop } from 'lucide-react'
import { useEffect, useState } from 'react'
import { Failure, useActionRunner } from '../shared/failure.tsx'
import { useRefetch } from '../shared/refetch.ts'
import { useText } from './strings.ts'

const POLL_INTERVAL_MS = 400
const DOT_STATES = { running: 'running', completed: 'success', failed: 'error', killed: 'idle' } as const

interface JobProps {
  sessionId: string
  job: JobInfo
}

export function JobsDock({ sessionId }: SessionProps) {
  return sessionId ? <Panel key={sessionId} sessionId={sessionId} /> : null
}

function Panel({ sessionId }: { sessionId: string }) {
  const t = useText()
  const { remote } = useClient()
  const { value: jobs } = useRemote(() => remote.jobs.list(sessionId), [sessionId], 'jobs')
  if (!jobs?.length) return null
  const count = jobs.filter(({ status }) => status === 'running').length
  const title = (
    <>
      {t('title')}
      {count > 0 && <span className="jobs-count">{t('count', { count })}</span>}
    </>
  )
  return (
    <section className="jobs" aria-label={t('title')}>
      <Collapsible title={title}>
        <ul>
          {jobs.toReversed().map((job) => (
            <Row key={job.id} sessionId={sessionId} job={job} />
          ))}
        </ul>
      </Collapsible>
    </section>
  )
}

function Row({ sessionId, job }: JobProps) {
  const t = useText()
  const { remote } = useClient()
  const [isStopping, setStopping] = useState(false)
  const runAction = useActionRunner(() => setStopping(false))
  function stopJob() {
    setStopping(true)
    runAction(async () => unwrap(await remote.jobs.stop(sessionId, job.id)))
  }
  const title = (
    <>
      <StateDot state={DOT_STATES[job.status]} />
      <span className="jobs-note">{job.id}</span>
      <span className="jobs-title dsh-mono dsh-truncate">{job.title}</span>
      <span className="jobs-note">{t(job.status)}</span>
    </>
  )
  return (
    <li>
      <Collapsible title={title}>
        <Output sessionId={sessionId} job={job} />
      </Collapsible>
      {job.ports?.map(({ url }) => (
        <a key={url} className="jobs-link" href={url} target="_blank" rel="noreferrer">
          {url}
        </a>
      ))}
      {job.status === 'running' && (
        <div className="jobs-stop">
          <IconButton size="sm" label={t('stop', { id: job.id })} busy={isStopping} onClick={stopJob}>
            <CircleStop />
          </IconButton>
        </div>
      )}
    </li>
  )
}

/** Polls the job's output only while its row is expanded. */
function Output({ sessionId, job }: JobProps) {
  const t = useText()
  const { remote } = useClient()
  const [fetchCount, setFetchCount] = useState(0)
  const { value, error, refetch } = useRemote(
    () => remote.jobs.output(sessionId, job.id).finally(() => setFetchCount((count) => count + 1)),
    [sessionId, job.id],
  )
  useRefetch(refetch, job.status)
  useEffect(() => {
    const timer = fetchCount && job.status === 'running' ? setTimeout(refetch, POLL_INTERVAL_MS) : undefined
    return () => clearTimeout(timer)
  }, [fetchCount, job.status])

  if (error) return <Failure message={error.message} retry={refetch} />
  return (
    <div className={cx('jobs-output', job.kind === 'terminal' && 'jobs-screen')}>
      {value && <TerminalBlock text={value} />}
      {value === '' && !job.detail && <p className="jobs-note">{t('noOutput')}</p>}
      {job.detail && <p className="jobs-note">{job.detail}</p>}
    </div>
  )
}
