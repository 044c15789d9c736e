import type { ProviderEntry } from '@dsh/api/remote'
import { unwrap, useClient, useRemote, useSlot } from '@dsh/client-runtime'
import { Button, Field, Input, Notice, Select, toast } from '@dsh/ui-kit'
import { CodedError } from '@dsh/util'
import { Play } from 'lucide-react'
import { useId, useState, type FormEvent } from 'react'
import { useAction, type Action } from '../settings/action.ts'
import { ModelInput } from '../settings/model-input.tsx'
import { useText } from './strings.ts'

const TRANSLATED_ERROR_CODES = ['AUTH', 'QUOTA', 'CONNECTION_REFUSED'] as const

const isKeyMissing = ({ key }: ProviderEntry): boolean => key !== undefined && key.required && !key.configured

/** Rendered while the provider of the default model has no API key. */
export function FirstRun() {
  const t = useText()
  const { remote } = useClient()
  const titleId = useId()
  const action = useAction()
  const { providers = [], chosen: defaultModel } = useRemote(() => remote.providers.list(), [], 'settings').value ?? {}
  const selectableProviders = providers.filter(({ id }) => id !== 'replay')
  const current = providers.find(({ id }) => id === defaultModel?.provider)
  // Keep the form mounted during the connection test, which temporarily stores the key.
  const isNeeded = !current || isKeyMissing(current) || action.busy || action.error
  if (!defaultModel || !selectableProviders.length || !isNeeded) return null
  return (
    <section className="onboarding" aria-labelledby={titleId}>
      <div className="onboarding-connect">
        <div>
          <h2 id={titleId}>{t('title')}</h2>
          <p>{t('intro')}</p>
        </div>
        <ConnectForm providers={selectableProviders} initialSelection={current && defaultModel} action={action} />
      </div>
      <Example />
    </section>
  )
}

interface ConnectFormProps {
  providers: ProviderEntry[]
  initialSelection?: { provider: string; model: string }
  action: Action
}

function ConnectForm({ providers, initialSelection, action }: ConnectFormProps) {
  const t = useText()
  const { remote, router, sessions } = useClient()
  const hasSettings = useSlot('settings.section').some(({ id }) => id === 'providers')
  const getInitialSelection = ({ id, models }: ProviderEntry) => ({ provider: id, model: models[0]?.id ?? '' })
  const [{ provider, model }, setSelection] = useState(initialSelection ?? getInitialSelection(providers[0]!))
  const [key, setKey] = useState('')
  const entry = providers.find(({ id }) => id === provider) ?? providers[0]!
  const needsKeyInput = isKeyMissing(entry) || key !== ''

  function selectProvider(id: string): void {
    setSelection(getInitialSelection(providers.find((other) => other.id === id)!))
    // Clear the key, so that it is not sent to a different provider.
    setKey('')
    action.clear()
  }

  function connectProvider(event: FormEvent): void {
    event.preventDefault()
    action.run('connect', async () => {
      const result = unwrap(await remote.providers.test(entry.id, model, key || undefined))
      if (!result.ok) throw new CodedError(result.code, result.message)
      unwrap(await remote.providers.setDefault({ provider: entry.id, model }))
      sessions.draft.update(({ choices }) => choices && Object.assign(choices, { provider, model, effort: undefined }))
      toast(t('connected', { name: entry.name }), { tone: 'success' })
    })
  }

  const { error, busy } = action
  return (
    <form onSubmit={connectProvider}>
      <div className="onboarding-pair">
        <Field label={t('provider')}>
          <Select
            value={entry.id}
            disabled={!!busy}
            options={providers.map(({ id, name }) => ({ value: id, label: name }))}
            onChange={({ target }) => selectProvider(target.value)}
          />
        </Field>
        <Field label={t('model')}>
          <ModelInput
            key={entry.id}
            models={entry.models}
            value={model}
            customOptionLabel={t('otherModel')}
            onChange={(next) => setSelection({ provider, model: next })}
          />
        </Field>
      </div>
      {needsKeyInput ? (
        <Field label={t('apiKey')}>
          <Input
            type="password"
            required
            autoComplete="off"
            placeholder={t('pasteKey')}
            value={key}
            onChange={({ target }) => setKey(target.value)}
          />
        </Field>
      ) : (
        <p>{t(entry.key?.configured ? 'hasKey' : 'noKeyNeeded')}</p>
      )}
      {error && (
        <Notice tone="error" title={t(TRANSLATED_ERROR_CODES.find((code) => code === error.code) ?? 'failed')}>
          {error.message}
        </Notice>
      )}
      <div className="onboarding-actions">
        <Button type="submit" variant="primary" busy={!!busy}>
          {t('connect')}
        </Button>
        {hasSettings && (
          <Button variant="ghost" onClick={() => router.navigate('/settings/providers')}>
            {t('more')}
          </Button>
        )}
      </div>
    </form>
  )
}

function Example() {
  const t = useText()
  const { remote, sessions } = useClient()
  const action = useAction()

  async function runExample(): Promise<void> {
    const previousDraft = sessions.draft.getSnapshot()
    const { mode, network } = previousDraft.choices ?? unwrap(await remote.sessions.defaults())
    // Omit `preset`, because the replay script calls tools of the default preset.
    sessions.draft.set({ cwd: previousDraft.cwd, choices: { provider: 'replay', model: 'example', mode, network } })
    try {
      await sessions.send(undefined, { text: t('examplePrompt') })
    } finally {
      sessions.draft.set(previousDraft)
    }
  }

  return (
    <div className="onboarding-example">
      <div>
        <h3>{t('exampleTitle')}</h3>
        <p>{t('exampleText')}</p>
      </div>
      <Button icon={<Play />} busy={!!action.busy} onClick={() => action.run('watch', runExample)}>
        {t('example')}
      </Button>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
    </div>
  )
}
