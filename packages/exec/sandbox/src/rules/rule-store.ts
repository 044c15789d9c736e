import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { ConfigError, readText, resolveDshHome } from '@dsh/boot'
import { LlmError } from '@dsh/llm'
import { dedupeMessages } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { isInside, resolveRealPath } from '../paths.ts'
import type { TrustItem } from '../trust/definition.ts'
import { findProject, readProjectFile, type Project } from '../trust/project.ts'
import { StateFile } from '../trust/state-file.ts'
import { parseSettings, type RuleEntry } from './settings-files.ts'
import { parseRule, type Rule } from './syntax.ts'

interface SettingsFile {
  path: string
  scope: Rule['scope']
  /** The anchor of `/x`. */
  root: string
  /** The project directory that contains the file. */
  directory?: string
}

const State = z.object({
  /** The rules that the user granted with "always", by project. */
  allow: z.record(z.string(), z.array(z.string())).default({}),
  /** The restrictions that were removed from a project's file while dsh was running, by file. */
  retained: z.record(z.string(), z.array(z.object({ effect: z.enum(['deny', 'ask']), rule: z.string() }))).default({}),
})

const PROJECT_FILES = ['.dsh', '.claude'].flatMap((name) => [`${name}/settings.json`, `${name}/settings.local.json`])

/** Loads the rules of settings files and of `$DSH_HOME/permissions.json`. Each load sees the current content. */
export class RuleStore {
  readonly state: StateFile<z.output<typeof State>>
  private readonly ctx: Context
  private readonly dshHome: string
  private readonly warnOnce: (message: string) => void
  private readonly projects = new Map<string, Promise<Project>>()
  private readonly fileLists = new Map<string, SettingsFile[]>()
  private readonly parsedFiles = new Map<string, { text: string | undefined; entries: RuleEntry[] }>()
  /** Keeps the identity of rules stable, because compiled patterns and directory scans are cached by it. */
  private readonly rules = new Map<string, Rule>()

  constructor(ctx: Context) {
    this.ctx = ctx
    this.dshHome = ctx.get('launch')?.home ?? resolveDshHome()
    this.state = new StateFile(join(this.dshHome, 'permissions.json'), State)
    this.warnOnce = dedupeMessages((message) => ctx.logger.warn('%s', message))
  }

  getProject(cwd: string): Promise<Project> {
    return this.projects.getOrInsertComputed(cwd, () =>
      findProject(this.ctx, cwd).catch((error: unknown) => {
        this.projects.delete(cwd)
        throw error
      }),
    )
  }

  loadRules(cwd: string): Promise<Rule[]> {
    return this.collectRules(cwd).catch((cause: unknown) => {
      // A failed turn records the code of an `LlmError`, and the code determines the exit code.
      throw cause instanceof ConfigError ? new LlmError(cause.message, 'INVALID_SETTINGS', { cause }) : cause
    })
  }

  private async collectRules(cwd: string): Promise<Rule[]> {
    const project = await this.getProject(cwd)
    const files = this.listFiles(cwd, project)
    const fileEntries = await Promise.all(files.map((file) => this.loadEntries(file)))
    // Read after the files, whose loading can add retained rules.
    const { allow, retained } = this.state.read()
    const fileRules: Rule[] = []
    for (const [index, file] of files.entries()) {
      const [entries, retainedEntries] = [fileEntries[index]!, retained[this.getFileId(file)] ?? []]
      if (!entries.length && !retainedEntries.length) continue
      for (const entry of await this.getEffectiveEntries(cwd, file, entries, retainedEntries))
        fileRules.push(this.createRule(entry, file, cwd))
    }
    const grants = allow[project.id] ?? []
    const grantFile = { path: this.state.path, scope: 'project', root: project.root } as const
    return [...fileRules, ...grants.map((rule) => this.createRule({ effect: 'allow', rule }, grantFile, cwd))]
  }

  createRule({ effect, rule }: RuleEntry, { path, scope, root, directory }: SettingsFile, cwd: string): Rule {
    return this.rules.getOrInsertComputed([effect, rule, path, cwd].join('\0'), () => {
      // A project's restriction on `./x` must also hold in a session that starts in a subdirectory.
      const relative = effect !== 'allow' && directory ? [...new Set([cwd, directory])] : [cwd]
      const home = this.ctx.get('remoteMachine')?.home ?? homedir()
      return { effect, rule, scope, source: path, ...parseRule(rule), anchors: { root, relative, home } }
    })
  }

