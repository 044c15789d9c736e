import { join } from 'node:path'
import { authorizePath } from '@dsh/fs'
import type { ToolExecution } from '@dsh/tools'
import type { Context } from 'cordis'
import { ExtensionError, type PluginVersion } from './index.ts'

export const toPackageName = (name: string): string => (name.startsWith('dsh-') ? name : `dsh-${name}`)

/** Writes a bundle into the new `directory`, under the session's sandbox, and resolves to its path. */
export async function saveBundle(
  ctx: Context,
  exec: ToolExecution,
  source: PluginVersion,
  directory: string,
): Promise<string> {
  const { fs } = ctx
  const { target: dir, policy } = await authorizePath(ctx, exec, directory, 'write')
  // An existing directory may be an installed bundle, whose new code would run at the next start without approval.
  if (await fs.stat(dir, exec.signal)) {
    throw new ExtensionError('FOLDER_EXISTS', `${dir.displayPath} already exists. Specify a new directory.`)
  }
  const path = fs.processPath(dir)
  for (const [file, text] of Object.entries(createBundleFiles(source))) {
    await fs.writeText(await fs.resolve(join(path, file)), text, { kind: 'createIfAbsent' }, exec.signal, policy)
  }
  return path
}

/** The manifest is last, so a partially written directory is not a valid package. */
function createBundleFiles({ name, version, description, code }: PluginVersion): Record<string, string> {
  const id = toPackageName(name)
  const manifest = {
    name: id,
    version: `0.${version}.0`,
    description,
    exports: { '.': './index.cjs' },
    dsh: { bundle: { patch: './cordis.patch.yml' } },
  }
  return {
    // Not indented, which would change its multi-line strings.
    'index.cjs': `'use strict'\n\nmodule.exports = (function () {\n${code.trimEnd()}\n})()\n`,
    'cordis.patch.yml': `- insert:\n    - id: ${id}\n      name: ${id}\n`,
    'package.json': `${JSON.stringify(manifest, null, 2)}\n`,
  }
}
