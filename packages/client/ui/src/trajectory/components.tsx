import type { Span } from '@dsh/api/remote'
import { formatCost, formatDuration, formatTokens } from '@dsh/ui-kit'
import { useText } from './strings.ts'
import { getActivity, assignLanes, type Totals } from './time.ts'

export const METRICS = ['time', 'input', 'cached', 'output', 'cost'] as const

export function formatMetrics({ ms, spent }: Totals): Record<(typeof METRICS)[number], string> {
  const { inputTokens, cachedTokens, outputTokens, costUsd } = spent
  return {
    time: formatDuration(ms),
    input: inputTokens ? formatTokens(inputTokens) : '–',
    cached: inputTokens ? `${Math.floor((100 * cachedTokens) / inputTokens)}%` : '–',
    output: outputTokens ? formatTokens(outputTokens) : '–',
    cost: costUsd === undefined ? '–' : formatCost(costUsd),
  }
}

export function Metrics({ totals }: { totals: Totals }) {
  const t = useText()
  const metrics = formatMetrics(totals)
  return (
    <dl className="trajectory-figures">
      {METRICS.map((name) => (
        <div key={name}>
          <dt>{t(name)}</dt>
          <dd>{metrics[name]}</dd>
        </div>
      ))}
    </dl>
  )
}

/** Renders `spans` on a track whose width represents `scale` milliseconds. */
export function Track({ spans, scale }: { spans: readonly Span[]; scale: number }) {
  const lanes = assignLanes(spans)
  const toPercentage = (ms: number): string => `${(100 * ms) / (scale || 1)}%`
  return (
    <span className="trajectory-track" aria-hidden>
      {spans.map((span, index) => {
        const { from, to } = span
        const { lane, laneCount } = lanes[index]!
        const style = {
          left: toPercentage(from),
          width: toPercentage(to - from),
          top: `${(100 * lane) / laneCount}%`,
          height: `${100 / laneCount}%`,
        }
        return <span key={index} data-activity={getActivity(span)} style={style} />
      })}
    </span>
  )
}
