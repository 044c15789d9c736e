import { domainToASCII } from 'node:url'
import { suggestName } from '@dsh/boot'
import type { PermissionRule } from './definition.ts'

/** The directories that path patterns are relative to. */
export interface Anchors {
  /** For `/x`. */
  root: string
  /** For `x` and `./x`. */
  relative: string[]
  home: string
}

export interface RuleSyntax {
  /** The tool name, normalized by `normalizeToolName`. */
  tool: string
  /** `undefined` if the rule covers every call. */
  pattern: string | undefined
}

export interface Rule extends PermissionRule, RuleSyntax {
  anchors: Anchors
}

const PATTERN_TOOLS = ['Bash', 'Read', 'Edit', 'WebFetch', 'Agent', 'Skill']
const TOOL_SYNONYMS = new Map([
  ['task', 'agent'],
  ['subagent', 'agent'],
  ['powershell', 'bash'],
])
/** The additional tools that a bare name covers. */
const TOOL_GROUPS = new Map([
  ['bash', ['pwsh', 'terminal']],
  ['read', ['grep', 'glob']],
  ['edit', ['write']],
  ['agent', ['workflow', 'sendmessage']],
])
const PATH_TOOL_REPLACEMENTS = new Map([
  ...['write', 'multiedit', 'notebookedit'].map((tool) => [tool, 'Edit'] as const),
  ...['grep', 'glob', 'ls', 'lsp'].map((tool) => [tool, 'Read'] as const),
])
const DOMAIN = /^domain:\s*(\[[\da-f:.]+\]|[^\s/:@[\]]+)(?::(\d{1,5}))?$/i

/** Throws if `text` is not a valid rule. */
export function parseRule(text: string): RuleSyntax {
  const [, name, content] = /^([\w*.-]+)\s*(?:\((.*)\))?$/s.exec(text.trim()) ?? []
  const createError = (reason: string): Error => new Error(`the rule ${JSON.stringify(text)} is invalid: ${reason}`)
  if (!name) throw createError('expected Tool or Tool(pattern)')
  const tool = normalizeToolName(name)
  const pattern = content?.trim()
  if (pattern === undefined || pattern === '' || (pattern === '*' && tool !== 'read' && tool !== 'edit'))
    return { tool, pattern: undefined }
  if (tool === 'webfetch' && !DOMAIN.test(pattern)) throw createError('expected WebFetch(domain:example.com)')
  const suggestion = !acceptsPattern(tool) && !PATH_TOOL_REPLACEMENTS.has(tool) && suggestName(name, PATTERN_TOOLS)
  if (suggestion) throw createError(`the tool ${name} does not exist. ${suggestion}`)
  if ((tool === 'bash' || tool === 'read' || tool === 'edit') && /\)[,\s]+(Bash|Read|Edit|WebFetch)\(/.test(pattern))
    throw createError('each rule must be a separate list item')
  return { tool, pattern }
}

/** Why a valid rule never matches, if that is the case. */
export function getIneffectiveReason({ tool, pattern }: RuleSyntax): string | undefined {
  if (pattern === undefined) return undefined
  const replacement = PATH_TOOL_REPLACEMENTS.get(tool)
  if (replacement) return `paths apply only to Read and Edit. Write ${replacement}(${pattern})`
  if (!acceptsPattern(tool)) return `only ${PATTERN_TOOLS.join(', ')} take a pattern`
  if ((tool === 'read' || tool === 'edit') && pattern.startsWith('!')) return 'negated paths are not supported'
  return undefined
}

function acceptsPattern(tool: string): boolean {
  return PATTERN_TOOLS.some((name) => name.toLowerCase() === tool)
}

/** Makes `WebFetch` and `web_fetch` equal. MCP names keep their underscores, which delimit the server. */
function normalizeToolName(name: string): string {
  const lowercaseName = name.toLowerCase()
  if (lowercaseName.startsWith('mcp_')) return lowercaseName
  return TOOL_SYNONYMS.get(lowercaseName) ?? lowercaseName.replaceAll('_', '')
}

/** `argument` is the name of the subagent or skill, for `Agent(name)` and `Skill(name)`. */
export function matchesTool({ tool, pattern }: RuleSyntax, name: string, argument?: string): boolean {
  const actual = normalizeToolName(name)
  if (pattern !== undefined) return tool === actual && argument !== undefined && matchesCommand(pattern, argument)
  if (/^mcp__(?!.*__)/.test(tool) && actual.startsWith(`${tool}__`)) return true
  return matchesWildcard(tool, actual) || !!TOOL_GROUPS.get(tool)?.includes(actual)
}

export function matchesHost(rule: RuleSyntax, host: string, port?: number): boolean {
  if (rule.tool !== 'webfetch') return false
  if (rule.pattern === undefined) return true
  const [, domain, rulePort] = DOMAIN.exec(rule.pattern)!
  return (!rulePort || Number(rulePort) === port) && matchesWildcard(normalizeHost(domain!), normalizeHost(host))
}

function normalizeHost(host: string): string {
  return (domainToASCII(host) || host.toLowerCase()).replaceAll(/^\[|\]$|\.$/g, '')
}

/** Rewrites the suffix `:*` as the equivalent ` *`. */
export function normalizeCommandPattern(pattern: string): string {
  return pattern.replace(/\s*:\*$/, ' *')
}

export function matchesCommand(pattern: string, command: string): boolean {
  const normalized = normalizeCommandPattern(pattern)
  return (
    matchesWildcard(normalized, command) ||
    (normalized.endsWith(' *') && matchesWildcard(normalized.slice(0, -2), command))
  )
}

/** `*` matches any text. Unlike a regular expression, this does not backtrack. */
function matchesWildcard(pattern: string, input: string): boolean {
  const text = input.normalize()
  const [prefix = '', ...segments] = pattern.normalize().split('*')
  const suffix = segments.pop()
  if (suffix === undefined) return text === prefix
  if (!text.startsWith(prefix)) return false
  let offset = prefix.length
  for (const segment of segments) {
    const index = text.indexOf(segment, offset)
    if (index < 0) return false
    offset = index + segment.length
  }
  return text.slice(offset).endsWith(suffix)
}
