import type { TimedStep } from '@dsh/api/remote'
import type { SessionProps } from '@dsh/client-runtime'
import { EmptyState, formatDuration, Skeleton } from '@dsh/ui-kit'
import { ChartNoAxesGantt } from 'lucide-react'
import { useMemo, useState } from 'react'
import { Failure } from '../shared/failure.tsx'
import { StepDialog } from './dialog.tsx'
import { Metrics } from './components.tsx'
import { useSteps } from './steps.ts'
import { useText } from './strings.ts'
import { ACTIVITIES, getActivityDurations, computeTotals } from './time.ts'
import { Timeline } from './timeline.tsx'

export function Trajectory({ sessionId }: SessionProps) {
  return (
    <div className="trajectory">
      {sessionId ? <Steps key={sessionId} sessionId={sessionId} /> : <EmptyTrajectory />}
    </div>
  )
}

function Steps({ sessionId }: { sessionId: string }) {
  const { steps, error, refetch } = useSteps(sessionId)
  const [selectedIndex, setSelectedIndex] = useState<number>()
  const failure = error && <Failure message={error} retry={refetch} />
  if (!steps?.length) return failure || (steps ? <EmptyTrajectory /> : <Skeleton lines={6} />)
  const step = selectedIndex === undefined ? undefined : steps[selectedIndex]
  return (
    <>
      {failure}
      <Summary steps={steps} />
      <Timeline steps={steps} onSelect={setSelectedIndex} />
      {step && <StepDialog sessionId={sessionId} step={step} onClose={() => setSelectedIndex(undefined)} />}
    </>
  )
}

function Summary({ steps }: { steps: readonly TimedStep[] }) {
  const t = useText()
  const totals = useMemo(() => computeTotals(steps), [steps])
  const shares = useMemo(
    () =>
      ACTIVITIES.map((activity, rank) => ({
        activity,
        ms: steps.reduce((sum, step) => sum + getActivityDurations(step)[rank]!, 0),
      })).filter(({ ms }) => ms > 0),
    [steps],
  )
  return (
    <div className="trajectory-summary">
      <Metrics totals={totals} />
      <div className="trajectory-shares" aria-hidden>
        {shares.map(({ activity, ms }) => (
          <span key={activity} data-activity={activity} style={{ flexGrow: ms }} />
        ))}
      </div>
      <ul className="trajectory-legend">
        {shares.map(({ activity, ms }) => (
          <li key={activity}>
            <i data-activity={activity} />
            {t(activity)} <b>{formatDuration(ms)}</b>
          </li>
        ))}
      </ul>
    </div>
  )
}

function EmptyTrajectory() {
  const t = useText()
  return (
    <EmptyState icon={<ChartNoAxesGantt />} title={t('empty')}>
      {t('emptyHint')}
    </EmptyState>
  )
}
