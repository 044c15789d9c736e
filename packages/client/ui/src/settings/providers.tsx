import type { ProviderEntry, ProviderKey } from '@dsh/api/remote'
import { unwrap, useClient, useRemote } from '@dsh/client-runtime'
import { Badge, Button, Collapsible, ConfirmDialog, Field, Input, Notice, toast } from '@dsh/ui-kit'
import { Pencil, Plus, Trash2 } from 'lucide-react'
import { useState, type FormEvent } from 'react'
import { useAction } from './action.ts'
import { ModelInput } from './model-input.tsx'
import { Heading, QueryResult } from './components.tsx'
import { ServerDialog } from './server-dialog.tsx'
import { useText } from './strings.ts'

export function Providers() {
  const t = useText()
  const { remote } = useClient()
  const query = useRemote(() => remote.providers.list(), [], 'settings')
  const [isAdding, setAdding] = useState(false)
  const addButton = (
    <Button icon={<Plus />} onClick={() => setAdding(true)}>
      {t('addServer')}
    </Button>
  )
  return (
    <>
      <Heading title={t('providers')} action={addButton}>
        {t('providersHint')}
      </Heading>
      <QueryResult query={query}>
        {({ providers, chosen: defaultModel }) => (
          <div className="settings-card settings-list">
            {providers
              .filter(({ id }) => id !== 'replay')
              .map((entry) => (
                <Provider
                  key={entry.id}
                  entry={entry}
                  defaultModel={entry.id === defaultModel.provider ? defaultModel.model : undefined}
                />
              ))}
          </div>
        )}
      </QueryResult>
      {isAdding && (
        <ServerDialog existingIds={query.value?.providers.map(({ id }) => id)} onClose={() => setAdding(false)} />
      )}
    </>
  )
}

/** `defaultModel` is defined only if the default model belongs to this provider. */
function Provider({ entry, defaultModel }: { entry: ProviderEntry; defaultModel?: string }) {
  const t = useText()
  const { name, key, kind } = entry
  const state = key?.configured ? 'keySet' : key?.required ? 'noKey' : 'keyOptional'
  const title = (
    <>
      <span className="settings-name dsh-truncate">{name}</span>
      {defaultModel && <Badge tone="brand">{t('default')}</Badge>}
      <span className="settings-end">
        {key?.configured ? <Badge tone="success">{t(state)}</Badge> : key && t(state)}
      </span>
    </>
  )
  return (
    <Collapsible title={title}>
      <div className="settings-form" role="group" aria-label={name}>
        {key && <KeyForm provider={entry.id} state={key} />}
        <TestForm entry={entry} defaultModel={defaultModel} />
        {kind === 'plugin' ? <p className="settings-note">{t('setByRow')}</p> : <Server entry={entry} />}
      </div>
    </Collapsible>
  )
}

function KeyForm({ provider, state }: { provider: string; state: ProviderKey }) {
  const t = useText()
  const { remote } = useClient()
  const action = useAction()
  const [key, setKey] = useState('')
  const [isRemoving, setRemoving] = useState(false)

  function saveKey(event: FormEvent): void {
    event.preventDefault()
    action.run('save', async () => {
      unwrap(await remote.providers.setKey(provider, key))
      setKey('')
      toast(t('keySaved'), { tone: 'success' })
    })
  }

  return (
    <form onSubmit={saveKey}>
      <Field label={t('apiKey')} hint={t(state.source ?? 'noSource', { ref: state.ref })} error={action.error?.message}>
        <div className="settings-line">
          <Input
            type="password"
            autoComplete="off"
            value={key}
            disabled={!state.writable}
            placeholder={t(state.configured ? 'secretSet' : 'pasteKey')}
            onChange={({ target }) => setKey(target.value)}
          />
          <Button type="submit" disabled={!key.trim()} busy={!!action.busy}>
            {t('saveKey')}
          </Button>
          {state.source === 'file' && <Button onClick={() => setRemoving(true)}>{t('removeKey')}</Button>}
        </div>
      </Field>
      <ConfirmDialog
        open={isRemoving}
        danger
        title={t('removeKeyTitle')}
        confirmLabel={t('remove')}
        onConfirm={async () => unwrap(await remote.providers.removeKey(provider))}
        onClose={() => setRemoving(false)}
      >
        {t('removeKeyWarning', { ref: state.ref })}
      </ConfirmDialog>
    </form>
  )
}

function TestForm({ entry, defaultModel }: { entry: ProviderEntry; defaultModel?: string }) {
  const t = useText()
  const { remote } = useClient()
  const action = useAction()
  const [selectedModel, setSelectedModel] = useState<string>()
  const [verifiedModel, setVerifiedModel] = useState<string>()
  const model = selectedModel ?? defaultModel ?? entry.models[0]?.id ?? ''

  function testConnection(event: FormEvent): void {
    event.preventDefault()
    action.run('test', async () => {
      setVerifiedModel(undefined)
      const result = unwrap(await remote.providers.test(entry.id, model))
      if (!result.ok) throw new Error(result.message)
      setVerifiedModel(model)
    })
  }

  const setDefaultModel = (): void =>
    action.run('default', async () => unwrap(await remote.providers.setDefault({ provider: entry.id, model })))

  return (
    <form className="settings-form" onSubmit={testConnection}>
      <Field label={t('model')}>
        <div className="settings-line">
          <ModelInput
            models={entry.models}
            value={model}
            customOptionLabel={t('otherModel')}
            onChange={setSelectedModel}
          />
          <Button type="submit" disabled={!model} busy={action.busy === 'test'}>
            {t('test')}
          </Button>
          {model !== defaultModel && (
            <Button disabled={!model} busy={action.busy === 'default'} onClick={setDefaultModel}>
              {t('makeDefault')}
            </Button>
          )}
        </div>
      </Field>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
      {verifiedModel === model && <Notice tone="success">{t('testPassed', { model })}</Notice>}
    </form>
  )
}

function Server({ entry }: { entry: ProviderEntry }) {
  const t = useText()
  const { remote } = useClient()
  const [dialog, setDialog] = useState<'edit' | 'remove'>()
  const closeDialog = (): void => setDialog(undefined)
  const variable = `${entry.id.toUpperCase().replaceAll(/\W/g, '_')}_BASE_URL`
  return (
    <div className="settings-line">
      <span className="settings-note settings-address">
        {entry.server.baseURL || t('defaultBaseUrl', { variable })}
      </span>
      <Button variant="ghost" size="sm" icon={<Pencil />} onClick={() => setDialog('edit')}>
        {t('edit')}
      </Button>
      {entry.kind === 'custom' && (
        <Button variant="ghost" size="sm" icon={<Trash2 />} onClick={() => setDialog('remove')}>
          {t('remove')}
        </Button>
      )}
      {dialog === 'edit' && <ServerDialog entry={entry} onClose={closeDialog} />}
      <ConfirmDialog
        open={dialog === 'remove'}
        danger
        title={t('removeServerTitle', { name: entry.name })}
        confirmLabel={t('remove')}
        onConfirm={async () => unwrap(await remote.providers.remove(entry.id))}
        onClose={closeDialog}
      >
        {t('removeServerWarning')}
      </ConfirmDialog>
    </div>
  )
}
