import type { TimedStep } from '@dsh/api/remote'
import { formatDuration, Modal, Notice, SegmentedControl } from '@dsh/ui-kit'
import { useState } from 'react'
import { Metrics, Track } from './components.tsx'
import { ReadableRequest, RequestJson } from './request.tsx'
import { useText } from './strings.ts'

const VIEWS = ['request', 'json', 'timeline'] as const

export function StepDialog({ sessionId, step, onClose }: { sessionId: string; step: TimedStep; onClose: () => void }) {
  const t = useText()
  const isRequest = step.step > 0
  const [view, setView] = useState<(typeof VIEWS)[number]>(isRequest ? 'request' : 'timeline')
  const wasRetried = step.spans
    .filter(({ activity }) => activity === 'stream' || activity === 'wait')
    .slice(0, -1)
    .some(({ failed }) => failed)
  const title = isRequest ? t('stepTitle', { turn: step.turn, step: step.step }) : t('compaction')
  const startedAt = new Date(step.startedAt).toLocaleString(document.documentElement.lang)
  // The request of a running step can change through compaction or a retry, so `key` forces a refetch.
  const key = step.status === 'running' ? step.spans.findLastIndex(({ activity }) => activity === 'wait') : 'ended'
  return (
    <Modal open size="xl" className="trajectory-dialog" title={title} description={startedAt} onClose={onClose}>
      <div className="trajectory-detail">
        <Metrics totals={step} />
        {isRequest && (
          <SegmentedControl
            label={t('view')}
            value={view}
            onChange={setView}
            options={VIEWS.map((value) => ({ value, label: t(value) }))}
          />
        )}
        {view !== 'timeline' && wasRetried && <Notice>{t('lastAttempt')}</Notice>}
        {view === 'request' && <ReadableRequest key={key} sessionId={sessionId} index={step.index} />}
        {view === 'json' && <RequestJson key={key} sessionId={sessionId} index={step.index} />}
        {view === 'timeline' && <Spans step={step} />}
      </div>
    </Modal>
  )
}

function Spans({ step }: { step: TimedStep }) {
  const t = useText()
  return (
    <ul className="trajectory-spans">
      {step.spans.map((span, index) => (
        <li key={index}>
          <span>
            {span.activity === 'tool' ? span.label : t(span.activity)}
            {span.activity !== 'tool' && span.label && <small> {span.label}</small>}
            {span.failed && <small> {t('failed')}</small>}
          </span>
          <Track spans={[span]} scale={step.ms} />
          <span data-figure="time">{formatDuration(span.to - span.from)}</span>
        </li>
      ))}
    </ul>
  )
}
