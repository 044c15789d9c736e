import { Button } from '@dsh/ui-kit'
import { useState } from 'react'
import { useText } from './strings.ts'

/** Notifications require a secure context, and the permission request requires a user gesture. */
export function Notifications() {
  const t = useText()
  const [state, setState] = useState<NotificationPermission | 'unavailable'>(
    isSecureContext && 'Notification' in window ? Notification.permission : 'unavailable',
  )
  return (
    <div className="settings-choice">
      <span>{t('notifications')}</span>
      {state === 'default' && (
        <Button size="sm" onClick={() => void Notification.requestPermission().then(setState)}>
          {t('notify')}
        </Button>
      )}
      <p className="settings-note" role="status">
        {t(`notifications.${state}`)}
      </p>
    </div>
  )
}
