import { ConfigError, parseYaml, suggestName } from '@dsh/boot'
import { getErrorMessage, isRecord } from '@dsh/util'
import type { Node, ParseError } from 'jsonc-parser/lib/esm/main.js'
import type { PermissionRule } from './definition.ts'
import { getIneffectiveReason, parseRule } from './syntax.ts'

export type RuleEntry = Pick<PermissionRule, 'effect' | 'rule'>

/** In order of precedence. */
export const EFFECTS = ['deny', 'ask', 'allow'] as const

/** Throws if a restriction in `text` could be lost. An invalid allow rule only causes a warning. */
export async function parseSettings(file: string, text: string, warn: (message: string) => void): Promise<RuleEntry[]> {
  const settings = (file.endsWith('.yaml') ? (await parseYaml(file, text)).value : await parseJson(file, text)) ?? {}
  if (!isRecord(settings)) throw createSettingsError(file, 'the settings must be an object')
  const permissions = settings.permissions ?? {}
  if (!isRecord(permissions)) throw createSettingsError(file, '"permissions" must be an object')
  checkKeys(file, settings, permissions)

  return EFFECTS.flatMap((effect) => {
    const reportError = (message: string): [] => {
      if (effect !== 'allow') throw createSettingsError(file, `permissions.${effect}: ${message}`)
      warn(`${file}: permissions.allow: ${message}. It is skipped.`)
      return []
    }
    const rules = permissions[effect] ?? []
    if (!Array.isArray(rules)) return reportError('expected a list of rules')
    return rules.flatMap((rule: unknown) => {
      if (typeof rule !== 'string') return reportError(`the rule ${JSON.stringify(rule)} must be a string`)
      try {
        const reason = getIneffectiveReason(parseRule(rule))
        if (reason) warn(`${file}: the ${effect} rule ${rule} has no effect: ${reason}.`)
        return reason ? [] : { effect, rule: rule.trim() }
      } catch (error) {
        return reportError(getErrorMessage(error))
      }
    })
  })
}

/** Other keys belong to other programs, so only those that appear to contain misplaced restrictions are errors. */
function checkKeys(file: string, settings: Record<string, unknown>, permissions: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(settings)) {
    if (key === 'deny' || key === 'ask') throw createSettingsError(file, `"${key}" must be inside "permissions"`)
    const hasRestrictions = isRecord(value) && ('deny' in value || 'ask' in value)
    const suggestion = key !== 'permissions' && hasRestrictions && suggestName(key, ['permissions'])
    if (suggestion) throw createSettingsError(file, `unknown key "${key}". ${suggestion}`)
  }
  for (const key of Object.keys(permissions)) {
    const isKnown = key === 'mode' || EFFECTS.some((effect) => effect === key)
    const suggestion = !isKnown && suggestName(key.replace(/^denied$/, 'deny'), EFFECTS)
    if (suggestion) throw createSettingsError(file, `unknown key "permissions.${key}". ${suggestion}`)
  }
}

async function parseJson(file: string, text: string): Promise<unknown> {
  // The package's main file cannot be bundled.
  const { getNodeValue, parseTree, printParseErrorCode } = await import('jsonc-parser/lib/esm/main.js')
  const getLocation = (offset: number): string => `${file}:${text.slice(0, offset).split('\n').length}`
  const errors: ParseError[] = []
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  if (errors[0])
    throw createSettingsError(getLocation(errors[0].offset), `invalid JSON (${printParseErrorCode(errors[0].error)})`)
  const duplicateKey = root && findDuplicateKey(root)
  if (duplicateKey) throw createSettingsError(getLocation(duplicateKey.offset), `duplicate key "${duplicateKey.value}"`)
  return root && getNodeValue(root)
}

/** A repeated key would replace the earlier restrictions. */
function findDuplicateKey(node: Node): Node | undefined {
  if (node.type !== 'object') return undefined
  const getProperties = (name: string) => node.children!.filter(({ children }) => children![0]!.value === name)
  const duplicate = ['permissions', 'deny', 'ask'].map((name) => getProperties(name)[1]).find(Boolean)
  const permissions = getProperties('permissions')[0]?.children![1]
  return duplicate?.children![0] ?? (permissions && findDuplicateKey(permissions))
}

function createSettingsError(location: string, message: string): ConfigError {
  return new ConfigError({
    location,
    message,
    fix: 'Fix the file. No tool runs while its permission rules are unknown.',
  })
}
