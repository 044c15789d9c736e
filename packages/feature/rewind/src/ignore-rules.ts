import { lstatSync, readFileSync } from 'node:fs'
import ignore, { type Ignore } from 'ignore'
import { getBaseName, toNativePath } from './paths.ts'

/** Defaults for projects without an ignore file. A `!` pattern overrides them. */
const DEFAULT_DIRECTORIES = new Set(['node_modules', '.venv', '__pycache__'])
const DEFAULT_FILE = '.DS_Store'
const MAX_FILE_BYTES = 2 ** 20

/** The ignore rules of one directory: its `.gitignore`, then those of its ancestors. */
export class IgnoreRules {
  private matcher: Ignore | undefined
  private readonly hasPatterns: boolean

  private constructor(
    private readonly directory: string,
    readonly text: string,
    private readonly parent?: IgnoreRules,
  ) {
    this.hasPatterns = /^[^#\r\n]/m.test(text)
  }

  static loadRoot(root: string): IgnoreRules {
    return new IgnoreRules(
      '',
      [readIgnoreFile(`${root}/.git/info/exclude`), readIgnoreFile(`${root}/.gitignore`)].join('\n'),
    )
  }

  loadNested(root: string, directory: string): IgnoreRules {
    const text = readIgnoreFile(`${root}/${directory}/.gitignore`)
    return text ? new IgnoreRules(directory, text, this) : this
  }

  isIgnored(path: string, isDirectory: boolean): boolean {
    const name = getBaseName(path)
    const isIgnoredByDefault = name === DEFAULT_FILE || (isDirectory && DEFAULT_DIRECTORIES.has(name))
    return this.matchPath(isDirectory ? `${path}/` : path) ?? isIgnoredByDefault
  }

  /** Returns undefined if no pattern matches `path`. */
  private matchPath(path: string): boolean | undefined {
    if (!this.hasPatterns) return this.parent?.matchPath(path)
    this.matcher ??= ignore({ ignoreCase: false, allowRelativePaths: true }).add(this.text)
    const { ignored, unignored } = this.matcher.test(this.directory ? path.slice(this.directory.length + 1) : path)
    return ignored || unignored ? ignored : this.parent?.matchPath(path)
  }
}

function readIgnoreFile(file: string): string {
  try {
    const stats = lstatSync(toNativePath(file), { throwIfNoEntry: false })
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return ''
    return readFileSync(toNativePath(file), 'latin1').replace(/^\xEF\xBB\xBF/, '')
  } catch {
    return ''
  }
}
