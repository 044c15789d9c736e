import { isUtf8 } from 'node:buffer'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import type { RewindStep, SessionChanges } from '../definition.ts'

export interface BisectRun {
  step: number
  exitCode: number | null
  timedOut: boolean
  output: string
}

export interface BisectResult {
  outcome: 'found' | 'passes-at-end' | 'fails-at-start'
  command: string
  stepCount: number
  /** In execution order. */
  runs: BisectRun[]
  /** The step at which the command began to fail. */
  step?: RewindStep & { diff: string }
  /** Paths that the snapshots exclude. Every run used their current contents. */
  currentPaths: string[]
}

const MAX_EDIT_LENGTH = 5000
const MAX_DIFF_LINES = 200
const MAX_OUTPUT_LINES = 20

export function createStepDiff({ files }: RewindStep, readContent: SessionChanges['read']): string {
  const createFileDiff = ({ path, before, after }: RewindStep['files'][number]): string => {
    const [oldContent, newContent] = [before, after].map((id) => (id ? readContent(id) : Buffer.alloc(0)))
    if (!oldContent || !newContent) return `${path} changed, but its snapshot was pruned.\n`
    if ([oldContent, newContent].some((content) => content.includes(0) || !isUtf8(content)))
      return `Binary file ${path} changed.\n`
    const [oldName, newName] = [before ? `a/${path}` : '/dev/null', after ? `b/${path}` : '/dev/null']
    const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH, headerOptions: FILE_HEADERS_ONLY }
    const patch = createTwoFilesPatch(
      oldName,
      newName,
      String(oldContent),
      String(newContent),
      undefined,
      undefined,
      options,
    )
    return patch ?? `${path} changed in more than ${MAX_EDIT_LENGTH} lines.\n`
  }
  return files.map(createFileDiff).join('')
}

export function describeRun({ step, exitCode, timedOut }: BisectRun): string {
  const failure = timedOut ? 'timed out' : `fails (exit code ${exitCode ?? 'none'})`
  return `${step ? `After step ${step}` : 'At the start'}: ${exitCode === 0 && !timedOut ? 'passes' : failure}`
}

export function describeBisect({ outcome, stepCount, runs, step, currentPaths }: BisectResult): string[] {
  if (outcome === 'passes-at-end') return ["The command passes after the session's last step."]
  const output = runs.find((run) => run.step === (step?.step ?? 0))!.output.trimEnd()
  const outputLines = output ? ['', 'Output:', ...output.split('\n').slice(-MAX_OUTPUT_LINES)] : []
  if (!step) return ["The command already failed before the session's first step.", ...outputLines]
  const diffLines = step.diff.trimEnd().split('\n')
  return [
    `The command began to fail at step ${step.step} of ${stepCount}, in turn ${step.turn}:`,
    ...(step.calls.length
      ? step.calls.map(({ name, command }) => `  ${name}${command ? `: ${command}` : ''}`)
      : ['  a rewind']),
    '',
    ...diffLines.slice(0, MAX_DIFF_LINES),
    ...(diffLines.length > MAX_DIFF_LINES ? [`[${diffLines.length - MAX_DIFF_LINES} more lines]`] : []),
    ...outputLines,
    ...(currentPaths.length
      ? [
          '',
          `Every run used the current ${currentPaths.slice(0, 5).join(', ')}${currentPaths.length > 5 ? ', …' : '.'}`,
        ]
      : []),
  ]
}
