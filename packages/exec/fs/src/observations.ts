import type { ToolExecution } from '@dsh/tools'
import { getExclusionReason, createDisplay, createUnreadError, type Display } from './displays.ts'
import type { FileChange, FileSystem, FsStat, FsTarget } from './service.ts'
import { createLineSpan, findLineChange, FULL_SPAN, shiftSpans, subtractSpans, type Span } from './spans.ts'

/** Files up to this size are identified by content, so that a touch or a checkout of the same text is no change. */
export const MAX_DIGEST_BYTES = 1024 * 1024

interface Observation {
  version: string
  digest?: string
  /** The calls that displayed parts of this version, oldest first. */
  displays: Display[]
}

/**
 * The version of each file that a session last observed, and the parts of it that its model received.
 * The state is in memory and per session, so a resumed session or a subagent must read a file itself.
 */
export class Observations {
  private readonly fs: FileSystem
  private readonly sessions = new WeakMap<object, Map<string, Observation>>()

  constructor(fs: FileSystem) {
    this.fs = fs
  }

  /** Returns a callback for the displayed spans, which are known only once the call's result is final. */
  recordRead(exec: ToolExecution, target: FsTarget, version: string, text?: string): (spans: Span[]) => void {
    const files = this.getFiles(exec)
    const previous = files.get(target.targetKey)
    const digest = computeDigest(text)
    const isUnchanged = previous && (digest ? previous.digest === digest : previous.version === version)
    const displays = isUnchanged ? previous.displays : []
    files.set(target.targetKey, { version, digest, displays })
    return (spans) => void displays.push(createDisplay(exec, 'read', spans))
  }

  recordWrite(exec: ToolExecution, target: FsTarget, { version, after }: FileChange): void {
    const displays = [createDisplay(exec, 'write', [FULL_SPAN])]
    this.getFiles(exec).set(target.targetKey, { version, digest: computeDigest(after), displays })
  }

  /** An edit displays nothing: the changed lines count as displayed only if the lines that they replace did. */
  recordEdit(exec: ToolExecution, target: FsTarget, { version, before, after }: FileChange): void {
    const previous = this.getDisplays(exec, target)
    const change = findLineChange(before ?? '', after)
    const displayedSpans = previous.flatMap(({ spans }) => spans)
    const includesChange = !subtractSpans([createLineSpan(change.firstLine, change.oldEndLine)], displayedSpans).length
    const displays = previous.map((display) => ({
      ...display,
      spans: shiftSpans(display.spans, change, includesChange),
    }))
    this.getFiles(exec).set(target.targetKey, { version, digest: computeDigest(after), displays })
  }

  /** The version that a change must find, or `undefined` if the session has not read the file. */
  async getExpectedVersion(exec: ToolExecution, target: FsTarget, current: FsStat): Promise<string | undefined> {
    const observation = this.getFiles(exec).get(target.targetKey)
    const isComparable = observation?.digest && (current.size ?? Infinity) <= MAX_DIGEST_BYTES
    if (!isComparable || observation.version === current.version) return observation?.version
    const text = (await this.fs.readBytes(target, exec.signal)).toString()
    return computeDigest(text) === observation.digest ? current.version : observation.version
  }

  /** Throws `FS_NOT_OBSERVED` unless the model's context contained all of the file when it made the call `exec`. */
  assertFullyDisplayed(exec: ToolExecution, target: FsTarget): void {
    let unreadSpans = [FULL_SPAN]
    let exclusionReason: string | undefined
    for (const display of this.getDisplays(exec, target).toReversed()) {
      const reason = getExclusionReason(exec, display)
      exclusionReason ??= reason
      if (!reason) unreadSpans = subtractSpans(unreadSpans, display.spans)
      if (!unreadSpans.length) return
    }
    throw createUnreadError(target.displayPath, unreadSpans, exclusionReason)
  }

  private getDisplays(exec: ToolExecution, target: FsTarget): Display[] {
    return this.getFiles(exec).get(target.targetKey)?.displays ?? []
  }

  private getFiles(exec: ToolExecution): Map<string, Observation> {
    // Calls without an agent share one map.
    const owner = exec.agent?.session ?? this
    const files = this.sessions.get(owner) ?? new Map<string, Observation>()
    this.sessions.set(owner, files)
    return files
  }
}

function computeDigest(text: string | undefined): string | undefined {
  if (text === undefined || Buffer.byteLength(text) > MAX_DIGEST_BYTES) return undefined
  return process.getBuiltinModule('node:crypto').hash('sha256', text)
}
