import type { Diagnostic } from './index.ts'
import { splitLines } from './sources.ts'

/** One version of a file, with its diagnostics. */
export interface FileDiagnostics {
  text: string
  diagnostics: Diagnostic[]
}

/** Returns the diagnostics that only `after` has. Edits shift lines, so matching uses the message, not the position. */
export function findNewDiagnostics(after: FileDiagnostics, before: FileDiagnostics): Diagnostic[] {
  // Match on the line text first, so that the new one of two diagnostics with the same message remains.
  const [added, removed] = removeMatchingPairs(
    after.diagnostics,
    createLineKeyGetter(after),
    before.diagnostics,
    createLineKeyGetter(before),
  )
  return removeMatchingPairs(added, getMessageKey, removed, getMessageKey)[0]
}

type KeyGetter = (diagnostic: Diagnostic) => string

const getMessageKey: KeyGetter = ({ message }) => message

function createLineKeyGetter({ text }: FileDiagnostics): KeyGetter {
  const lines = splitLines(text)
  return ({ message, line }) => `${message}\n${lines[line - 1]?.trim()}`
}

/** Removes pairs with equal keys, and returns the remainder of each list. */
function removeMatchingPairs(
  left: Diagnostic[],
  leftKey: KeyGetter,
  right: Diagnostic[],
  rightKey: KeyGetter,
): [Diagnostic[], Diagnostic[]] {
  const rightByKey = new Map<string, Diagnostic[]>(right.map((item) => [rightKey(item), []]))
  for (const item of right) rightByKey.get(rightKey(item))!.push(item)
  return [left.filter((item) => !rightByKey.get(leftKey(item))?.pop()), [...rightByKey.values()].flat()]
}
