import { basename, dirname, join, resolve } from 'node:path'
import { extractEnvFileSecrets, isEnvFileName, type Redactor } from '@dsh/settings'
import type { Context } from 'cordis'

/** Bounds a scan, which is breadth-first. A file beyond it is loaded when a call or its output names it. */
const MAX_SCANNED_DIRECTORIES = 1000
const MAX_FILE_BYTES = 1024 * 1024
const SKIPPED_DIRECTORY =
  /^(node_modules|\.git|\.?venv|\.env|vendor|target|dist|\.next|\.cache|\.yarn|__pycache__|site-packages)$/

/** Keeps a redactor up to date with the `.env*` files of one workspace, which may be on a remote host. */
export class EnvFileIndex {
  private readonly fs: Context['fs']
  private readonly redactor: Redactor
  private readonly root: string
  /** The version of each file when it was last loaded, by absolute path. */
  private readonly versions = new Map<string, string | undefined>()
  private readonly listedDirectories = new Set<string>()
  private rootVersion: string | undefined
  private initialScan: Promise<void> | undefined

  constructor(fs: Context['fs'], redactor: Redactor, root: string) {
    this.fs = fs
    this.redactor = redactor
    this.root = root
  }

  /** Loads new and changed files: the indexed ones, those in the root, and those at or above each of `paths`. */
  async refresh(paths: string[]): Promise<void> {
    await (this.initialScan ??= this.scan())
    await this.listRootIfChanged()
    const files = new Set(this.versions.keys())
    for (const path of new Set(paths.map((relativePath) => resolve(this.root, relativePath)))) {
      if (isEnvFileName(basename(path))) files.add(path)
      await this.listAncestors(path)
    }
    await Promise.all([...files.union(this.versions)].map((file) => this.loadFile(file)))
  }

  /** Indexes the files in subdirectories. The next `refresh` loads them. */
  async scan(): Promise<void> {
    let directories = [this.root]
    let remainingCount = MAX_SCANNED_DIRECTORIES
    while (directories.length) {
      remainingCount -= directories.length
      const children = await Promise.all(directories.map((directory) => this.listDirectory(directory)))
      directories = children.flat().slice(0, remainingCount)
    }
  }

  private async listRootIfChanged(): Promise<void> {
    const stat = await this.fs
      .resolve(this.root)
      .then((target) => this.fs.stat(target))
      .catch(() => undefined)
    if (stat && stat.version === this.rootVersion) return
    await this.listDirectory(this.root)
    this.rootVersion = stat?.version
  }

  private async listAncestors(path: string): Promise<void> {
    for (let directory = dirname(path); directory.startsWith(this.root); directory = dirname(directory)) {
      if (this.listedDirectories.has(directory)) return
      await this.listDirectory(directory)
    }
  }

  /** Indexes the `.env*` files in `directory`, and resolves to its subdirectories. */
  private async listDirectory(directory: string): Promise<string[]> {
    this.listedDirectories.add(directory)
    try {
      const entries = await this.fs.listNames(await this.fs.resolve(directory))
      for (const { name, type } of entries)
        if (type !== 'directory' && isEnvFileName(name)) this.versions.getOrInsert(join(directory, name), undefined)
      return entries
        .filter(({ name, type }) => type === 'directory' && !SKIPPED_DIRECTORY.test(name))
        .map(({ name }) => join(directory, name))
    } catch {
      // Tools cannot list a missing or unreadable directory either.
      return []
    }
  }

  private async loadFile(path: string): Promise<void> {
    try {
      const target = await this.fs.resolve(path)
      const stat = await this.fs.stat(target)
      if (stat?.type !== 'file' || stat.version === this.versions.get(path)) return
      const bytes = await this.fs.readBytes(target, undefined, MAX_FILE_BYTES)
      // PowerShell writes UTF-16, which `cat` passes on as bytes and ripgrep decodes. Either form may reach the model.
      for (const text of [bytes.toString(), bytes.toString('utf16le')])
        for (const [name, secret] of extractEnvFileSecrets(basename(path), text)) this.redactor.addNamed(name, secret)
      this.versions.set(path, stat.version)
    } catch {
      // An unreadable or oversized file must not fail an unrelated call.
    }
  }
}
