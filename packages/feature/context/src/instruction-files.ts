import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type {} from '@dsh/fs'
import { takeHead, getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'

export interface Instructions {
  path: string
  text: string
}

const FILE_NAMES = ['AGENTS.md', 'CLAUDE.md']
/** Every request includes these files, so their length adds to the cost of each step. */
const MAX_LENGTH = 64_000
const MAX_BYTES = 2 ** 20

/** Reads `$DSH_HOME/AGENTS.md` from the local file system, even if the workspace is remote. */
export function readUserInstructions(ctx: Context): Promise<Instructions[]> {
  const home = ctx.get('launch')?.home
  const path = home && join(home, 'AGENTS.md')
  return path && existsSync(path) ? loadInstructionFile(ctx, path, async () => readFileSync(path)) : Promise.resolve([])
}

/** Reads the instruction files in `directory`. Identical content, as from a symlink, is returned once. */
export async function readInstructions(ctx: Context, directory: string, root: string): Promise<Instructions[]> {
  const { fs } = ctx
  const instructions: Instructions[] = []
  for (const path of FILE_NAMES.map((name) => join(directory, name))) {
    const files = await loadInstructionFile(ctx, path, async () => {
      const target = await fs.resolve(path)
      if ((await fs.stat(target))?.type !== 'file') return undefined
      // A checkout is untrusted: a symlink in it must not leak a file outside `root` to the provider.
      if (!fs.contains(await fs.resolve(root), target)) throw new Error('it links to a file outside the project')
      return fs.readBytes(target, undefined, MAX_BYTES)
    })
    instructions.push(...files.filter(({ text }) => text !== '@AGENTS.md' && text !== instructions[0]?.text))
  }
  return instructions
}

async function loadInstructionFile(
  ctx: Context,
  path: string,
  readBytes: () => Promise<Uint8Array | undefined>,
): Promise<Instructions[]> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true })
      .decode(await readBytes())
      .replaceAll('\r\n', '\n')
      .trim()
    if (text.includes('\0')) throw new Error('it is not UTF-8 text')
    if (text.length <= MAX_LENGTH) return text ? [{ path, text }] : []
    ctx.logger.warn('Only the first %d characters of %s are sent to the model.', MAX_LENGTH, path)
    return [{ path, text: `${takeHead(text, MAX_LENGTH)}\n[Cut here. Read the file for the rest.]` }]
  } catch (error) {
    ctx.logger.warn('%s was skipped: %s', path, getErrorMessage(error))
    return []
  }
}
