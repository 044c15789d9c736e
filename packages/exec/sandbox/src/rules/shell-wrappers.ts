import { posix } from 'node:path'
import { createWord, parseScript, type ShellScript, type ShellWord } from './shell-script.ts'

/** Everything that a script may run, after wrappers and nested scripts are expanded. */
export interface Expansion {
  invocations: ShellWord[][]
  redirections: ShellScript['redirections']
  /** Why the list may be incomplete. */
  uncertainty?: string
}

/** For each program that runs its arguments: the short options that take a value, and the preceding operand count. */
const WRAPPERS = new Map<string, [valueOptions: string, operandCount?: number]>(
  Object.entries({
    builtin: [''],
    bunx: ['p'],
    busybox: [''],
    caffeinate: ['tw'],
    chroot: ['', 1],
    chrt: ['', 1],
    command: [''],
    doas: ['Cu'],
    env: ['CPSau'],
    exec: ['a'],
    fakeroot: ['is'],
    flock: ['Ew', 1],
    ionice: ['cn'],
    nice: ['n'],
    noglob: [''],
    nohup: [''],
    npx: ['pw'],
    setsid: [''],
    stdbuf: ['eio'],
    strace: ['EIOPSXabeopsu'],
    sudo: ['CDRTUghprtu'],
    taskset: ['', 1],
    time: ['fo'],
    timeout: ['ks', 1],
    unshare: ['GRSw'],
    watch: ['nq'],
    xargs: ['EILPadns'],
  }),
)
const SHELL = /^(a|ba|c|da|fi|k|mk|rba|tc|z)?sh$/
/** Programs that pass the value of `-c` to a shell. */
const COMMAND_OPTION_PROGRAMS = new Set(['su', 'runuser', 'script', 'flock', 'npx'])
const FIND_ACTION = /^-(exec|ok)(dir)?$/
const GIT_VALUE_OPTION = /^(-[Cc]|--(git-dir|work-tree|namespace|config-env|attr-source))$/
const MAX_DEPTH = 16
const MAX_INVOCATIONS = 10_000
/** Arguments that are supplied at run time, as by `xargs`. */
const UNKNOWN_ARGUMENTS = { ...createWord('', true), text: '…' }

/** With `isInteractive`, the caller checks standard input separately. */
export function expandScript(script: ShellScript, isInteractive = false): Expansion {
  const expander = new Expander(isInteractive)
  expander.addScript(script, 0)
  return expander.expansion
}

/** The commands that the wrapper `words` may run. There are several if a long option may take a value. */
export function unwrapCommand([name, ...args]: ShellWord[]): ShellWord[][] {
  const wrapper = WRAPPERS.get(getProgramName(name!))
  if (!wrapper) return []
  const [valueOptions, operandCount = 0] = wrapper
  const commands: ShellWord[][] = []
  for (let index = 0; index < args.length; index++) {
    const { value } = args[index]!
    if (/^-[^-]/.test(value)) {
      if (new RegExp(`^-[^${valueOptions}]*[${valueOptions}]$`).test(value)) index++
    } else if (!/^(-|\w+=)/.test(value)) {
      commands.push(args.slice(index + operandCount))
      if (!/^--[^=]+$/.test(args[index - 1]?.value ?? '')) break
    }
  }
  return commands.filter((words) => words.length)
}

const getProgramName = ({ value }: ShellWord): string => posix.basename(value).replace(/\.exe$/i, '')

export const hasFindAction = (words: ShellWord[]): boolean =>
  getProgramName(words[0]!) === 'find' &&
  words.some(({ value, isDynamic }) => isDynamic || value === '-delete' || FIND_ACTION.test(value))

class Expander {
  readonly expansion: Expansion = { invocations: [], redirections: [] }
  private readonly isInteractive: boolean

  constructor(isInteractive: boolean) {
    this.isInteractive = isInteractive
  }

  addScript({ commands, redirections, hasSyntaxError }: ShellScript, depth: number): void {
    if (hasSyntaxError) this.markUncertain('it is not valid Bash')
    this.expansion.redirections.push(...redirections)
    for (const { words, input } of commands) this.addCommand(words, depth, input, commands.length === 1)
  }

  private addCommand(words: ShellWord[], depth: number, input?: ShellWord, isOnlyCommand = false): void {
    const [name, ...args] = words
    if (!name) return
    if (depth > MAX_DEPTH || this.expansion.invocations.length > MAX_INVOCATIONS)
      return this.markUncertain('it exceeds the nesting or size limit')
    this.expansion.invocations.push(words)
    // In "$directory/program", an expansion cannot change the program name.
    const hasStaticName = /^"[^"]*\/[\w.-]+"$|^"[^"]*"[\w./-]*\/[\w.-]+$/.test(name.text) && !name.text.includes('@')
    if ((name.isDynamic || name.isGlob) && !hasStaticName)
      return this.markUncertain(`the program ${name.text} is determined at run time`)

    const program = getProgramName(name)
    if (program !== name.value) return this.addCommand([createWord(program), ...args], depth + 1, input, isOnlyCommand)
    if (program === 'command' && /^-[vV]$/.test(args[0]?.value ?? '')) return
    if (SHELL.test(program)) return this.addShell(args, depth, input, isOnlyCommand)
    for (const source of getEmbeddedScripts(program, args)) this.addSource(source, depth)
    for (const command of getNestedCommands(program, words)) this.addCommand(command, depth + 1, input, isOnlyCommand)
    if (hidesCommands(program, args)) this.markUncertain(`${program} runs commands that are not in its arguments`)
  }

