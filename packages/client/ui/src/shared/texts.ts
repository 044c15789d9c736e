import { type Translate, useTranslate } from '@dsh/client-runtime'
import type { Context } from 'cordis'

interface Texts<Key extends string> {
  useText: () => Translate<Key>
  /** Registers the strings for the lifetime of `ctx`. */
  registerTexts: (ctx: Context) => Translate<Key>
}

const SHARED_TEXTS = {
  en: { failed: 'The operation failed: {errorMessage}', tryAgain: 'Try again', loadFailed: 'Loading failed' },
  zh: { failed: '操作失败：{errorMessage}', tryAgain: '重试', loadFailed: '无法加载' },
}

export const useSharedText = (): Translate<keyof typeof SHARED_TEXTS.en> => useTranslate('ui')

/** Defines a feature's strings, with typed keys. */
export function defineTexts<Key extends string>(
  namespace: string,
  dictionaries: Record<'en' | 'zh', Record<Key, string>>,
): Texts<Key> {
  return {
    useText: () => useTranslate(namespace),
    registerTexts(ctx) {
      // Every feature registers the shared strings, because it may be the only one enabled.
      ctx.locale.register('ui', SHARED_TEXTS)
      ctx.locale.register(namespace, dictionaries)
      return ctx.locale.bind(namespace)
    },
  }
}
