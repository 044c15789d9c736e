import type { SettingsEntry, SettingsDiagnostic } from '@dsh/api/remote'
import { unwrap, useClient } from '@dsh/client-runtime'
import { Button, Field, IconButton, Input, Notice, Select, Switch, Textarea, toast } from '@dsh/ui-kit'
import { RotateCcw } from 'lucide-react'
import { useState, type ChangeEvent, type FormEvent } from 'react'
import { useAction } from './action.ts'
import {
  parseFieldChange,
  createFormField,
  getLeafFields,
  formatFieldValue,
  getValueAtPath,
  type FormField,
} from './form-fields.ts'
import { useText } from './strings.ts'

interface Draft {
  /** The settings revision at the first edit. */
  revision: number
  /** Keyed by field id. */
  edits: Map<string, string | null>
  /** The entry at the time of the save. `edits` are displayed until a newer entry is received. */
  entryAtSave?: SettingsEntry
}

interface FormState {
  entry: SettingsEntry
  edits?: Draft['edits']
  diagnostics: SettingsDiagnostic[]
  editField: (id: string, text: string | null) => void
}

/** A form generated from a namespace's schema. It writes only the edited fields. */
export function SchemaForm({ entry }: { entry: SettingsEntry }) {
  const t = useText()
  const { remote } = useClient()
  const action = useAction()
  const [storedDraft, setDraft] = useState<Draft>()
  const [diagnostics, setDiagnostics] = useState<SettingsDiagnostic[]>([])
  const draft = storedDraft?.entryAtSave && storedDraft.entryAtSave !== entry ? undefined : storedDraft
  const isDirty = draft !== undefined && !draft.entryAtSave
  const root = createFormField(entry.schema)
  const leaves = getLeafFields(root)
  const isConflict = action.error?.code === 'SETTINGS_CONFLICT'

  function editField(id: string, text: string | null): void {
    const { revision, edits } = isDirty ? draft : { revision: entry.revision, edits: [] }
    setDraft({ revision, edits: new Map([...edits, [id, text]]) })
    setDiagnostics(diagnostics.filter(({ path }) => !isWithin(path, id)))
  }

  function discardEdits(): void {
    setDraft(undefined)
    setDiagnostics([])
    action.clear()
  }

  async function saveEdits({ revision, edits }: Draft): Promise<void> {
    const edited = leaves.filter(({ id }) => edits.has(id))
    const changes = edited.map((field) => parseFieldChange(field, edits.get(field.id)!))
    const invalidFields = edited.filter((_, index) => !changes[index])
    if (invalidFields.length)
      return setDiagnostics(
        invalidFields.map(({ id, kind }) => ({ path: id, message: t(kind === 'number' ? 'notNumber' : 'notJson') })),
      )
    const serverDiagnostics = unwrap(
      await remote.settings.mutate(
        entry.ns,
        changes.flatMap((change) => change ?? []),
        revision,
      ),
    )
    setDiagnostics(serverDiagnostics)
    if (serverDiagnostics.length) return
    setDraft({ revision, edits, entryAtSave: entry })
    toast(t(entry.applies === 'restart' ? 'savedForRestart' : 'saved'), { tone: 'success' })
  }

  function handleSubmit(event: FormEvent): void {
    event.preventDefault()
    if (isDirty) action.run('save', () => saveEdits(isConflict ? { ...draft, revision: entry.revision } : draft))
  }

  const formDiagnostics = diagnostics.filter(({ path }) => !leaves.some(({ id }) => isWithin(path, id)))
  return (
    <form className="settings-form" aria-label={entry.ns} noValidate onSubmit={handleSubmit}>
      <Setting field={root} form={{ entry, edits: draft?.edits, diagnostics, editField }} />
      {formDiagnostics.map(({ path, message }) => (
        <Notice key={path + message} tone="error" title={path}>
          {message}
        </Notice>
      ))}
      {action.error && (
        <Notice tone={isConflict ? 'warning' : 'error'}>{isConflict ? t('conflict') : action.error.message}</Notice>
      )}
      <div className="settings-actions">
        {isDirty && <Button onClick={discardEdits}>{t('discard')}</Button>}
        <Button type="submit" variant={isDirty ? 'primary' : 'secondary'} disabled={!isDirty} busy={!!action.busy}>
          {t(isConflict ? 'overwrite' : 'save')}
        </Button>
      </div>
    </form>
  )
}

function Setting({ field, form }: { field: FormField; form: FormState }) {
  const t = useText()
  const { id, path, kind, schema, children } = field
  const { entry, edits, diagnostics, editField } = form
  const label = schema.title ?? path.at(-1) ?? entry.ns
  const childFields = children.map((child) => <Setting key={child.id} field={child} form={form} />)
  if (kind === 'group' && !path.length) return childFields
  if (kind === 'group')
    return (
      <fieldset className="settings-form">
        <legend>{label}</legend>
        {schema.description && <p className="settings-note">{schema.description}</p>}
        {childFields}
      </fieldset>
    )

  const edited = edits?.get(id)
  const value = getValueAtPath(edited === null ? entry.base : entry.value, path)
  const errors = diagnostics
    .filter((diagnostic) => isWithin(diagnostic.path, id))
    .map((diagnostic) => (diagnostic.path === id ? diagnostic.message : `${diagnostic.path}: ${diagnostic.message}`))
  const hint = edited === null ? t('resetPending') : schema.description
  return (
    <Field inline={kind !== 'json'} label={label} hint={hint} error={errors.join(' ')}>
      <div className="settings-line settings-control">
        {edited !== null && getValueAtPath(entry.user, path) !== undefined && (
          <IconButton label={t('reset', { name: label })} size="sm" onClick={() => editField(id, null)}>
            <RotateCcw />
          </IconButton>
        )}
        <Control
          field={field}
          text={edited ?? formatFieldValue(field, value)}
          isSet={!!value}
          onChange={(text) => editField(id, text)}
        />
      </div>
    </Field>
  )
}

interface ControlProps {
  field: FormField
  text: string
  isSet: boolean
  onChange: (text: string) => void
}

function Control({ field: { kind, schema }, text, isSet, onChange }: ControlProps) {
  const t = useText()
  const props = { value: text, onChange: ({ target }: ChangeEvent<{ value: string }>) => onChange(target.value) }
  switch (kind) {
    case 'switch':
      return <Switch checked={text === 'true'} onChange={(isOn) => onChange(String(isOn))} />
    case 'enum': {
      const options = schema.enum!.map((option) => ({ value: JSON.stringify(option), label: String(option) }))
      return <Select {...props} options={text ? options : [{ value: '', label: t('notSet') }, ...options]} />
    }
    case 'secret':
      return <Input {...props} type="password" autoComplete="off" placeholder={t(isSet ? 'secretSet' : 'notSet')} />
    case 'json':
      return (
        <Textarea {...props} className="dsh-mono" rows={Math.min(12, text.split('\n').length + 1)} spellCheck={false} />
      )
    default:
      return <Input {...props} inputMode={kind === 'number' ? 'decimal' : undefined} placeholder={t('notSet')} />
  }
}

const isWithin = (path: string, id: string): boolean => !id || path === id || path.startsWith(`${id}.`)
