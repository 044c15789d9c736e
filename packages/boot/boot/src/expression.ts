import { isRecord, getErrorMessage } from '@dsh/util'
import { ConfigError, getChildLocation, formatLocation, type SourceLocation } from './config-error.ts'

/** A `!!js` value. It is plain data so that built-in patches can be stored as JSON. */
export interface Expression {
  '!!js': string
}

export function isExpression(value: unknown): value is Expression {
  return isRecord(value) && typeof value['!!js'] === 'string'
}

export const EXPRESSION_TAG = {
  tag: 'tag:yaml.org,2002:js',
  resolve: (source: string): Expression => ({ '!!js': source }),
}

/** Returns a copy of `value` with each expression replaced by its result. `scope` provides the variables. */
export function evaluateExpressions(value: unknown, scope: object, location: SourceLocation, row: string): unknown {
  const evaluateChild = (item: unknown, key: string | number) =>
    evaluateExpressions(item, scope, getChildLocation(location, key), row)
  if (Array.isArray(value)) return value.map(evaluateChild)
  if (!isRecord(value)) return value
  if (!isExpression(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, evaluateChild(item, key)]))
  try {
    // oxlint-disable-next-line typescript/no-implied-eval -- a patch is trusted code, like the plugins that it names
    return new Function(...Object.keys(scope), `'use strict'; return (${value['!!js']}\n)`)(...Object.values(scope))
  } catch (cause) {
    throw new ConfigError({
      location: formatLocation(location),
      row,
      message: `the expression \`${value['!!js']}\` failed: ${getErrorMessage(cause)}`,
      fix: 'An expression can use process, dshHomePath() and ctx. To use ctx.<service>, list it under "inject".',
      cause,
    })
  }
}
