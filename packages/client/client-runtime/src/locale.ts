import { type Disposer, formatTemplate, translateText, type UserText } from '@dsh/util'
import { type Context, Service } from 'cordis'
import { useMemo } from 'react'
import { useClient } from './client.ts'
import { createPreference } from './preference.ts'
import { createSnapshotStore, useStore } from './store.ts'

declare module 'cordis' {
  interface Context {
    locale: Locale
  }
}

export type Language = 'en' | 'zh'
export type Dictionaries = Partial<Record<Language, Readonly<Record<string, string>>>>
/** Returns the text for `key`, with each `{name}` placeholder replaced from `params`. */
export type Translate<Key extends string = string> = (key: Key, params?: Record<string, string | number>) => string

export interface LocaleSnapshot {
  active: Language
  locales: readonly { id: Language; label: string }[]
  revision: number
}

const LOCALES = [
  { id: 'en', label: 'English' },
  { id: 'zh', label: '中文' },
] as const

/** `ctx.locale`: the active language, and each plugin's translations by namespace. */
export class Locale extends Service {
  private readonly namespaces = new Map<string, Dictionaries[]>()
  private readonly preference = createPreference('locale')
  private readonly store = createSnapshotStore<LocaleSnapshot>({ active: 'en', locales: LOCALES, revision: 0 })
  readonly getSnapshot = this.store.getSnapshot
  readonly subscribe = this.store.subscribe

  constructor(ctx: Context) {
    super(ctx, 'locale')
    ctx.effect(() => this.preference.subscribe(() => this.publishSnapshot()))
    this.publishSnapshot()
  }

  /** Adds translations until the calling plugin unloads. For a duplicate key, the latest registration is used. */
  register(namespace: string, source: Dictionaries | Language, texts?: Dictionaries[Language]): Disposer {
    const dictionaries = typeof source === 'string' ? { [source]: texts } : { ...source }
    const updateNamespace = (edit: (registered: Dictionaries[]) => Dictionaries[]): void => {
      this.namespaces.set(namespace, edit(this.namespaces.get(namespace) ?? []))
      this.publishSnapshot()
    }
    return this.ctx.effect(() => {
      updateNamespace((registered) => [dictionaries, ...registered])
      return () => updateNamespace((registered) => registered.filter((other) => other !== dictionaries))
    })
  }

  /** Uses the language active at each call. A missing text falls back to the other language, then to the key. */
  bind<Key extends string = string>(namespace: string): Translate<Key> {
    const { namespaces, getSnapshot } = this
    const findTranslation = (language: Language, key: string): string | undefined =>
      namespaces.get(namespace)?.find((texts) => Object.hasOwn(texts[language] ?? {}, key))?.[language]![key]
    return (key, params = {}) => {
      const text =
        findTranslation(getSnapshot().active, key) ?? findTranslation('en', key) ?? findTranslation('zh', key) ?? key
      return formatTemplate(text, params)
    }
  }

  /** Sets the language for this browser. */
  set(language: Language): void {
    this.preference.set(language)
  }

  private publishSnapshot(): void {
    const active = (this.preference.getSnapshot() || navigator.language).startsWith('zh') ? 'zh' : 'en'
    document.documentElement.lang = active === 'zh' ? 'zh-CN' : 'en'
    this.store.set({ active, locales: LOCALES, revision: this.getSnapshot().revision + 1 })
  }
}

/** Returns `t` for `namespace`. Its identity changes with the translations, so memoised children re-render. */
export function useTranslate<Key extends string = string>(namespace: string): Translate<Key> {
  const ctx = useClient()
  const locale = useMemo(() => ctx.locale, [ctx])
  const snapshot = useStore(locale)
  return useMemo(() => locale.bind<Key>(namespace), [locale, namespace, snapshot])
}

/** Translates text that the host sent. The component renders again when the language changes. */
export function useTranslateText(): (text: UserText) => string {
  const ctx = useClient()
  const { active } = useStore(useMemo(() => ctx.locale, [ctx]))
  return (text) => translateText(text, active)
}
