import type { ProviderEntry } from '@dsh/api/remote'
import { unwrap, useClient } from '@dsh/client-runtime'
import { Button, Field, Input, Modal, Notice, Select, Switch, toast } from '@dsh/ui-kit'
import { useId, useState, type ChangeEvent, type FormEvent } from 'react'
import { useAction } from './action.ts'
import { useText } from './strings.ts'

interface ServerDialogProps {
  /** Undefined for a new server. */
  entry?: ProviderEntry
  /** The ids that are already in use. */
  existingIds?: string[]
  onClose: () => void
}

export function ServerDialog({ entry, existingIds, onClose }: ServerDialogProps) {
  const t = useText()
  const { remote } = useClient()
  const action = useAction()
  const formId = useId()
  const { name = '', baseURL = '', protocol = '', models = [] } = entry?.server ?? {}
  const [form, setForm] = useState({ id: entry?.id ?? '', name, baseURL, protocol, models: models.join(', ') })
  /** The initial server settings, sent on save so that a concurrent edit is not overwritten. */
  const [initialServer] = useState(entry?.server)
  /** The provider id and base URL to which the user has agreed to send the key. */
  const [approvedTarget, setApprovedTarget] = useState<string>()
  const [idWithKey, setIdWithKey] = useState<string>()
  const trimmedBaseURL = form.baseURL.trim()
  const keyTarget = `${form.id} ${trimmedBaseURL}`
  const changesKeyTarget = trimmedBaseURL !== baseURL && (idWithKey === form.id || entry?.key?.configured)
  const isDuplicateId = !action.busy && existingIds?.includes(form.id)
  const isKnown = entry?.kind === 'known'

  const getInputProps = (field: keyof typeof form) => ({
    value: form[field],
    spellCheck: false,
    autoCapitalize: 'off',
    onChange: ({ target }: ChangeEvent<{ value: string }>) => setForm({ ...form, [field]: target.value }),
  })

  function saveServer(event: FormEvent): void {
    event.preventDefault()
    action.run('save', async () => {
      const ids = [...new Set(form.models.split(/[\s,，]+/).filter(Boolean))]
      const server = { name: form.name.trim(), baseURL: trimmedBaseURL, protocol: form.protocol, models: ids }
      const result = await remote.providers.save(form.id, server, approvedTarget === keyTarget, initialServer)
      // The id of a new server may match an existing key.
      if (!result.ok && result.error.code === 'KEY_WOULD_MOVE') setIdWithKey(form.id)
      unwrap(result)
      toast(t('saved'), { tone: 'success' })
      onClose()
    })
  }

  const isBlocked = isDuplicateId || (changesKeyTarget && approvedTarget !== keyTarget)
  const footer = (
    <>
      <Button onClick={onClose}>{t('cancel')}</Button>
      <Button type="submit" form={formId} variant="primary" disabled={isBlocked} busy={!!action.busy}>
        {t('save')}
      </Button>
    </>
  )
  return (
    <Modal open onClose={onClose} title={entry?.name ?? t('addServer')} footer={footer}>
      <form id={formId} className="settings-form" onSubmit={saveServer}>
        {!entry && (
          <Field label={t('serverId')} hint={t('serverIdHint')} error={isDuplicateId && t('duplicateId')}>
            <Input required pattern="[a-z][a-z0-9.\-]*" placeholder="work" {...getInputProps('id')} />
          </Field>
        )}
        <Field label={t('baseUrl')} hint={isKnown && t('baseUrlHint')}>
          <Input
            required={!isKnown}
            inputMode="url"
            placeholder="https://llm.example.com/v1"
            {...getInputProps('baseURL')}
          />
        </Field>
        {changesKeyTarget && (
          <Notice tone="warning" title={t('keyTargetTitle')}>
            {t('keyTargetWarning')}
            <Field inline label={t('sendKey')} className="settings-consent">
              <Switch
                checked={approvedTarget === keyTarget}
                onChange={(isOn) => setApprovedTarget(isOn ? keyTarget : undefined)}
              />
            </Field>
          </Notice>
        )}
        {!isKnown && (
          <>
            <Field label={t('protocol')}>
              <Select {...getInputProps('protocol')}>
                <option value={protocol === 'openai' ? protocol : ''}>OpenAI Chat Completions</option>
                <option value="anthropic">Anthropic Messages</option>
                {!['', 'openai', 'anthropic'].includes(protocol) && <option>{protocol}</option>}
              </Select>
            </Field>
            <Field label={t('serverName')}>
              <Input placeholder={form.id} {...getInputProps('name')} />
            </Field>
          </>
        )}
        <Field label={t('models')} hint={t('modelsHint')}>
          <Input {...getInputProps('models')} />
        </Field>
        {action.error && action.error.code !== 'KEY_WOULD_MOVE' && <Notice tone="error">{action.error.message}</Notice>}
      </form>
    </Modal>
  )
}
