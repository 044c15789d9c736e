import type { Language, ThemePreference } from '@dsh/client-runtime'
import type { Disposer } from '@dsh/util'
import type { Context } from 'cordis'
import { createDerivedStore } from './stores.ts'

declare module 'cordis' {
  interface Events {
    'locale/change'(snapshot: object): void
    'theme/change'(snapshot: object): void
  }
}

/** Adds the DeepSeek Harness methods and events for the locale and the theme. */
export function extendAppearance(root: Context): void {
  const { locale, theme } = root
  let language = locale.getSnapshot().active
  locale.subscribe(() => {
    if (language === locale.getSnapshot().active) return
    language = locale.getSnapshot().active
    root.parallel('locale/change', locale.getSnapshot()).catch(reportError)
  })
  Object.assign(locale, { getLocale: locale.getSnapshot, setLocale: (id: Language) => locale.set(id) })

  let revision = 0
  const themeStore = createDerivedStore([theme], ({ preference, active }) => ({
    preference,
    active: { id: active, colorScheme: active, tokens: {} },
    revision: ++revision,
  }))
  // The style sheets of client plugins select their dark theme rules by this attribute.
  const updateThemeAttribute = (): boolean =>
    document.body.toggleAttribute('data-ds-dark-theme', theme.getSnapshot().active === 'dark')
  updateThemeAttribute()
  theme.subscribe(() => {
    updateThemeAttribute()
    root.parallel('theme/change', themeStore.getSnapshot()).catch(reportError)
  })
  Object.assign(theme, {
    getTheme: themeStore.getSnapshot,
    setTheme: (id: ThemePreference) => theme.set(id),
    overrideTokens,
  })
}

const overrides = new Map<string, HTMLStyleElement>()

/** Sets CSS variables in both themes. A later call with the same `source` replaces the earlier one. */
function overrideTokens(source: string, tokens: Record<string, { light: string; dark: string }>): Disposer {
  const sheet = document.head.appendChild(document.createElement('style'))
  overrides.get(source)?.remove()
  overrides.set(source, sheet)
  for (const scheme of ['light', 'dark'] as const) {
    sheet.sheet!.insertRule(`:root[data-theme=${scheme}] {}`)
    const { style } = sheet.sheet!.cssRules[0] as CSSStyleRule
    for (const [name, values] of Object.entries(tokens)) style.setProperty(name, values[scheme])
  }
  return () => sheet.remove()
}
