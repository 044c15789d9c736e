import type { Context } from 'cordis'
import type { Settings, SettingsScope } from './definition.ts'

interface SectionSubscriber<T> {
  /** Receives the initial value and each later value. */
  onValue: (value: T) => void
  /** Called if the section is invalid. `onValue` is called again once it is valid. */
  onError: (error: unknown) => void
}

/** Registers a section for a plugin that must start even if the user's settings are invalid. */
export function subscribeToSection<T>(
  ctx: Context,
  register: (settings: Settings) => SettingsScope<T>,
  subscriber: SectionSubscriber<T>,
): void {
  try {
    const scope = register(ctx.settings)
    subscriber.onValue(scope.get())
    scope.watch((value) => subscriber.onValue(value))
  } catch (error) {
    subscriber.onError(error)
    ctx.once('settings/reloaded', () => subscribeToSection(ctx, register, subscriber))
  }
}
