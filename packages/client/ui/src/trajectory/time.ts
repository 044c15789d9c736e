import type { Span, TimedStep } from '@dsh/api/remote'

export type Activity = Span['activity']

/** In ascending priority: overlapping time is attributed to the later activity. */
export const ACTIVITIES = ['wait', 'stream', 'retry', 'compaction', 'tool', 'approval'] as const

export interface Totals {
  ms: number
  spent: TimedStep['spent']
}

/** Classifies a failed span other than a tool call as `retry`. */
export const getActivity = ({ activity, failed }: Span): Activity =>
  failed && activity !== 'tool' ? 'retry' : activity

const durationCache = new WeakMap<TimedStep, number[]>()

/** Returns the duration in milliseconds of each of `ACTIVITIES`. Overlapping intervals are counted once. */
export function getActivityDurations(step: TimedStep): number[] {
  let durations = durationCache.get(step)
  if (!durations) {
    const covered = ACTIVITIES.map((_, rank) =>
      getUnionDuration(step.spans.filter((span) => ACTIVITIES.indexOf(getActivity(span)) >= rank)),
    )
    durationCache.set(step, (durations = covered.map((ms, rank) => ms - (covered[rank + 1] ?? 0))))
  }
  return durations
}

function getUnionDuration(spans: Span[]): number {
  let [length, maxEnd] = [0, 0]
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    length += Math.max(0, to - Math.max(from, maxEnd))
    maxEnd = Math.max(maxEnd, to)
  }
  return length
}

export function computeTotals(steps: readonly TimedStep[]): Totals {
  const sumSteps = (getValue: (step: TimedStep) => number): number =>
    steps.reduce((total, step) => total + getValue(step), 0)
  const isPriced = steps.some(({ spent }) => spent.costUsd !== undefined)
  return {
    ms: sumSteps(({ ms }) => ms),
    spent: {
      inputTokens: sumSteps(({ spent }) => spent.inputTokens),
      cachedTokens: sumSteps(({ spent }) => spent.cachedTokens),
      outputTokens: sumSteps(({ spent }) => spent.outputTokens),
      costUsd: isPriced ? sumSteps(({ spent }) => spent.costUsd ?? 0) : undefined,
    },
  }
}

/** Assigns a lane to each span, so that overlapping tool calls are stacked vertically. */
export function assignLanes(spans: readonly Span[]): { lane: number; laneCount: number }[] {
  const ends: number[] = []
  const lanes = spans.map(({ activity, from, to }) => {
    if (activity !== 'tool') return undefined
    const freeLane = ends.findIndex((end) => end <= from)
    const lane = freeLane < 0 ? ends.length : freeLane
    ends[lane] = to
    return lane
  })
  return lanes.map((lane) => (lane === undefined ? { lane: 0, laneCount: 1 } : { lane, laneCount: ends.length }))
}