  private addShell(args: ShellWord[], depth: number, input: ShellWord | undefined, isOnlyCommand: boolean): void {
    const operandIndex = args.findIndex(
      ({ value }, index) =>
        !/^[-+]/.test(value) && !/^([-+][a-zA-Z]*[oO]|--rcfile|--init-file)$/.test(args[index - 1]?.value ?? ''),
    )
    const operand = args[operandIndex]
    const options = (operand ? args.slice(0, operandIndex) : args).map(({ value }) => value)
    const hasOption = (pattern: RegExp): boolean => options.some((option) => pattern.test(option))
    if (hasOption(/^--(version|help)$/)) return
    if (hasOption(/^-[a-zA-Z]*c/)) return this.addSource(operand ?? UNKNOWN_ARGUMENTS, depth)
    if (operand && !hasOption(/^-[a-zA-Z]*s/) && !isGeneratedFile(operand)) return
    if (input) this.addSource(input, depth)
    else if (operand || !this.isInteractive || !isOnlyCommand)
      this.markUncertain('a shell reads commands that are determined at run time')
  }

  private addSource({ value, isDynamic }: ShellWord, depth: number): void {
    if (isDynamic) this.markUncertain('it evaluates text that is determined at run time')
    this.addScript(parseScript(value), depth + 1)
  }

  private markUncertain(reason: string): void {
    this.expansion.uncertainty ??= reason
  }
}

/** The arguments that `program` evaluates as shell code. */
function getEmbeddedScripts(program: string, args: ShellWord[]): ShellWord[] {
  if (program === 'eval') return [joinWords(args.filter(({ value }, index) => index > 0 || value !== '--'))]
  if (program === 'watch') return unwrapCommand([createWord(program), ...args]).map(joinWords)
  if (program === 'trap') return args.filter(({ value }) => !value.startsWith('-')).slice(0, 1)
  if (program === 'alias') return args.map((word) => ({ ...word, value: `${word.value.replace(/^[^=]*=?/, '')} "$@"` }))
  if (!COMMAND_OPTION_PROGRAMS.has(program)) return []
  return args.flatMap((word, index) => {
    if (/^(-[a-z]*c|--command|--call)$/.test(word.value)) return args[index + 1] ?? []
    return /^--(command|call)=/.test(word.value) ? { ...word, value: word.value.replace(/^[^=]*=/, '') } : []
  })
}

function getNestedCommands(program: string, words: ShellWord[]): ShellWord[][] {
  if (program === 'git') return removeGitOptions(words)
  if (program === 'find') return words.flatMap((_, index) => getFindCommand(words, index))
  if (program !== 'xargs') return unwrapCommand(words)
  const optionIndex = words.findIndex(({ value }) => /^(-[0rt]*[Ii]|--replace)/.test(value))
  const option = words[optionIndex]?.value
  const placeholder = option?.endsWith('I')
    ? words[optionIndex + 1]?.value
    : option?.replace(/^(-[0rt]*[Ii]|--replace=?)/, '')
  return unwrapCommand(words).map((command) =>
    placeholder === undefined ? [...command, UNKNOWN_ARGUMENTS] : markPlaceholders(command, placeholder || '{}'),
  )
}

function getFindCommand(words: ShellWord[], actionIndex: number): ShellWord[][] {
  if (!FIND_ACTION.test(words[actionIndex]!.value)) return []
  const endIndex = words.findIndex(({ value }, index) => index > actionIndex && (value === ';' || value === '+'))
  return [markPlaceholders(words.slice(actionIndex + 1, endIndex < 0 ? undefined : endIndex), '{}')]
}

function markPlaceholders(words: ShellWord[], placeholder: string): ShellWord[] {
  return words.map((word) => (word.value.includes(placeholder) ? { ...word, isDynamic: true } : word))
}

/** Rewrites `git -C directory push` as `git push`. */
function removeGitOptions([name, ...args]: ShellWord[]): ShellWord[][] {
  let index = 0
  while (args[index]?.value.startsWith('-')) index += GIT_VALUE_OPTION.test(args[index]!.value) ? 2 : 1
  return index ? [[name!, ...args.slice(index)]] : []
}

function hidesCommands(program: string, args: ShellWord[]): boolean {
  const hasArgument = (pattern: RegExp): boolean => args.some(({ value }) => pattern.test(value))
  if (program === 'source' || program === '.') return args.slice(0, 1).some(isGeneratedFile)
  if (program === 'env') return hasArgument(/^(-[iv0]*S|--split-string)/)
  if (program === 'git') return hasArgument(/^alias\.[^=]+=/i)
  if (program === 'hash') return hasArgument(/^-\w*p/)
  if (program === 'sudo' || program === 'doas') return args.length === 1 && hasArgument(/^-[is]$/)
  return program === 'parallel' || program === 'fc'
}

const isGeneratedFile = ({ value, isDynamic }: ShellWord): boolean => isDynamic || /^\/(dev|proc)\//.test(value)

function joinWords(words: ShellWord[]): ShellWord {
  return createWord(
    words.map(({ value }) => value).join(' '),
    words.some(({ isDynamic, isGlob }) => isDynamic || isGlob),
  )
}
