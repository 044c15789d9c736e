import { findPlaceholders, Redactor } from '@dsh/settings'
import type { Context } from 'cordis'
import { FsError } from './error.ts'
import type { TextEdit } from './replace.ts'
import type { FsTarget } from './service.ts'

/**
 * Replaces the redaction placeholders in `text` with their values in `oldBytes`, the current content of `target`.
 * Throws `FS_REDACTED_VALUE` for any other placeholder, unless the file already contains it as literal text.
 */
export function restoreSecrets(ctx: Context, target: FsTarget, text: string, oldBytes?: Buffer): string {
  if (!findPlaceholders(text).length) return text
  const redactor = ctx.get('credentials')?.redactor ?? new Redactor()
  const restored = redactor.restore(text, oldBytes?.toString() ?? '')
  const [placeholder] = restored.unresolved
  if (!placeholder) return restored.text
  throw new FsError(
    'FS_REDACTED_VALUE',
    `${placeholder} is a redaction placeholder for a secret that is not in ${target.displayPath}, so nothing was written. ` +
      "A placeholder is restored only in the file that it was read from. Copy the value without displaying it, for example with `cp .env other` or `grep '^NAME=' .env >> other`.",
  )
}

/** Applies `restoreSecrets` to both strings of `edit`. The file is read only if one contains a placeholder. */
export async function restoreEdit(
  ctx: Context,
  target: FsTarget,
  edit: TextEdit,
  signal: AbortSignal,
): Promise<TextEdit> {
  const { oldString, newString } = edit
  if (!findPlaceholders(oldString + newString).length) return edit
  const oldBytes = await ctx.fs.readBytes(target, signal)
  return {
    ...edit,
    oldString: restoreSecrets(ctx, target, oldString, oldBytes),
    newString: restoreSecrets(ctx, target, newString, oldBytes),
  }
}
