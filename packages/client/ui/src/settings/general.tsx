import type { PermissionMode } from '@dsh/api'
import type { DefaultModel, ProviderEntry } from '@dsh/api/remote'
import { Slot, unwrap, useClient, useRemote, useStore } from '@dsh/client-runtime'
import { Button, ConfirmDialog, Field, Notice, SegmentedControl, Select, toast } from '@dsh/ui-kit'
import { Monitor, Moon, Sun } from 'lucide-react'
import { useMemo, useState, type FormEvent } from 'react'
import { useAction } from './action.ts'
import { Grants } from './grants.tsx'
import { ModelInput } from './model-input.tsx'
import { Notifications } from './notifications.tsx'
import { Heading, QueryResult } from './components.tsx'
import { useText } from './strings.ts'

const MODES = ['read-only', 'workspace-write', 'danger-full-access'] as const
/** The options for a model that declares no `efforts`. */
const DEFAULT_EFFORTS = ['off', 'low', 'medium', 'high']

export function General() {
  const t = useText()
  const { remote } = useClient()
  const providers = useRemote(() => remote.providers.list(), [], 'settings')
  return (
    <>
      <Heading title={t('appearance')}>{t('appearanceHint')}</Heading>
      <Appearance />
      <Heading title={t('defaults')}>{t('defaultsHint')}</Heading>
      <QueryResult query={providers}>{(value) => <DefaultModelForm {...value} />}</QueryResult>
      <DefaultMode />
      <Grants />
      <Slot name="settings.general.item" />
    </>
  )
}

function Appearance() {
  const t = useText()
  const ctx = useClient()
  const locale = useMemo(() => ctx.locale, [ctx])
  const { active, locales } = useStore(locale)
  const { preference } = useStore(ctx.theme)
  return (
    <div className="settings-card settings-rows">
      <div className="settings-choice">
        <span>{t('language')}</span>
        <SegmentedControl
          label={t('language')}
          value={active}
          onChange={(language) => locale.set(language)}
          options={locales.map(({ id, label }) => ({ value: id, label }))}
        />
      </div>
      <div className="settings-choice">
        <span>{t('theme')}</span>
        <SegmentedControl
          label={t('theme')}
          value={preference}
          onChange={ctx.theme.set}
          options={[
            { value: 'system', label: t('system'), icon: <Monitor /> },
            { value: 'light', label: t('light'), icon: <Sun /> },
            { value: 'dark', label: t('dark'), icon: <Moon /> },
          ]}
        />
      </div>
      <Notifications />
    </div>
  )
}

function DefaultModelForm({ providers, chosen: defaultModel }: { providers: ProviderEntry[]; chosen: DefaultModel }) {
  const t = useText()
  const { remote } = useClient()
  const action = useAction()
  const [edited, setEdited] = useState<DefaultModel>()
  const selection = edited ?? defaultModel
  const isChanged = (['provider', 'model', 'effort'] as const).some((field) => selection[field] !== defaultModel[field])
  const provider = providers.find(({ id }) => id === selection.provider)
  const modelEfforts = provider?.models.find(({ id }) => id === selection.model)?.efforts
  const efforts = new Set([
    ...(modelEfforts?.length ? modelEfforts : DEFAULT_EFFORTS),
    ...(selection.effort ? [selection.effort] : []),
  ])
  const selectableProviders = providers.filter((entry) => entry.id !== 'replay' || entry === provider)

  function selectProvider(id: string): void {
    setEdited({ provider: id, model: providers.find((entry) => entry.id === id)?.models[0]?.id ?? '' })
  }

  function saveDefaultModel(event: FormEvent): void {
    event.preventDefault()
    action.run('save', async () => {
      unwrap(await remote.providers.setDefault(selection))
      toast(t('saved'), { tone: 'success' })
    })
  }

  return (
    <form className="settings-card settings-rows" onSubmit={saveDefaultModel}>
      <Field inline label={t('provider')} hint={provider?.key?.required && !provider.key.configured && t('needsKey')}>
        <Select value={selection.provider} onChange={({ target }) => selectProvider(target.value)}>
          {!provider && <option>{selection.provider}</option>}
          {selectableProviders.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <Field inline label={t('model')}>
        <ModelInput
          key={selection.provider}
          models={provider?.models ?? []}
          value={selection.model}
          customOptionLabel={t('otherModel')}
          onChange={(model) => setEdited({ provider: selection.provider, model })}
        />
      </Field>
      <Field inline label={t('effort')}>
        <Select
          value={selection.effort ?? ''}
          options={[{ value: '', label: t('modelDefault') }, ...[...efforts].map((value) => ({ value, label: value }))]}
          onChange={({ target }) => setEdited({ ...selection, effort: target.value || undefined })}
        />
      </Field>
      {isChanged && (
        <div className="settings-form">
          {action.error && <Notice tone="error">{action.error.message}</Notice>}
          <div className="settings-actions">
            <Button onClick={() => setEdited(undefined)}>{t('cancel')}</Button>
            <Button type="submit" variant="primary" busy={!!action.busy}>
              {t('save')}
            </Button>
          </div>
        </div>
      )}
    </form>
  )
}

function DefaultMode() {
  const t = useText()
  const { remote } = useClient()
  const action = useAction()
  const [isConfirming, setConfirming] = useState(false)
  const settings = useRemote(() => remote.settings.list(), [], 'settings').value
  const effectiveMode = useRemote(() => remote.sessions.defaults(), [], 'settings').value?.mode
  const stored = settings?.find(({ ns }) => ns === 'permissions')?.value as { mode: PermissionMode } | undefined
  if (!stored) return null

  async function saveMode(value: string): Promise<void> {
    const [diagnostic] = unwrap(await remote.settings.mutate('permissions', [{ op: 'set', path: ['mode'], value }]))
    if (diagnostic) throw new Error(diagnostic.message)
    toast(t('saved'), { tone: 'success' })
  }

  const isOverridden = effectiveMode && effectiveMode !== stored.mode
  return (
    <div className="settings-card settings-rows">
      <Field
        inline
        label={t('permissions')}
        hint={isOverridden ? t('modeOverridden', { mode: t(effectiveMode) }) : t(`${stored.mode}Hint`)}
        error={action.error?.message}
      >
        <Select
          value={stored.mode}
          options={MODES.map((value) => ({ value, label: t(value) }))}
          onChange={({ target: { value } }) =>
            value === 'danger-full-access' ? setConfirming(true) : action.run('save', () => saveMode(value))
          }
        />
      </Field>
      <ConfirmDialog
        open={isConfirming}
        danger
        title={t('fullAccessTitle')}
        confirmLabel={t('fullAccessConfirm')}
        onConfirm={() => saveMode('danger-full-access')}
        onClose={() => setConfirming(false)}
      >
        {t('fullAccessWarning')}
      </ConfirmDialog>
    </div>
  )
}
