import { copyFileSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** The JSON Schema of a patch. The path is the same from `src` and from `dist`. */
export const PATCH_SCHEMA = fileURLToPath(new URL('../../../docs/reference/cordis.patch.schema.json', import.meta.url))

/** Copies the schema to `home` for patches to reference, because the installation path changes with an upgrade. */
export function publishPatchSchema(home: string): void {
  const copy = join(home, basename(PATCH_SCHEMA))
  try {
    const [copyStats, sourceStats] = [statSync(copy, { throwIfNoEntry: false }), statSync(PATCH_SCHEMA)]
    if (copyStats?.size !== sourceStats.size || copyStats.mtimeMs < sourceStats.mtimeMs)
      copyFileSync(PATCH_SCHEMA, copy)
  } catch {
    // Only editors read the copy, so a read-only home must not prevent start-up.
  }
}
