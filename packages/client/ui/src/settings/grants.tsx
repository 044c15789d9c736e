import { unwrap, useClient, useRemote } from '@dsh/client-runtime'
import { Button, Notice } from '@dsh/ui-kit'
import type { ReactNode } from 'react'
import { useAction } from './action.ts'
import { Heading } from './components.tsx'
import { useText } from './strings.ts'

/** The rules that the user granted with "always". */
export function Grants(): ReactNode {
  const t = useText()
  const { remote } = useClient()
  const action = useAction()
  const query = useRemote(() => remote.permissions.listGrants(), [], 'settings')
  const error = action.error ?? query.error
  if (!query.value?.length && !error) return null
  const revokeGrant = (project: string, rule: string): void =>
    action.run('revoke', async () => unwrap(await remote.permissions.revokeGrant(project, rule)))
  return (
    <>
      <Heading title={t('grants')}>{t('grantsHint')}</Heading>
      {error && <Notice tone="error">{error.message}</Notice>}
      <div className="settings-card settings-rows">
        {query.value?.map(({ project, rule }) => (
          <div key={`${project}\0${rule}`} className="settings-choice settings-grant">
            <span>
              <code>{rule}</code>
              <small>{project}</small>
            </span>
            <Button size="sm" aria-label={`${t('revoke')} ${rule}`} onClick={() => revokeGrant(project, rule)}>
              {t('revoke')}
            </Button>
          </div>
        ))}
      </div>
    </>
  )
}
