import { chmodSync, lstatSync, mkdirSync, renameSync, rmdirSync, rmSync } from 'node:fs'
import { symlinkSync, unlinkSync, writeFileSync } from 'node:fs'
import { getErrorCode, getErrorMessage } from '@dsh/util'
import type { SpanStart } from './journal.ts'
import { hashContent } from './objects.ts'
import { TimeSlicer } from './time-slicer.ts'
import { listAncestors, joinPath, getParentPath } from './paths.ts'
import { getContentHash, type Change, type Content } from './state.ts'
import type { Workspace } from './workspace.ts'

/**
 * Restores each path of a rewind to its target state, and returns an error message for each path that failed.
 * Files are replaced by atomic rename, so a kill leaves them intact and no write follows a symlink or hard link.
 */
export async function restoreFiles(
  workspace: Workspace,
  { id, paths = [] }: Pick<SpanStart, 'id' | 'paths'>,
): Promise<Map<string, string>> {
  const failures = new Map<string, string>()
  const timeSlicer = new TimeSlicer()
  const readContent = workspace.store.objects.createReader(paths.flatMap(({ after }) => getContentHash(after) ?? []))
  const applyMoves = async (moves: Change[], applyMove: (move: Change) => void): Promise<void> => {
    for (const move of moves) {
      try {
        if (!failures.has(move.path)) applyMove(move)
      } catch (error) {
        failures.set(move.path, getErrorCode(error) ? getErrorMessage(error).split(',')[0]! : getErrorMessage(error))
      }
      if (timeSlicer.shouldYield) await timeSlicer.yieldToEventLoop()
    }
  }

  await applyMoves(paths.toReversed(), (move) => {
    const { path, before, after } = move
    if (!before || (after && (before.kind === 'folder') === (after.kind === 'folder'))) return
    ensureAncestors(workspace, path)
    if (before.kind === 'folder') return rmdirSync(workspace.resolvePath(path))
    assertUnchanged(workspace, move)
    unlinkSync(workspace.resolvePath(path))
  })
  await applyMoves(paths, (move) => {
    const { path, after } = move
    if (!after || after.kind === 'skipped') return
    ensureAncestors(workspace, path)
    if (after.kind === 'folder') ensureDirectory(workspace, path, after.mode | 0o700)
    else writeContent(workspace, move, { ...after, content: readContent(after.hash) }, getTempPath(path, id))
  })
  // Modes are set last, since a directory may be read-only.
  await applyMoves(paths.toReversed(), ({ path, after }) => {
    if (after?.kind !== 'folder') return
    ensureAncestors(workspace, joinPath(path, '.'))
    chmodSync(workspace.resolvePath(path), after.mode)
  })
  return failures
}

/** Deletes the temporary files of an interrupted rewind. */
export function removeTempFiles(workspace: Workspace, { id, paths = [] }: SpanStart): void {
  for (const tempPath of new Set(paths.map(({ path }) => getTempPath(path, id))))
    if (workspace.stat(tempPath)) unlinkSync(workspace.resolvePath(tempPath))
}

const getTempPath = (path: string, id: string): string => joinPath(getParentPath(path), `.dsh-rewind-${id}`)

function writeContent(
  workspace: Workspace,
  move: Change,
  { kind, mode, content }: Content & { content: Buffer | undefined },
  relativeTempPath: string,
): void {
  if (!content) throw new Error('its snapshot is corrupt')
  const tempPath = workspace.resolvePath(relativeTempPath)
  try {
    if (kind === 'link') symlinkSync(content, tempPath)
    else {
      writeFileSync(tempPath, content, { flag: 'wx', mode: 0o600 })
      chmodSync(tempPath, mode)
    }
    assertUnchanged(workspace, move)
    renameSync(tempPath, workspace.resolvePath(move.path))
  } catch (error) {
    rmSync(tempPath, { force: true })
    throw error
  }
}

/** An editor may save during a long rewind, and that content would be in no snapshot. */
function assertUnchanged(workspace: Workspace, { path, before }: Change): void {
  if (!workspace.stat(path)) return
  const content = (before?.kind === 'file' || before?.kind === 'link') && workspace.read(path, before.kind)
  if (!content || hashContent(content) !== before.hash) throw new Error('it changed during the rewind')
}

function ensureAncestors(workspace: Workspace, path: string): void {
  if (!workspace.stat('')) mkdirSync(workspace.resolvePath(''), { recursive: true })
  for (const directory of listAncestors(path)) ensureDirectory(workspace, directory)
}

function ensureDirectory(workspace: Workspace, path: string, mode?: number): void {
  const stats = lstatSync(workspace.resolvePath(path), { throwIfNoEntry: false })
  if (!stats) mkdirSync(workspace.resolvePath(path), { mode })
  else if (!stats.isDirectory()) throw new Error('its parent directory was replaced by a file or a symlink')
}
