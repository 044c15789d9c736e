import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync } from 'node:fs'
import { isInside, resolveRealPath } from '@dsh/sandbox'
import { CodedError } from '@dsh/util'
import type { MaterializeResult, RewindStep } from './index.ts'
import type { Span } from './journal.ts'
import { compareByPath, toBytes, toText } from './paths.ts'
import { getSkipReason, toFileAction } from './plan.ts'
import { restoreFiles } from './restore.ts'
import type { Snapshots } from './snapshots.ts'
import { getContentHash, type Change, type State } from './state.ts'
import { Workspace } from './workspace.ts'

/** The spans that are steps: those that changed a file. */
export const filterSteps = (spans: readonly Span[]): Span[] => spans.filter(({ changes }) => changes.length)

export function toRewindStep({ turn, from, calls = [], changes }: Span, index: number): RewindStep {
  const files = changes
    .filter(({ before, after }) => getContentHash(before) ?? getContentHash(after))
    .sort(compareByPath)
    .map(({ path, before, after }) => ({
      path: toText(path),
      before: getContentHash(before),
      after: getContentHash(after),
    }))
  return { step: index + 1, turn, time: from, calls, files }
}

/** Writes the workspace as of the end of `step` into `outputDirectory`. The caller holds the store's lock. */
export async function materializeStep(
  snapshots: Snapshots,
  steps: readonly Span[],
  step: number,
  outputDirectory: string,
): Promise<MaterializeResult> {
  if (!Number.isInteger(step) || step < 0 || step > steps.length)
    throw new CodedError('NO_SUCH_STEP', `step must be an integer from 0 to ${steps.length}, not ${step}.`)
  const directory = resolveRealPath(outputDirectory)
  if (isInside(directory, snapshots.directory))
    throw new CodedError('INVALID_DIRECTORY', `outputDirectory ${directory} is inside the workspace.`)
  mkdirSync(directory, { recursive: true })
  if (readdirSync(directory).length)
    throw new CodedError('INVALID_DIRECTORY', `outputDirectory ${directory} is not empty.`)

  const states = await getStatesAfterStep(snapshots, steps, step)
  const entries: Change[] = Array.from(states, ([path, after]) => ({ path, after })).sort(compareByPath)
  const skipped = entries.flatMap(({ path, after }) => {
    const reason = getSkipReason(after)
    return reason && reason !== 'outside' ? { path: toText(path), reason } : []
  })
  const moves = entries.filter(({ after }) => after && !getSkipReason(after))
  const output = new Workspace(toBytes(directory), snapshots.store, snapshots.workspace.limits, [])
  const failures = await restoreFiles(output, { id: randomUUID(), paths: moves })
  const failed = moves.flatMap((move) => {
    const message = failures.get(move.path)
    return message ? { path: toFileAction(move).path, message } : []
  })
  return { skipped, failed }
}

/** A file tool's step has no snapshot, so its state is derived from the nearest one. */
async function getStatesAfterStep(
  snapshots: Snapshots,
  steps: readonly Span[],
  step: number,
): Promise<Map<string, State | undefined>> {
  const loadStates = (id: string): Map<string, State | undefined> =>
    new Map(snapshots.store.snapshotLog.load(id).tree.listDescendants())
  const previousIndex = steps.slice(0, step).findLastIndex(({ endTree }) => endTree)
  if (previousIndex >= 0) {
    const states = loadStates(steps[previousIndex]!.endTree!)
    for (const { changes } of steps.slice(previousIndex, step))
      for (const { path, after } of changes) states.set(path, after)
    return states
  }
  const nextIndex = steps.findIndex(({ tree }, index) => index >= step && tree)
  const states = loadStates(steps[nextIndex]?.tree ?? (await snapshots.take()))
  for (const { changes } of steps.slice(step, nextIndex < 0 ? undefined : nextIndex).reverse())
    for (const { path, before } of changes) states.set(path, before)
  return states
}
