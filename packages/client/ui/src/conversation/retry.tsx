import { useTranslateText } from '@dsh/client-runtime'
import { RotateCw } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { CollapsibleRow } from './collapsible-row.tsx'
import type { ItemProps } from './hooks.ts'
import { useText } from './strings.ts'

const TICK_MS = 250

/** A failed request. Until its retry is sent, the row is expanded and counts down. */
export function RetryRow({ item }: { item: Extract<ItemProps<'notice'>['item'], { code: 'retry' }> }): ReactNode {
  const t = useText()
  const translateText = useTranslateText()
  const { retryCount, maxRetries, time, delayMs, isPending } = item
  const seconds = useCountdown(isPending ? time + delayMs : 0)
  const title =
    seconds > 0 ? (
      // The `timer` role stops screen readers from announcing each second.
      <span role="timer">{t('retryCountdown', { seconds, retryCount, maxRetries })}</span>
    ) : (
      t('retry', { retryCount, maxRetries })
    )
  return (
    <CollapsibleRow icon={<RotateCw />} title={title} isOpenByDefault={isPending}>
      <p className="chat-aside-text">{translateText(item.failure)}</p>
    </CollapsibleRow>
  )
}

/** Returns the whole seconds until `deadline`, a Unix time in milliseconds. */
function useCountdown(deadline: number): number {
  const [now, setNow] = useState(Date.now)
  const isRunning = now < deadline
  useEffect(() => {
    if (!isRunning) return undefined
    const timer = setInterval(() => setNow(Date.now()), TICK_MS)
    return () => clearInterval(timer)
  }, [isRunning])
  return isRunning ? Math.ceil((deadline - now) / 1000) : 0
}
