import { isUtf8 } from 'node:buffer'
import { setImmediate } from 'node:timers/promises'
import { truncateHunks, computeHunks, splitLines, type Hunk } from '@dsh/fs'
import type { ConflictReason, FileHistory, FilePlan, SessionChanges } from '@dsh/rewind'
import { redactSecrets } from '@dsh/settings'
import { Remote, TypertRemoteService } from '@dsh/typert-protocol'
import type { Context } from 'cordis'

/** Maximum total length of one file's diffs. */
const MAX_DIFF_LENGTH = 400_000
/** A hunk with a larger edit distance counts as fully replaced, because diffing it would block the event loop. */
const MAX_EDITS = 1000
const MAX_FILES = 2000

type Step = FileHistory['steps'][number]

interface LineCounts {
  added: number
  removed: number
}

export interface ChangedFile extends LineCounts {
  /** Relative to the session's directory. */
  path: string
  status: 'created' | 'edited' | 'deleted'
  /** Why the file may contain changes from outside the session. */
  doubt?: ConflictReason
  /** Changes whenever the file's diffs may have changed. */
  revision: string
}

export interface ChangeList extends Pick<FilePlan, 'skipped' | 'gaps'> {
  files: ChangedFile[]
  /** The number of files beyond `MAX_FILES`. */
  omitted: number
}

export interface DiffPart {
  /** The part's last turn. Absent if the diff has only one part. */
  turn?: number
  hunks: Hunk[]
  /** Why `hunks` is truncated or empty. */
  lack?: 'partial' | 'binary' | 'lost'
}

/** Reports a session's changes to each file, from the snapshots of `ctx.rewind`. */
export default class ChangesApi extends TypertRemoteService {
  static readonly inject = ['rewind']
  /** The last result of `files`, which `diff` reuses, with its line counts keyed by revision. */
  private latest: { id: string; changes: SessionChanges; counts: Map<string, LineCounts> } | undefined

  constructor(ctx: Context) {
    super(ctx, 'changesApi', { namespace: 'changes' })
    ctx.on('session/deleted', () => void (this.latest = undefined))
  }

  /** Sorted by path. Excludes files with no net change. */
  @Remote
  async files(id: string): Promise<ChangeList> {
    const changes = await this.ctx.rewind.changes(id)
    const counts = new Map<string, LineCounts>()
    const files: ChangedFile[] = []
    for (const { path, steps, doubt } of changes.files.slice(0, MAX_FILES)) {
      const runs = mergeContiguousSteps(steps)
      const revision = runs.map(({ before = '', after = '' }) => `${before}-${after}`).join()
      const lines =
        this.latest?.counts.get(revision) ?? (await countLines(runs.map((run) => createDiffPart(changes, run))))
      const status = !steps[0]!.before ? 'created' : steps.at(-1)!.after ? 'edited' : 'deleted'
      counts.set(revision, lines)
      files.push({ path, status, doubt, revision, ...lines })
    }
    this.latest = { id, changes, counts }
    return { files, omitted: changes.files.length - files.length, skipped: changes.skipped, gaps: changes.gaps }
  }

  @Remote
  async diff(id: string, path: string): Promise<DiffPart[]> {
    const changes = this.latest?.id === id ? this.latest.changes : await this.ctx.rewind.changes(id)
    const runs = mergeContiguousSteps(changes.files.find((file) => file.path === path)?.steps ?? [])
    await this.ctx.get('credentials')?.loadSecrets()
    return runs.map((run) => {
      const part = createDiffPart(changes, run, (text) => redactSecrets(this.ctx, text))
      const { hunks, partial } = truncateHunks(part.hunks, MAX_DIFF_LENGTH / runs.length)
      return { turn: runs.length > 1 ? run.turn : undefined, hunks, lack: partial ? 'partial' : part.lack }
    })
  }
}

/** Merges only contiguous steps, so that external changes between steps are excluded from the diffs. */
function mergeContiguousSteps(steps: Step[]): Step[] {
  const runs: Step[] = []
  for (const step of steps) {
    const isContiguous = runs.length > 0 && runs.at(-1)!.after === step.before
    runs.push(isContiguous ? { ...step, before: runs.pop()!.before } : step)
  }
  return runs.filter(({ before, after }) => before !== after)
}

function createDiffPart(
  { read }: SessionChanges,
  { before, after }: Step,
  redact = (text: string): string => text,
): DiffPart {
  const [oldContent, newContent] = [before, after].map((id) => (id ? read(id) : Buffer.alloc(0)))
  if (!oldContent || !newContent) return { hunks: [], lack: 'lost' }
  if ([oldContent, newContent].some((bytes) => bytes.includes(0) || !isUtf8(bytes)))
    return { hunks: [], lack: 'binary' }
  return { hunks: computeHunks(redact(oldContent.toString()), redact(newContent.toString())) }
}

async function countLines(parts: DiffPart[]): Promise<LineCounts> {
  const { diffArrays } = await import('diff')
  const counts = { added: 0, removed: 0 }
  for (const { oldText, newText } of parts.flatMap(({ hunks }) => hunks)) {
    const [oldContent, newContent] = [splitLines(oldText), splitLines(newText)]
    const runs = diffArrays(oldContent, newContent, { maxEditLength: MAX_EDITS }) ?? []
    const unchangedCount = runs.reduce((sum, { added, removed, count }) => sum + (added || removed ? 0 : count), 0)
    counts.added += newContent.length - unchangedCount
    counts.removed += oldContent.length - unchangedCount
  }
  // Yield to the event loop, because the file list may be long and other sessions may be streaming.
  await setImmediate()
  return counts
}
