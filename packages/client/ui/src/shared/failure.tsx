import { RetryNotice, toast } from '@dsh/ui-kit'
import { getErrorMessage } from '@dsh/util'
import type { ReactNode } from 'react'
import { useSharedText } from './texts.ts'

/** Returns a function that runs `action` and displays a rejection as a toast. `onEnd` runs in both cases. */
export function useActionRunner(onEnd?: () => void): (action: () => Promise<unknown>) => void {
  const t = useSharedText()
  return (action) =>
    void action()
      .catch((error: unknown) => toast(t('failed', { errorMessage: getErrorMessage(error) }), { tone: 'error' }))
      .finally(onEnd)
}

/** A load error notice with a retry button. */
export function Failure({ title, message, retry }: { title?: string; message: string; retry: () => void }): ReactNode {
  const t = useSharedText()
  return <RetryNotice title={title ?? t('loadFailed')} message={message} retryLabel={t('tryAgain')} onRetry={retry} />
}
