import { Slot, useClient, useStore, useTranslate } from '@dsh/client-runtime'
import { KitProvider, Toaster } from '@dsh/ui-kit'
import type { ReactNode } from 'react'
import './shell.css'

export const SHELL_TEXTS = {
  en: {
    signIn: 'Sign in to dsh',
    signInHint: 'Open the link that dsh printed in your terminal. To see it again, restart:',
    empty: 'Nothing to show',
    emptyHint: 'No plugin renders this page. Enable the row ui-layout, or start without your patches:',
  },
  zh: {
    signIn: '登录 dsh',
    signInHint: '请打开 dsh 在终端中显示的链接。如需再次查看，请重新启动：',
    empty: '没有可显示的内容',
    emptyHint: '没有插件绘制此页面。请启用 ui-layout，或在不加载补丁的情况下启动：',
  },
}

/** The root component. It depends on no plugin, so that its toasts can report any plugin's failure. */
export function Shell(): ReactNode {
  const { connection, locale } = useClient()
  const language = useStore(locale, ({ active }) => active)
  const isSignedOut = useStore(connection.state, (state) => state === 'signed-out')
  return (
    <KitProvider locale={language}>
      {isSignedOut ? (
        <Notice topic="signIn" command="dsh web" />
      ) : (
        <Slot name="root" fallback={<Notice topic="empty" command="dsh web --safe-mode" />} />
      )}
      <Toaster />
    </KitProvider>
  )
}

function Notice({ topic, command }: { topic: 'signIn' | 'empty'; command: string }): ReactNode {
  const t = useTranslate('shell')
  return (
    <main className="shell-notice">
      <h1>{t(topic)}</h1>
      <p>{t(`${topic}Hint`)}</p>
      <code>{command}</code>
    </main>
  )
}
