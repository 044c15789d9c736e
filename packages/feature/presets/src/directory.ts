import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { checkValue, ConfigError, readPatch, readYaml, parseRows, type Row } from '@dsh/boot'
import { getErrorCode } from '@dsh/util'
import * as z from 'zod'
import type { PresetInfo } from './index.ts'

export interface Preset {
  info: PresetInfo
  order?: number
  rows: Row[]
}

const ID_PATTERN = /^[a-z0-9][a-z0-9-]*$/

/** Lists the names of the directories in `root`, including symlinked ones. */
export function listPresetIds(root: string): string[] {
  try {
    return readdirSync(root)
      .filter((id) => !id.startsWith('.') && statSync(join(root, id), { throwIfNoEntry: false })?.isDirectory())
      .sort()
  } catch (error) {
    if (getErrorCode(error) === 'ENOENT') return []
    throw error
  }
}

/** A preset with invalid files has `info.problem` set and no rows. */
export async function readPresetDirectory(root: string, id: string): Promise<Preset> {
  const dir = join(root, id)
  let info: PresetInfo = { id, name: id }
  try {
    if (!ID_PATTERN.test(id)) {
      throw new ConfigError({
        location: dir,
        message: 'the directory name must use lower-case letters, digits and "-"',
      })
    }
    const { order, ...metadata } = await readMetadata(join(dir, 'preset.yml'))
    info = { ...info, ...metadata }
    const file = join(dir, 'agent.cordis.yml')
    const list = await readPatch(file)
    if (!list)
      throw new ConfigError({ location: file, message: "there is no such file, and it holds the preset's rows" })
    return { info, order, rows: parseRows(list) }
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error
    return { info: { ...info, problem: error.message }, rows: [] }
  }
}

async function readMetadata(file: string): Promise<{ name?: string; description?: string; order?: number }> {
  const source = await readYaml(file)
  if (!source) return {}
  const Metadata = z.strictObject({ name: z.string().min(1), description: z.string(), order: z.number() }).partial()
  return checkValue(Metadata, source.value ?? {}, { source, path: [] }, { name: 'preset' })
}
