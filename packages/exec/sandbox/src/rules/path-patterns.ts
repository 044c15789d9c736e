import { relative, resolve, sep } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { IGNORES_CASE, isInside, resolveRealPath } from '../paths.ts'
import type { Rule } from './syntax.ts'

/** A path pattern, split at its first wildcard. Without `glob`, it matches `base` and its descendants. */
export interface PathPattern {
  base: string
  glob?: { text: string; matcher: Ignore }
}

const cache = new WeakMap<Rule, PathPattern[]>()

/** One pattern for each anchor of `rule`, with and without symlinks resolved. */
export function getPathPatterns(rule: Rule): PathPattern[] {
  return cache.getOrInsertComputed(rule, ({ pattern = '' }) => {
    // An editor and a file system may compose accented letters differently.
    const forms = new Set([pattern, pattern.normalize('NFC'), pattern.normalize('NFD')])
    return [...forms].flatMap((form) => compileRule({ ...rule, pattern: form }))
  })
}

/** Whether the `Read` or `Edit` rule `rule` covers the absolute path `path`. */
export function matchesPath(rule: Rule, path: string, isDirectory = false): boolean {
  if (rule.pattern === undefined) return true
  return getPathPatterns(rule).some(({ base, glob }) => {
    if (!isInside(path, base)) return false
    if (!glob) return true
    const relativePath = relative(base, path).replaceAll(sep, '/')
    return relativePath !== '' && glob.matcher.ignores(isDirectory ? `${relativePath}/` : relativePath)
  })
}

/** The rule for `action` on `paths`, a link and its target: `allow` must match both, the others either. */
export function findPathRule(rules: readonly Rule[], action: 'read' | 'edit', paths: string[]): Rule | undefined {
  return rules.find((rule) => {
    const isReadDenial = rule.tool === 'read' && rule.effect === 'deny' && rule.pattern !== undefined
    if (rule.tool !== action && !isReadDenial) return false
    return paths[rule.effect === 'allow' ? 'every' : 'some']((path) => matchesPath(rule, path))
  })
}

function compileRule(rule: Rule): PathPattern[] {
  const [anchors, pattern] = splitAnchor(rule)
  const segments = pattern.replace(/(^|\/)\*\*\/?$/, '$1').split('/')
  const globIndex = segments.findIndex((segment) => /[*?[\\]/.test(segment))
  const literalSegments = globIndex < 0 ? segments : segments.slice(0, globIndex)
  const text = segments.slice(literalSegments.length).join('/')
  const matcher = ignore({ ignorecase: IGNORES_CASE, allowRelativePaths: true }).add(`/${text}`)
  const bases = anchors.flatMap((anchor) => {
    const base = resolve(anchor, ...literalSegments)
    // A symlink below the anchor must not extend an allow rule to its target.
    const realBase =
      rule.effect === 'allow' ? resolve(resolveRealPath(anchor), ...literalSegments) : resolveRealPath(base)
    return [base, realBase]
  })
  return [...new Set(bases)].map((base) => ({ base, ...(text && { glob: { text, matcher } }) }))
}

function splitAnchor({ pattern = '', effect, anchors }: Rule): [anchors: string[], pattern: string] {
  if (pattern.startsWith('//')) return [['/'], pattern.slice(2)]
  if (/^~(\/|$)/.test(pattern)) return [[anchors.home], pattern.slice(2)]
  if (pattern.startsWith('/')) return [[anchors.root], pattern.slice(1)]
  if (/^\.\.?(\/|$)/.test(pattern) || pattern === '**') return [anchors.relative, pattern]
  const matchesAnyDepth = /^[^/]+\/?$/.test(pattern) || (effect !== 'allow' && /^[^/]+\/\*\*$/.test(pattern))
  return [anchors.relative, matchesAnyDepth ? `**/${pattern}` : pattern]
}
