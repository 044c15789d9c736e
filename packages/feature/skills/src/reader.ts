import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { FileSystem } from '@dsh/fs'
import { getErrorCode, getErrorMessage, dedupeMessages } from '@dsh/util'
import type { Context } from 'cordis'
import pLimit from 'p-limit'
import { parseSkillFile } from './skill-file.ts'
import type { Skill, SkillCandidate } from './skill.ts'

export interface SkillRoot {
  dir: string
  rank: number
  source: string
  /** The project that contains `dir`. If set, reads go through `ctx.fs` and are confined to the project. */
  project?: string
}

/** A project may be on a remote machine, while the user's skills are always local. */
interface SkillFileSystem {
  /** Sorted. Empty if `dir` is not a directory. */
  listNames(dir: string): Promise<string[]>
  open(path: string): Promise<OpenFile>
}

interface OpenFile {
  version: string
  size?: number
  directory: string
  read(): Promise<Uint8Array>
}

const SKILL_FILE = 'SKILL.md'
const MAX_BYTES = 256 * 1024
const MAX_ENTRIES = 1000
/** On a remote machine, each file operation is a round trip. */
const CONCURRENCY = 16

/** Reads skill directories. A file is parsed again only when it changes, and each error is reported once. */
export class SkillReader {
  private readonly ctx: Context
  private readonly parsed = new Map<string, { version: string; skill: Promise<Skill> }>()
  private readonly warnOnce = dedupeMessages((reason) => this.ctx.logger.warn('A skill was skipped: %s', reason))

  constructor(ctx: Context) {
    this.ctx = ctx
  }

  async listCandidates(roots: SkillRoot[]): Promise<SkillCandidate[]> {
    const candidates: SkillCandidate[] = []
    for (const root of roots) {
      for (const skill of await this.readSkills(root).catch((error: unknown) => this.reportSkipped(root.dir, error))) {
        const { content: _content, ...summary } = skill
        candidates.push({ ...summary, rank: root.rank, locator: skill })
      }
    }
    return candidates
  }

  private async readSkills({ dir, source, project }: SkillRoot): Promise<Skill[]> {
    const fileSystem = project ? createProjectFileSystem(this.ctx.fs, project) : LOCAL_FILE_SYSTEM
    const names = (await fileSystem.listNames(dir)).filter((name) => !name.startsWith('.'))
    if (names.length > MAX_ENTRIES) throw new Error(`it has over ${MAX_ENTRIES} entries`)
    if (names.includes(SKILL_FILE))
      this.reportSkipped(join(dir, SKILL_FILE), 'it must be in a subdirectory named after the skill')
    const skills = new Map<string, Skill>()
    const results = await pLimit(CONCURRENCY).map(names, (name) => this.readSkill(fileSystem, join(dir, name), source))
    for (const skill of results.flat()) {
      const duplicate = skills.get(skill.name)
      if (duplicate) this.reportSkipped(skill.path!, `${duplicate.path} has the same name`)
      else skills.set(skill.name, skill)
    }
    return [...skills.values()]
  }

  /** Returns zero or one skill. `directory` is listed only if `SKILL.md` does not open with that exact case. */
  private async readSkill(fileSystem: SkillFileSystem, directory: string, source: string): Promise<Skill[]> {
    let path = directory
    try {
      const defaultFile = await fileSystem.open(join(directory, SKILL_FILE)).catch(() => undefined)
      const name = defaultFile
        ? SKILL_FILE
        : (await fileSystem.listNames(directory)).find(
            (entryName) => entryName.toLowerCase() === SKILL_FILE.toLowerCase(),
          )
      if (!name) return []
      path = join(directory, name)
      return [await this.loadFile(defaultFile ?? (await fileSystem.open(path)), path, source)]
    } catch (error) {
      return this.reportSkipped(path, error)
    }
  }

  private async loadFile(file: OpenFile, path: string, source: string): Promise<Skill> {
    if ((file.size ?? 0) > MAX_BYTES) throw new Error('it is over 256 KiB. Move the details to files beside it')
    const parseSkill = async (): Promise<Skill> => ({
      ...(await parseSkillFile(path, basename(dirname(path)), await file.read())),
      source,
      provider: 'filesystem',
      path,
      resourceBase: { kind: 'directory', path: file.directory },
    })
    if (this.parsed.get(path)?.version !== file.version)
      this.parsed.set(path, { version: file.version, skill: parseSkill() })
    return this.parsed.get(path)!.skill
  }

  private reportSkipped(path: string, error: unknown): [] {
    // A YAML error already includes the file and line.
    const reason =
      getErrorCode(error) === 'EXIT'
        ? getErrorMessage(error).replace(/\.?\n +/, '. ')
        : `${path}: ${getErrorMessage(error)}`
    this.warnOnce(reason)
    return []
  }
}

const LOCAL_FILE_SYSTEM: SkillFileSystem = {
  listNames: async (dir) => (statSync(dir).isDirectory() ? readdirSync(dir).sort() : []),
  async open(path) {
    const stats = statSync(path)
    if (!stats.isFile()) throw new Error('it is not a file')
    const version = `${stats.ino} ${stats.ctimeMs} ${stats.size}`
    return { version, size: stats.size, directory: realpathSync(dirname(path)), read: async () => readFileSync(path) }
  },
}

function createProjectFileSystem(fs: FileSystem, project: string): SkillFileSystem {
  const root = fs.resolve(project)
  async function resolveInProject(path: string) {
    const target = await fs.resolve(path)
    // A checkout is untrusted: a symlink in it must not leak a file outside `project` to the provider.
    if (!fs.contains(await root, target)) throw new Error('it links outside the project')
    return { target, stat: await fs.stat(target) }
  }
  return {
    async listNames(dir) {
      const { target, stat } = await resolveInProject(dir)
      return stat?.type === 'directory' ? (await fs.listDir(target)).map(({ name }) => name) : []
    },
    async open(path) {
      const { target, stat } = await resolveInProject(path)
      if (stat?.type !== 'file') throw new Error('it is not a file')
      return { ...stat, directory: dirname(path), read: () => fs.readBytes(target, undefined, MAX_BYTES) }
    },
  }
}
