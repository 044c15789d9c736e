import type { Choices } from '@dsh/api'
import { type SessionProps, unwrap, useClient, useConversation, useRemote, useStore } from '@dsh/client-runtime'
import { cx, Menu, MenuGroup, MenuRadioItem, MenuSeparator } from '@dsh/ui-kit'
import { Brain, Eye, Globe, GlobeLock, ShieldAlert, ShieldCheck } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { useActionRunner } from '../shared/failure.tsx'
import { ModelPicker } from './model-picker.tsx'
import { PickerButton } from './picker-button.tsx'
import { useText } from './strings.ts'

interface PickerProps {
  settings: Choices
  updateSettings: (change: Partial<Choices>) => void
}

const MODE_ICONS = { 'read-only': <Eye />, 'workspace-write': <ShieldCheck />, 'danger-full-access': <ShieldAlert /> }

export const Pickers = memo(function Pickers({ sessionId }: SessionProps): ReactNode {
  const { remote, sessions } = useClient()
  const runAction = useActionRunner()
  const catalog = useRemote(() => remote.catalog.providers(), [], 'settings')
  const defaults = useRemote(() => remote.sessions.defaults(), [], 'settings').value
  const draftSettings = useStore(sessions.draft, (draft) => draft.choices) ?? defaults
  const current = useConversation(sessionId, ({ state }) => state?.choices)
  const settings = sessionId === undefined ? draftSettings : current
  if (!settings) return null

  const updateSettings = (change: Partial<Choices>): void => {
    const next = { ...settings, ...change }
    if (sessionId === undefined) sessions.draft.update((draft) => (draft.choices = next))
    else runAction(async () => unwrap(await remote.chat.choose(sessionId, next)))
  }
  const providers = catalog.value ?? []
  const model = providers.find(({ id }) => id === settings.provider)?.models.find(({ id }) => id === settings.model)
  return (
    <>
      <ModelPicker
        {...{ providers, settings, updateSettings }}
        name={model?.name ?? settings.model}
        errorMessage={catalog.error?.message}
      />
      <EffortPicker {...{ settings, updateSettings }} efforts={model?.efforts ?? []} />
      <PermissionPicker {...{ settings, updateSettings }} />
    </>
  )
})

function EffortPicker({
  settings: { effort },
  updateSettings,
  efforts,
}: PickerProps & { efforts: string[] }): ReactNode {
  const t = useText()
  if (!efforts.length && !effort) return null
  const formatEffort = (id: string | undefined): string =>
    id ? id.charAt(0).toUpperCase() + id.slice(1) : t('default')
  const trigger = (
    <PickerButton className="composer-minor" icon={<Brain />} label={t('effort')} value={formatEffort(effort)} />
  )
  return (
    <Menu side="top" label={t('effort')} trigger={trigger}>
      <MenuGroup label={t('effort')}>
        {[undefined, ...efforts].map((id) => (
          <MenuRadioItem key={id ?? ''} checked={id === effort} onSelect={() => updateSettings({ effort: id })}>
            {formatEffort(id)}
          </MenuRadioItem>
        ))}
      </MenuGroup>
    </Menu>
  )
}

function PermissionPicker({ settings: { mode, network }, updateSettings }: PickerProps): ReactNode {
  const t = useText()
  const isFullAccess = mode === 'danger-full-access'
  const trigger = (
    <PickerButton
      className={cx(isFullAccess ? 'composer-danger' : !network && 'composer-minor')}
      icon={MODE_ICONS[mode]}
      label={t('permission')}
      value={network && !isFullAccess ? t('withNetwork', { mode: t(mode) }) : t(mode)}
    />
  )
  return (
    <Menu side="top" label={t('permission')} trigger={trigger}>
      <MenuGroup label={t('permission')}>
        {(Object.keys(MODE_ICONS) as Choices['mode'][]).map((id) => (
          <MenuRadioItem
            key={id}
            icon={MODE_ICONS[id]}
            checked={id === mode}
            danger={id === 'danger-full-access'}
            description={t(`${id}.note`)}
            // Full access implies network access, which must not remain enabled after a switch to another mode.
            onSelect={() => updateSettings({ mode: id, network: network && !isFullAccess })}
          >
            {t(id)}
          </MenuRadioItem>
        ))}
      </MenuGroup>
      <MenuSeparator />
      <MenuGroup label={t('network')}>
        {[false, true].map((isOn) => (
          <MenuRadioItem
            key={String(isOn)}
            icon={isOn ? <Globe /> : <GlobeLock />}
            checked={isOn === (network || isFullAccess)}
            disabled={isFullAccess}
            onSelect={() => updateSettings({ network: isOn })}
          >
            {t(isOn ? 'networkOn' : 'networkOff')}
          </MenuRadioItem>
        ))}
      </MenuGroup>
    </Menu>
  )
}
