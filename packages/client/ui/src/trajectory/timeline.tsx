import type { TimedStep } from '@dsh/api/remote'
import { StateDot } from '@dsh/ui-kit'
import { useLayoutEffect, useMemo, useRef, useState } from 'react'
import { METRICS, formatMetrics, Track } from './components.tsx'
import { useText } from './strings.ts'
import { computeTotals, type Totals } from './time.ts'

/** Must match trajectory.css. The list is virtualized, which requires a fixed row height. */
const ROW_HEIGHT_PX = 36
const OVERSCAN_ROWS = 10

type Row = TimedStep | (Totals & { turn: number })

interface TimelineProps {
  steps: readonly TimedStep[]
  onSelect: (index: number) => void
}

export function Timeline({ steps, onSelect }: TimelineProps) {
  const t = useText()
  const rows = useMemo(() => createRows(steps), [steps])
  // All steps share the 90th percentile duration as their scale, so that an outlier does not shrink the other bars.
  const scale = useMemo(() => steps.map(({ ms }) => ms).sort((a, b) => b - a)[Math.floor(steps.length / 10)]!, [steps])
  const scroller = useRef<HTMLDivElement>(null)
  const isAtEnd = useRef(true)
  const [topIndex, setTopIndex] = useState(0)

  function measureScrollPosition(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current!
    isAtEnd.current = scrollHeight - scrollTop - clientHeight < ROW_HEIGHT_PX
    setTopIndex(Math.floor(scrollTop / ROW_HEIGHT_PX))
  }
  useLayoutEffect(() => {
    if (isAtEnd.current) scroller.current!.scrollTop = scroller.current!.scrollHeight
    measureScrollPosition()
  }, [rows.length])

  const firstIndex = Math.max(0, topIndex - OVERSCAN_ROWS)
  const visibleRows = rows.slice(firstIndex, topIndex + Math.ceil(window.innerHeight / ROW_HEIGHT_PX) + OVERSCAN_ROWS)
  return (
    <div
      ref={scroller}
      className="trajectory-list"
      role="group"
      aria-label={t('timeline')}
      onScroll={measureScrollPosition}
    >
      <div className="trajectory-row trajectory-head" aria-hidden>
        <span>{topIndex > 0 && rows[topIndex] ? t('turn', { turn: rows[topIndex].turn }) : t('steps')}</span>
        <span>{t('timeline')}</span>
        {METRICS.map((name) => (
          <span key={name} data-figure={name}>
            {t(name)}
          </span>
        ))}
      </div>
      <div
        className="trajectory-rows"
        style={{ height: rows.length * ROW_HEIGHT_PX, paddingTop: firstIndex * ROW_HEIGHT_PX }}
      >
        {visibleRows.map((row) =>
          'index' in row ? (
            <StepRow key={row.index} step={row} scale={scale} onSelect={onSelect} />
          ) : (
            <div key={`turn ${row.turn}`} className="trajectory-row trajectory-turn">
              <span>{t('turn', { turn: row.turn })}</span>
              <span />
              <Cells totals={row} />
            </div>
          ),
        )}
      </div>
    </div>
  )
}

function StepRow({ step, scale, onSelect }: { step: TimedStep; scale: number } & Pick<TimelineProps, 'onSelect'>) {
  const t = useText()
  const tools = new Set(step.spans.filter(({ activity }) => activity === 'tool').map(({ label }) => label))
  const name = step.step ? [...tools].join(', ') || t('reply') : t('compaction')
  return (
    <button type="button" className="trajectory-row" aria-haspopup="dialog" onClick={() => onSelect(step.index)}>
      <span className="trajectory-name">
        <span className="trajectory-number" aria-hidden>
          {step.step || ''}
        </span>
        {step.step > 0 && <span className="dsh-sr-only">{t('stepTitle', { turn: step.turn, step: step.step })}</span>}
        <span className="dsh-truncate">{name}</span>
        {step.status !== 'done' && (
          <StateDot state={step.status === 'failed' ? 'error' : 'running'} label={t(step.status)} />
        )}
      </span>
      <Track spans={step.spans} scale={Math.max(scale, step.ms)} />
      <Cells totals={step} />
    </button>
  )
}

function Cells({ totals }: { totals: Totals }) {
  const t = useText()
  const metrics = formatMetrics(totals)
  return METRICS.map((name) => (
    <span key={name} data-figure={name}>
      <span className="dsh-sr-only">{t(name)} </span>
      {metrics[name]}
    </span>
  ))
}

function createRows(steps: readonly TimedStep[]): Row[] {
  const turns: TimedStep[][] = []
  for (const step of steps) {
    if (turns.at(-1)?.[0]?.turn === step.turn) turns.at(-1)!.push(step)
    else turns.push([step])
  }
  return turns.flatMap((turnSteps) => [{ turn: turnSteps[0]!.turn, ...computeTotals(turnSteps) }, ...turnSteps])
}
