import { Button } from '../controls/button.tsx'
import { Notice } from './notice.tsx'

interface RetryNoticeProps {
  title: string
  message: string
  retryLabel: string
  onRetry: () => void
}

export function RetryNotice({ title, message, retryLabel, onRetry }: RetryNoticeProps) {
  const action = (
    <Button size="sm" onClick={onRetry}>
      {retryLabel}
    </Button>
  )
  return (
    <Notice tone="error" title={title} action={action}>
      {message}
    </Notice>
  )
}
