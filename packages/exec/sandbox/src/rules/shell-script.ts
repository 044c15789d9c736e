import { forEachChild, parse, type Command, type Redirection, type SyntaxNode } from 'unbash'

export interface ShellWord {
  /** The source text. */
  text: string
  /** The text after quote removal. */
  value: string
  /** Whether an expansion determines the value at run time. */
  isDynamic: boolean
  isGlob: boolean
}

export interface SimpleCommand {
  words: ShellWord[]
  /** The names of the variables that are assigned before the command name. */
  variables: string[]
  /** The here-document or here-string on standard input. */
  input?: ShellWord
}

export interface ShellScript {
  /** Every simple command, including those in substitutions, functions and loops. */
  commands: SimpleCommand[]
  redirections: { action: 'read' | 'edit'; path: ShellWord }[]
  hasSyntaxError: boolean
}

const EXPANSIONS = new Set<SyntaxNode['type']>([
  'SimpleExpansion',
  'ParameterExpansion',
  'CommandExpansion',
  'ArithmeticExpansion',
  'ProcessSubstitution',
  'BraceExpansion',
  'ExtendedGlob',
])
const GLOBS = new Set<SyntaxNode['type']>(['Glob'])

export function parseScript(source: string): ShellScript {
  const script: ShellScript = { commands: [], redirections: [], hasSyntaxError: false }
  function visitNode(node: SyntaxNode): void {
    if (node.type === 'Script' && node.errors?.length) script.hasSyntaxError = true
    // The parser omits `script` beyond its nesting limit.
    if ('script' in node && !node.script) script.hasSyntaxError = true
    if (node.type === 'Command') script.commands.push(toSimpleCommand(node))
    if (node.type === 'Redirect' && node.target) {
      const path = toShellWord(node.target)
      const isDescriptor = node.operator.endsWith('&') && /^(\d+-?|-)$/.test(path.value)
      if (!isDescriptor && path.value !== '/dev/null')
        script.redirections.push({ action: node.operator.includes('>') ? 'edit' : 'read', path })
    }
    forEachChild(node, visitNode)
  }
  visitNode(parse(source))
  return script
}

export function createWord(value: string, isDynamic = false): ShellWord {
  return { text: value, value, isDynamic, isGlob: false }
}

function toSimpleCommand({ name, prefix, args, redirects }: Command): SimpleCommand {
  return {
    words: [...(name ? [name] : []), ...args].map(toShellWord),
    variables: prefix.flatMap((node) => (node.type === 'Assignment' ? node.name : [])),
    input: toInput(redirects.findLast(({ operator }) => operator.startsWith('<'))),
  }
}

function toInput(redirection: Redirection | undefined): ShellWord | undefined {
  if (redirection?.type === 'HereString') return redirection.target && toShellWord(redirection.target)
  if (redirection?.type !== 'HereDoc') return undefined
  const { body, delimiter } = redirection
  return createWord(body.text, !delimiter?.quoted && /[$`\\]/.test(body.text))
}

function toShellWord(node: Command['args'][number]): ShellWord {
  const assignedValue = node.type === 'Assignment' && node.value.type === 'Word' && `${node.name}=${node.value.value}`
  return {
    text: node.text,
    value: node.type === 'Word' ? node.value : assignedValue || node.text,
    isDynamic: containsNode(node, EXPANSIONS),
    isGlob: containsNode(node, GLOBS),
  }
}

function containsNode(node: SyntaxNode, types: ReadonlySet<string>): boolean {
  let isFound = types.has(node.type)
  if (!isFound) forEachChild(node, (child) => void (isFound ||= containsNode(child, types)))
  return isFound
}
