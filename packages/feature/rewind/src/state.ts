import type { SkipReason } from './index.ts'

/** The content of a link is its target. */
export interface Content {
  kind: 'file' | 'link'
  mode: number
  hash: string
  /** Identifies a scanned file after a rename. */
  ino?: number
}

/** An entry that snapshots exclude. `stamp` is a fingerprint that changes when the entry does. */
export interface Skipped {
  kind: 'skipped'
  reason: SkipReason
  stamp: number
}

/** The state of a path. A missing path is `undefined`. */
export type State = Content | { kind: 'folder'; mode: number } | Skipped

export interface Change {
  path: string
  before?: State
  after?: State
}

export function getContentHash(state: State | undefined): string | undefined {
  return state?.kind === 'file' || state?.kind === 'link' ? state.hash : undefined
}

export function isSameState(a: State | undefined, b: State | undefined): boolean {
  if (!a || !b) return a === b
  if (a.kind === 'skipped' || b.kind === 'skipped')
    return a.kind === 'skipped' && b.kind === 'skipped' && a.stamp === b.stamp
  return a.kind === b.kind && a.mode === b.mode && getContentHash(a) === getContentHash(b)
}
