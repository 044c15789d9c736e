import { posix } from 'node:path'
import { createContext, runInContext } from 'node:vm'
import { getErrorCode } from '@dsh/util'
import picomatch from 'picomatch'
import { FsError } from './error.ts'

const MAX_LENGTH = 4096
/** For one batch of paths, which usually takes about a millisecond. */
const MATCH_TIMEOUT_MS = 1000

/** An escaped character, a bracket expression with one level of nesting, or parentheses that are not an extglob. */
const AMBIGUOUS_TOKEN = /\\.|\[(?:\[[^[\]/]*\]|[^[\]/])+\]|(?<![?*+@!])\([^()/]*\)/g
/** A comma outside braces and brackets, or whitespace before a glob that starts with `*` or `!`. */
const FILTER_SEPARATOR = /\s*,(?![^{[]*[}\]])\s*|\s+(?=\*\.|\*\*\/|!)/
/** A file name glob that ripgrep and picomatch interpret identically. */
const SIMPLE_NAME_GLOB = /^\*?[\w.-]+(?:\{\w+(?:,\w+)+\})?$/

type SelectPaths = (paths: string[]) => string[]

/** Splits `pattern` into its literal directory `base`, and a filter for the paths below `base`. */
export function compileGlob(pattern: string): { base: string; select: SelectPaths } {
  const segments = expandShorthand(pattern).split('/')
  const baseLength = segments.findIndex(
    (segment, index) => /[*?[{\\]|[+@!]\(/.test(segment) || index === segments.length - 1,
  )
  const base = baseLength ? `${segments.slice(0, baseLength).join('/')}/` : '.'
  return { base, select: createSelector(createMatcher(segments.slice(baseLength).join('/'))) }
}

/**
 * Compiles a list of globs, in which `!` excludes, to a filter for paths relative to `directory`. A glob may be relative to
 * `directory` or `workspace`, or absolute. Unless `nameGlobs` is empty, each selected file's name matches one of them.
 */
export function compileFileFilter(
  filter: string,
  directory: string,
  workspace: string,
): { nameGlobs: string[]; select: SelectPaths } {
  assertLength(filter)
  const globs = filter.split(FILTER_SEPARATOR).filter(Boolean)
  const isExclusion = (glob: string): boolean => /^!(?!\()/.test(glob)
  const includes = globs.filter((glob) => !isExclusion(glob)).map(expandShorthand)
  const excludes = globs.filter(isExclusion).map((glob) => expandShorthand(glob.slice(1)))
  const includeMatchers = includes.map(createMatcher)
  // An excluded directory excludes its files.
  const excludeMatchers = excludes.flatMap((glob) => [glob, `${glob}/**`]).map(createMatcher)
  const isSelected = (path: string): boolean => {
    const absolutePath = posix.join(directory, path)
    const relativePaths = [posix.normalize(path), posix.relative(workspace, absolutePath)]
    const matchesAny = (matchers: Matcher[]): boolean =>
      matchers.some(({ isAbsolute, test }) => (isAbsolute ? test(absolutePath) : relativePaths.some(test)))
    return (!includes.length || matchesAny(includeMatchers)) && !matchesAny(excludeMatchers)
  }
  const nameGlobs = includes.map((glob) => posix.basename(glob))
  return {
    nameGlobs: nameGlobs.every((glob) => SIMPLE_NAME_GLOB.test(glob)) ? nameGlobs : [],
    select: createSelector({ test: isSelected }),
  }
}

/** A glob without a slash matches at any depth, and a trailing slash matches a directory's files. */
function expandShorthand(pattern: string): string {
  assertLength(pattern)
  return (pattern.includes('/') ? pattern : `**/${pattern}`).replace(/\/$/, '/**')
}

function assertLength(pattern: string): void {
  if (pattern.length > MAX_LENGTH)
    throw new FsError('FS_SEARCH_FAILED', `a glob may have at most ${MAX_LENGTH} characters. Use a shorter one.`)
}

interface Matcher {
  isAbsolute?: boolean
  test: (path: string) => boolean
}

function createMatcher(glob: string): Matcher {
  const options = { dot: true, nonegate: true, posix: true, literalBrackets: false }
  const escapedGlob = glob
    .replaceAll(AMBIGUOUS_TOKEN, disambiguateToken)
    // After a group, picomatch would read `?` and `+` as regex quantifiers.
    .replaceAll(/(?<=\))\?(?!\()/g, '[^/]')
    .replaceAll(/(?<=[)}\]])\+(?!\()/g, '\\+')
  const isMatch = picomatch(escapedGlob, options)
  return { isAbsolute: posix.isAbsolute(glob), test: (path) => isMatch(path) }
}

/** Web frameworks name directories `(group)` and `[id]`, so both match literally. Brackets also match as a class. */
function disambiguateToken(token: string): string {
  if (token.startsWith('\\')) return token
  if (token.startsWith('(')) return `\\(${token.slice(1, -1).replaceAll(AMBIGUOUS_TOKEN, disambiguateToken)}\\)`
  const literal = token.replaceAll(/[^\w\P{ASCII}]/gu, '\\$&')
  return isCharacterClass(token) ? `@(${literal}|${token})` : literal
}

function isCharacterClass(token: string): boolean {
  const isRouteParameter = /^\[(?:\.\.\.|\[(?!:))/.test(token)
  return !isRouteParameter && token.matchAll(/([^[])-([^\]])/g).every(([, first, last]) => first! <= last!)
}

const timeoutContext = createContext()

/** A glob with many wildcards can backtrack for hours, and only a script's timeout can interrupt that. */
function createSelector({ test }: Matcher): SelectPaths {
  return (paths) => {
    const sandbox = Object.assign(timeoutContext, { selectPaths: () => paths.filter(test) })
    try {
      return runInContext('selectPaths()', sandbox, { timeout: MATCH_TIMEOUT_MS }) as string[]
    } catch (error) {
      if (getErrorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
      throw new FsError(
        'FS_SEARCH_FAILED',
        `the glob exceeded the ${MATCH_TIMEOUT_MS} ms timeout. Use fewer wildcards.`,
      )
    }
  }
}
