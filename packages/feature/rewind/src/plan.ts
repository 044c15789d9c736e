import { listGaps, buildPathHistories, type PathHistory } from './history.ts'
import type { ConflictReason, FileAction, FilePlan, RewindOptions, SkipReason } from './index.ts'
import type { Span } from './journal.ts'
import { listAncestors, compareByPath, joinPath, toText } from './paths.ts'
import { isExcluded } from './text.ts'
import { getContentHash, isSameState, type Change, type State } from './state.ts'
import type { Workspace } from './workspace.ts'

export interface Plan {
  /** Transitions from the current state to the target state, sorted by path. */
  moves: Change[]
  preview: FilePlan
}

/** Plans to revert `spans` from the current workspace state. With `save`, the contents to be replaced are stored. */
export async function createRestorePlan(
  workspace: Workspace,
  spans: readonly Span[],
  { overwrite = [], exclude = [], save }: RewindOptions & { save: boolean },
): Promise<Plan> {
  const allHistories = buildPathHistories(spans).sort(compareByPath)
  const histories = allHistories.filter(({ path }) => !isExcluded(toText(path), exclude))
  const currentStates = await inspectHistories(workspace, allHistories, save)
  const missingIds = await workspace.store.objects.findMissing(
    histories.flatMap(({ first }) => getContentHash(first) ?? []),
  )
  const allowed = new Set(overwrite)
  const moves = new Map<string, Change>()
  const kept: (Change & { reason: ConflictReason })[] = []
  const skipped: FilePlan['skipped'] = []

  for (const { path, first, last, conflictReason } of histories) {
    const move = { path, before: currentStates.get(path), after: first }
    const hash = getContentHash(first)
    if (isSameState(move.before, first) && getSkipReason(last) !== 'outside') continue
    const skipReason =
      getSkipReason(first) ??
      getSkipReason(move.before) ??
      // A skipped file that was then deleted can be recreated.
      (move.before || !currentStates.has(path) ? getSkipReason(last) : undefined) ??
      (hash && missingIds.has(hash) ? 'lost' : undefined)
    const reason = isSameState(move.before, last) ? conflictReason : 'edited'
    // A directory is deleted only when empty, so no content can be lost.
    const isDirectoryDeletion = move.before?.kind === 'folder' && !first
    if (skipReason) skipped.push({ path: toText(path), reason: skipReason })
    else if (reason && !isDirectoryDeletion && !allowed.has(toFileAction(move).path)) kept.push({ ...move, reason })
    else moves.set(path, move)
  }
  for (const move of findUnsafeRenames(allHistories, moves, currentStates)) {
    if (allowed.has(toFileAction(move).path)) continue
    moves.delete(move.path)
    kept.push({ ...move, reason: 'moved' })
  }
  for (const path of removeBlockedMoves(workspace, moves, currentStates))
    skipped.push({ path: toText(path), reason: 'blocked' })

  // A directory is omitted from the list if one of its descendants is listed.
  const implied = new Set([...moves.values(), ...kept].flatMap(({ path }) => listAncestors(path)))
  const isListed = ({ path, before, after }: Change): boolean =>
    !implied.has(path) || Boolean(getContentHash(before) ?? getContentHash(after))
  const commands = new Map(histories.map(({ path, steps }) => [path, steps.findLast((step) => step.command)?.command]))
  const toListedAction = (move: Change): FileAction => {
    const command = commands.get(move.path)
    return { ...toFileAction(move), ...(command && { command }) }
  }
  return {
    moves: [...moves.values()],
    preview: {
      files: [...moves.values()].filter(isListed).map(toListedAction),
      kept: kept
        .sort(compareByPath)
        .filter(isListed)
        .map((move) => ({ ...toFileAction(move), reason: move.reason })),
      skipped,
      gaps: listGaps(spans),
    },
  }
}

/** The contents of paths that snapshots skipped are never stored. */
async function inspectHistories(
  workspace: Workspace,
  histories: readonly PathHistory[],
  save: boolean,
): Promise<Map<string, State | undefined>> {
  const { skipped = [], stored = [] } = Object.groupBy(
    histories.filter(({ last }) => getSkipReason(last) !== 'outside'),
    ({ first, last }) => ((getSkipReason(first) ?? getSkipReason(last)) ? 'skipped' : 'stored'),
  )
  const getPath = ({ path }: PathHistory): string => path
  return new Map([
    ...(await workspace.inspect(skipped.map(getPath), { save: false })),
    ...(await workspace.inspect(stored.map(getPath), { save })),
  ])
}

/** Finds the moves that would delete a renamed file that cannot be restored at its original path. */
function findUnsafeRenames(
  histories: readonly PathHistory[],
  moves: Map<string, Change>,
  currentStates: Map<string, State | undefined>,
): Change[] {
  const getFileIdentity = (state: State | undefined): string[] =>
    state?.kind === 'file' && state.ino ? [`${state.ino} ${state.hash}`] : []
  const unrestored = histories.filter(
    ({ path, first }) => first && !moves.has(path) && !isSameState(currentStates.get(path), first),
  )
  const unrestoredIdentities = new Set(
    unrestored.flatMap(({ steps }) => steps.flatMap(({ before }) => getFileIdentity(before))),
  )
  return histories
    .filter(({ steps }) =>
      steps.flatMap(({ after }) => getFileIdentity(after)).some((identity) => unrestoredIdentities.has(identity)),
    )
    .flatMap(({ path }) => moves.get(path) ?? [])
}

/** Removes the moves that conflict with retained paths, and returns the paths that are therefore not restored. */
function removeBlockedMoves(
  workspace: Workspace,
  moves: Map<string, Change>,
  currentStates: Map<string, State | undefined>,
): string[] {
  const blocked: string[] = []
  const isDeleted = (path: string): boolean => moves.has(path) && !moves.get(path)!.after
  for (const { path, before, after } of [...moves.values()].reverse()) {
    if (before?.kind !== 'folder' || after?.kind === 'folder') continue
    if (workspace.list(path)?.every((name) => isDeleted(joinPath(path, name)))) continue
    moves.delete(path)
    if (after) blocked.push(path)
  }
  for (const { path, after } of moves.values()) {
    const getTargetState = (directory: string): State | undefined =>
      moves.has(directory) ? moves.get(directory)!.after : currentStates.get(directory)
    if (!after || listAncestors(path).every((directory) => (getTargetState(directory)?.kind ?? 'folder') === 'folder'))
      continue
    moves.delete(path)
    blocked.push(path)
  }
  return blocked
}

export function getSkipReason(state: State | undefined): SkipReason | undefined {
  return state?.kind === 'skipped' ? state.reason : undefined
}

export function toFileAction({ path, before, after }: Change): FileAction {
  const name = toText(path) + ((after ?? before)?.kind === 'folder' ? '/' : '')
  return { path: name, action: !after ? 'delete' : before ? 'revert' : 'recreate' }
}