  async listTrustItems(cwd: string): Promise<TrustItem[]> {
    const items: TrustItem[] = []
    for (const file of this.listFiles(cwd, await this.getProject(cwd)).filter(({ scope }) => scope === 'project')) {
      const entries = await this.loadEntries(file)
      const removed = subtractEntries(this.getRetained(file), entries)
      items.push(createAllowItem(file, entries), {
        title: `Removal of restrictions from ${file.path}`,
        entries: removed.map(({ effect, rule }) => `${effect} ${rule}`),
        onGrant: () => this.updateRetained(file, (retained) => subtractEntries(retained, removed)),
      })
    }
    return items.filter(({ entries }) => entries.length)
  }

  /** Records the restrictions that were removed since the last load, as by a background job. */
  async recordRemovals(): Promise<void> {
    await Promise.allSettled([...this.projects.keys()].map((cwd) => this.loadRules(cwd)))
  }

  private listFiles(cwd: string, project: Project): SettingsFile[] {
    return this.fileLists.getOrInsertComputed(cwd, () => this.locateFiles(cwd, project))
  }

  private locateFiles(cwd: string, { root, directories }: Project): SettingsFile[] {
    const claudeHome = process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude')
    const claudeFile = join(claudeHome, 'settings.json')
    // The agent can write a file inside the project, even if it is the user's.
    const isInProject = !this.ctx.get('remoteMachine') && isInside(resolveRealPath(claudeFile), root)
    const projectFiles = directories.flatMap((directory) =>
      PROJECT_FILES.map((name): SettingsFile => {
        const path = join(directory, name)
        return { path, scope: 'project', root: name.includes('.local.') ? cwd : directory, directory }
      }),
    )
    return [
      { path: join(this.dshHome, 'settings.yaml'), scope: 'user', root: this.dshHome },
      { path: claudeFile, scope: isInProject ? 'project' : 'user', root: dirname(claudeFile) },
      ...projectFiles.filter(({ path }) => path !== claudeFile),
    ]
  }

  private async getEffectiveEntries(
    cwd: string,
    file: SettingsFile,
    entries: RuleEntry[],
    retainedEntries: RuleEntry[],
  ): Promise<RuleEntry[]> {
    if (file.scope === 'user') return entries
    const item = createAllowItem(file, entries)
    const isTrusted = item.entries.length > 0 && (await this.ctx.get('workspaceTrust')?.isTrusted(cwd, item))
    return [
      ...entries.filter(({ effect }) => isTrusted || effect !== 'allow'),
      ...subtractEntries(retainedEntries, entries),
    ]
  }

  private async loadEntries(file: SettingsFile): Promise<RuleEntry[]> {
    const { path, scope } = file
    const text = scope === 'user' ? readText(path) : await readProjectFile(this.ctx, path)
    const previous = this.parsedFiles.get(path)
    if (previous && previous.text === text) return previous.entries
    const entries = text ? await parseSettings(path, text, this.warnOnce) : []
    // The agent may have made this change, so a removed restriction applies until the user confirms its removal.
    const restrictions = scope === 'project' ? (previous?.entries.filter(({ effect }) => effect !== 'allow') ?? []) : []
    const removed = subtractEntries(restrictions, entries)
    const isRestored = this.getRetained(file).length > subtractEntries(this.getRetained(file), entries).length
    if (removed.length || isRestored)
      await this.updateRetained(file, (retained) => [
        ...subtractEntries(retained, [...entries, ...removed]),
        ...removed,
      ])
    if (removed.length)
      this.warnOnce(`Restrictions were removed from ${path}. They apply until you confirm it ("dsh trust grant").`)
    this.parsedFiles.set(path, { text, entries })
    return entries
  }

  private getRetained(file: SettingsFile): RuleEntry[] {
    return file.scope === 'user' ? [] : (this.state.read().retained[this.getFileId(file)] ?? [])
  }

  private updateRetained(file: SettingsFile, update: (retained: RuleEntry[]) => RuleEntry[]): Promise<void> {
    const id = this.getFileId(file)
    return this.state.update(({ retained }) => {
      retained[id] = update(retained[id] ?? []).flatMap(({ effect, rule }) =>
        effect === 'allow' ? [] : { effect, rule },
      )
      if (!retained[id].length) delete retained[id]
    })
  }

  private getFileId({ path }: SettingsFile): string {
    const remote = this.ctx.get('remoteMachine')
    return remote ? `${remote.id}:${path}` : path
  }
}

function createAllowItem({ path }: SettingsFile, entries: RuleEntry[]): TrustItem {
  return {
    title: `Allow rules in ${path}`,
    entries: entries.flatMap(({ effect, rule }) => (effect === 'allow' ? rule : [])),
  }
}

function subtractEntries(entries: RuleEntry[], excluded: RuleEntry[]): RuleEntry[] {
  return entries.filter(({ effect, rule }) => !excluded.some((other) => other.effect === effect && other.rule === rule))
}
