import { globSync } from 'node:fs'
import { posix, resolve } from 'node:path'
import { expandHome } from '@dsh/boot'
import { isInside, resolveRealPath } from '../paths.ts'
import { findPathRule } from './path-patterns.ts'
import { parseScript, type ShellScript, type ShellWord, type SimpleCommand } from './shell-script.ts'
import { expandScript, hasFindAction, unwrapCommand, type Expansion } from './shell-wrappers.ts'
import { matchesCommand, normalizeCommandPattern, type Rule } from './syntax.ts'

export interface CommandContext {
  cwd: string
  /** Whether the command opens a terminal, whose input is checked separately. */
  isInteractive?: boolean
  /** Why the command that runs may differ from the text. */
  uncertainty?: string
}

export interface Decision {
  rule: Rule
  /** Why it is unknown whether `rule` matches. The call then needs approval. */
  uncertainty?: string
}

/** The wrappers that an allow rule ignores, because they do not change what the command can do. */
const TRANSPARENT_WRAPPERS = new Set('timeout time nice nohup stdbuf command builtin noglob xargs'.split(' '))
const SAFE_VARIABLE = /^(CI|DEBUG|FORCE_COLOR|LANG|LC_\w+|NODE_ENV|NO_COLOR|RUST_(BACKTRACE|LOG)|TERM|TZ)$/
/** An allow rule may approve wider access for the whole script, so these must not be able to print a file. */
const READ_ONLY_COMMAND =
  /^((echo|ls|sleep|which)( .*)?|true|false|pwd|(cat|head|tail|wc)( -[a-zA-Z\d]+| \d+)*|grep( -[EFcinovw]+)* [^-\s]\S*)$/
const FILE_READERS = new Set(
  'awk base64 cat cmp cp cut diff egrep fgrep grep head hexdump jq less more nl od rg sed sort strings tac tail xxd'.split(
    ' ',
  ),
)
/** Their first operand is a pattern or a script. */
const PATTERN_READERS = new Set('awk egrep fgrep grep jq rg sed'.split(' '))
const FILE_WRITERS = new Set('mv rm tee touch truncate unlink'.split(' '))
/** A prefix rule for these programs would allow arbitrary code or data loss. */
const UNSAFE_PREFIX = /^(\w*sh|eval|source|\.|python[\d.]*|node|deno|perl|ruby|php|awk|sed|find|rm|dd|curl|wget)$/

/** `rules` must be ordered by effect: deny, ask, allow. */
export function matchCommand(rules: readonly Rule[], command: string, context: CommandContext): Decision | undefined {
  const script = parseScript(command)
  const expansion = expandScript(script, context.isInteractive)
  const restrictions = rules.filter(({ effect }) => effect !== 'allow')
  const hasPathRule = restrictions.some(({ tool }) => tool === 'read' || tool === 'edit')
  const accesses = hasPathRule ? listFileAccesses(expansion, context.cwd) : []
  const rule = restrictions.find(
    (candidate) =>
      (candidate.tool === 'bash' && matchesScript(candidate, command, expansion)) ||
      accesses.some(({ action, paths }) => candidate.pattern && findPathRule([candidate], action, paths)),
  )
  if (rule) return { rule }

  const uncertainty = context.uncertainty ?? expansion.uncertainty
  for (const candidate of restrictions.filter(({ tool }) => tool === 'bash')) {
    if (uncertainty) return { rule: candidate, uncertainty }
    if (expansion.invocations.some((words) => canExpandToMatch(candidate.pattern!, words)))
      return { rule: candidate, uncertainty: 'its arguments are determined at run time' }
  }
  const allowRules = rules.filter(({ effect }) => effect === 'allow')
  const allowRule =
    allowRules.find(({ tool, pattern }) => tool === 'bash' && (!pattern || isExactMatch(pattern, command))) ??
    (uncertainty ? undefined : findAllowRule(allowRules, script, context.cwd))
  return allowRule && { rule: allowRule }
}

/** The narrowest practical rules that allow `command`. */
export function suggestCommandRules(command: string, cwd: string): string[] {
  const script = parseScript(command)
  const exactRules = command.includes('*') || !command.trim() ? [] : [`Bash(${command.trim()})`]
  if (expandScript(script).uncertainty || script.redirections.length) return exactRules
  const patterns = script.commands
    .map(stripPrefixes)
    .filter((words) => !words || !isReadOnly(words, cwd))
    .map((words) => words && suggestPattern(words))
  if (!patterns.length || patterns.includes(undefined)) return exactRules
  return [...new Set(patterns)].map((pattern) => `Bash(${pattern})`)
}

function suggestPattern(words: ShellWord[]): string | undefined {
  const [name, subcommand, operand] = words.map(({ value }) => value)
  const isName = (value: string | undefined): boolean => /^[a-z][\w:-]*$/.test(value ?? '')
  const isPrefixSafe = !UNSAFE_PREFIX.test(posix.basename(name!)) && !unwrapCommand(words).length
  const prefix = /^(run|exec|dlx|x)$/.test(subcommand ?? '') ? [subcommand, operand] : [subcommand]
  const text = joinWords(words, 'text')
  if (isPrefixSafe && !name!.includes('*') && prefix.every(isName)) return `${name} ${prefix.join(' ')}:*`
  return text.includes('*') ? undefined : text
}

const joinWords = (words: ShellWord[], form: 'text' | 'value'): string => words.map((word) => word[form]).join(' ')

const isExactMatch = (pattern: string, command: string): boolean => !pattern.includes('*') && pattern === command.trim()

