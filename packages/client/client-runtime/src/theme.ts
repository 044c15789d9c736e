import type { Context } from 'cordis'
import { createPreference } from './preference.ts'
import { createSnapshotStore, type ReadonlyStore } from './store.ts'

declare module 'cordis' {
  interface Context {
    theme: Theme
  }
}

export type ThemePreference = 'light' | 'dark' | 'system'

export interface ThemeSnapshot {
  preference: ThemePreference
  /** The applied theme, also set as `data-theme` on `<html>`. */
  active: 'light' | 'dark'
}

export interface Theme extends ReadonlyStore<ThemeSnapshot> {
  set: (preference: ThemePreference) => void
}

export function theme(ctx: Context): void {
  // index.html reads this key too, before the first paint.
  const storedPreference = createPreference('theme')
  const darkModeQuery = matchMedia('(prefers-color-scheme: dark)')
  function applyTheme(): ThemeSnapshot {
    const saved = storedPreference.getSnapshot()
    const preference = saved === 'light' || saved === 'dark' ? saved : 'system'
    const active = preference !== 'system' ? preference : darkModeQuery.matches ? 'dark' : 'light'
    document.documentElement.dataset.theme = active
    return { preference, active }
  }
  const { getSnapshot, subscribe, set } = createSnapshotStore(applyTheme())
  const refreshTheme = (): void => set(applyTheme())
  ctx.effect(() => storedPreference.subscribe(refreshTheme))
  ctx.effect(() => {
    darkModeQuery.addEventListener('change', refreshTheme)
    return () => darkModeQuery.removeEventListener('change', refreshTheme)
  })
  ctx.provide('theme', { getSnapshot, subscribe, set: storedPreference.set })
}
