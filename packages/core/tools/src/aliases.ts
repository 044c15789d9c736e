/**
 * The parameter that an alternative argument name stands for. `convert` receives the value and the call's original
 * arguments. If it returns `undefined`, the argument is not applied and the result names it.
 */
export type ArgumentAlias = string | { name: string; convert(value: unknown, args: Record<string, unknown>): unknown }

const MIN_MILLISECONDS = 1000

/** An alias in seconds for the parameter `name`, which is in milliseconds. */
export function createSecondsAlias(name: string): ArgumentAlias {
  return { name, convert: (value) => (typeof value === 'number' ? value * 1000 : value) }
}

/** An alias without a unit, such as `timeout`. Models use both units, so a value below 1000 is read as seconds. */
export function createDurationAlias(name: string): ArgumentAlias {
  return { name, convert: (value) => (typeof value === 'number' && value < MIN_MILLISECONDS ? value * 1000 : value) }
}