function matchesWords(pattern: string, words: ShellWord[]): boolean {
  return matchesCommand(pattern, joinWords(words, 'value')) || matchesCommand(pattern, joinWords(words, 'text'))
}

function matchesScript({ pattern }: Rule, command: string, { invocations }: Expansion): boolean {
  if (pattern === undefined) return true
  // A pattern such as `curl * | sh` spans several commands.
  if (/[|;&<>]/.test(pattern) && matchesCommand(pattern, command.trim())) return true
  const patterns = [pattern, pattern.replaceAll(/["']/g, '').replaceAll(/\s+/g, ' ')]
  return invocations.some((words) => patterns.some((variant) => matchesWords(variant, words)))
}

/** Whether some value of the expansions in `words` could match `pattern`. */
function canExpandToMatch(pattern: string, words: ShellWord[]): boolean {
  const normalized = normalizeCommandPattern(pattern)
  const dynamicIndex = words.findIndex(
    ({ value, isDynamic, isGlob }, index) =>
      index > 0 && (isDynamic || (isGlob && normalized.split(' ').some((part) => posix.matchesGlob(part, value)))),
  )
  if (dynamicIndex < 0) return false
  const staticPrefix = joinWords(words.slice(0, dynamicIndex), 'value')
  const literalPrefix = normalized.split('*')[0]!
  const canContinue = literalPrefix.startsWith(`${staticPrefix} `)
  // An expansion may also be empty.
  return (
    canContinue ||
    (normalized.includes('*') && `${staticPrefix} `.startsWith(literalPrefix)) ||
    normalized === staticPrefix
  )
}

/** The files that redirections and well-known programs name. The sandbox covers the other accesses. */
function listFileAccesses({ invocations, redirections }: Expansion, cwd: string) {
  const operands = invocations.flatMap(([name, ...args]) => {
    const program = name!.value
    const action = FILE_WRITERS.has(program) ? ('edit' as const) : ('read' as const)
    if (action === 'read' && !FILE_READERS.has(program)) return []
    const paths = args.filter(({ value }) => !value.startsWith('-')).slice(PATTERN_READERS.has(program) ? 1 : 0)
    return paths.map((path) => ({ action, path }))
  })
  const directories = [cwd]
  for (const [name, directory] of invocations)
    if (name!.value === 'cd' && directory) directories.push(resolvePaths(directory, directories.at(-1)!)[0])
  return [...redirections, ...operands]
    .filter(({ path }) => !path.isDynamic)
    .map(({ action, path }) => ({ action, paths: directories.flatMap((directory) => expandPaths(path, directory)) }))
}

function expandPaths(word: ShellWord, cwd: string): string[] {
  // Without `globstar`, the shell treats `**` as `*`.
  const matches = word.isGlob ? globSync(expandHome(word.value).replaceAll(/\*+/g, '*'), { cwd }) : []
  return [word.value, ...matches].flatMap((value) => resolvePaths({ ...word, value }, cwd))
}

function resolvePaths({ value }: ShellWord, cwd: string): [link: string, target: string] {
  const path = resolve(cwd, expandHome(value))
  return [path, resolveRealPath(path)]
}

/** The rule of the first part, if every part is allowed or read-only. */
function findAllowRule(rules: Rule[], { commands, redirections }: ShellScript, cwd: string): Rule | undefined {
  const changesDirectory = commands.some(({ words }) => words.some(({ value }) => /^(cd|pushd)$/.test(value)))
  const isRedirectionAllowed = ({ action, path }: ShellScript['redirections'][number]): boolean =>
    !changesDirectory && !path.isDynamic && !path.isGlob && !!findPathRule(rules, action, resolvePaths(path, cwd))
  if (!redirections.every(isRedirectionAllowed)) return undefined
  let firstRule: Rule | undefined
  for (const command of commands) {
    const words = stripPrefixes(command)
    if (!words) return undefined
    const rule = rules.find(
      ({ tool, pattern = '*' }) =>
        tool === 'bash' &&
        !(pattern.includes('*') && hasFindAction(words)) &&
        (matchesWords(pattern, words) || (!pattern.includes('*') && matchesWords(pattern, command.words))),
    )
    if (!rule && (command.words[0]!.value === 'xargs' || !isReadOnly(words, cwd))) return undefined
    firstRule ??= rule
  }
  return firstRule
}

/** Returns `undefined` if `command` assigns a variable that could change which code runs. */
function stripPrefixes({ words, variables }: SimpleCommand): ShellWord[] | undefined {
  if (!words.length || !variables.every((name) => SAFE_VARIABLE.test(name))) return undefined
  const name = words[0]!.value
  const hasOption = words[1]?.value.startsWith('-')
  if (!TRANSPARENT_WRAPPERS.has(name) || (hasOption && (name === 'xargs' || name === 'time'))) return words
  const [command, alternative] = unwrapCommand(words)
  if (!command || alternative || words.slice(0, -command.length).some(({ isDynamic }) => isDynamic)) return words
  return stripPrefixes({ words: command, variables })
}

function isReadOnly(words: ShellWord[], cwd: string): boolean {
  const [name, directory] = words
  if (words.some(({ isDynamic, isGlob }) => isDynamic || isGlob)) return name!.text === 'echo'
  if (name!.value !== 'cd') return READ_ONLY_COMMAND.test(joinWords(words, 'value'))
  const isPath = !!directory && !directory.value.startsWith('-')
  return isPath && isInside(resolvePaths(directory, cwd)[1], resolveRealPath(cwd))
}
