// Validators embedded in generated files for cases that Zod cannot check exactly, so they depend only on Zod.
import { MAX_JSON_DEPTH } from '@dsh/util'

/** In order of definition. Each is emitted only if later code references it. */
const HELPERS: Record<string, string> = {
  custom: `const custom = (find) =>
  z.custom().check((payload) => {
    const issue = find(payload.value)
    if (issue) payload.issues.push({ ...issue, code: 'custom', input: payload.value, path: [...issue.path] })
  })`,

  findIssue: `const findIssue = (schema, value) => schema.safeParse(value).error?.issues[0]`,

  createIssue: `const createIssue = (message) => ({ message, path: [] })`,

  isPlain: `const isPlain = (value) =>
  typeof value === 'object' && value !== null && !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype)`,

  // A traversal without copying. Zod would try each member of the union on every node.
  json: `const json = custom(function visitValue(value, depth = 0) {
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return
  const isList = Array.isArray(value)
  if (!isList && !isPlain(value)) return createIssue('it is not JSON')
  if (depth >= ${MAX_JSON_DEPTH}) return createIssue('it is nested over ${MAX_JSON_DEPTH} deep')
  for (const key of isList ? value.keys() : Object.keys(value)) {
    const issue = visitValue(value[key], depth + 1)
    if (issue) return { ...issue, path: [key, ...issue.path] }
  }
})`,

  // Zod's records neither validate nor preserve a key named __proto__.
  record: `const record = (isKey, item, shape) => {
  const fields = shape && z.object(shape)
  return custom((value) => {
    if (!isPlain(value)) return createIssue('it is not a plain object')
    for (const key of Object.keys(value)) {
      if (!isKey(key) && shape && Object.hasOwn(shape, key)) continue
      const issue = isKey(key) ? findIssue(item, value[key]) : createIssue('there is no such key')
      if (issue) return { ...issue, path: [key, ...issue.path] }
    }
    return fields && findIssue(fields, value)
  })
}`,

  // Results are memoised per parse; otherwise union members that share a recursive field take exponential time.
  recur: `const recur = (get) => {
  const results = new Map()
  let depth = 0
  return custom((value) => {
    if (depth >= ${MAX_JSON_DEPTH}) return createIssue('it is nested over ${MAX_JSON_DEPTH} deep')
    depth++
    try {
      if (!results.has(value)) {
        const issue = findIssue(get(), value)
        results.set(value, issue?.errors ? { ...createIssue('it matches no member of its union'), path: issue.path } : issue)
      }
      return results.get(value)
    } finally {
      if (--depth === 0) results.clear()
    }
  })
}`,

  // The compiler ends each placeholder at the first delimiter and, unlike a regular expression, never backtracks.
  template: `const template = ([start, ...texts], placeholders) => {
  const end = texts.pop()
  const matchesTemplate = (value) => {
    if (value.length < start.length + end.length || !value.startsWith(start) || !value.endsWith(end)) return false
    let rest = value.slice(start.length, value.length - end.length)
    return placeholders.every((placeholder, index) => {
      const offset = index < texts.length ? rest.indexOf(texts[index]) : rest.length
      const part = rest.slice(0, offset)
      rest = rest.slice(offset + (texts[index]?.length ?? 0))
      return offset !== -1 && (placeholder === 'string' || (part !== '' && Number.isFinite(Number(part))))
    })
  }
  return z.string().check(z.refine(matchesTemplate, 'it does not match its template literal type'))
}`,
}

/** Returns the code of the helpers in `used` and of their dependencies. */
export function printHelpers(used: ReadonlySet<string>): string[] {
  const printed: string[] = []
  for (const [name, code] of Object.entries(HELPERS).reverse()) {
    if (used.has(name) || printed.some((later) => later.includes(`${name}(`))) printed.unshift(code)
  }
  return printed
}
