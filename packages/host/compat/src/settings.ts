import type { StandardSchema } from '@dsh/boot'
import type { Context } from 'cordis'

export * from '@dsh/settings'

/** Cordis's `fiber.state` for an active fiber. */
const ACTIVE = 2

export function settingsNamespace(name: string): string {
  if (/^[a-z][a-z0-9-]*$/.test(name)) return name
  throw new TypeError(`The settings namespace "${name}" must be lower-case letters, digits and hyphens.`)
}

interface SectionHooks<T> {
  setSource: (get: () => T) => void
  onChange: () => void
  validate?: (value: T) => void
}

/** Overlays the user's settings on `rowConfig` while the settings service exists. */
export function installSettingsSection<T extends object>(
  ctx: Context,
  ns: string,
  schema: StandardSchema<T>,
  rowConfig: T,
  hooks: SectionHooks<T>,
): void {
  const switchSource = (source: () => T): void => {
    hooks.setSource(source)
    hooks.onChange()
  }
  ctx.inject(['settings'], (child) => {
    const scope = child.settings.register(ns, schema, { base: rowConfig, validate: hooks.validate })
    child.effect(() => () => {
      if (ctx.fiber.state === ACTIVE) switchSource(() => rowConfig)
    })
    scope.watch(() => hooks.onChange())
    switchSource(() => scope.get())
  })
}
