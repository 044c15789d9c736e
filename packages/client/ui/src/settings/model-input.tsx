import type { ProviderEntry } from '@dsh/api/remote'
import { Input, Select } from '@dsh/ui-kit'
import { useState } from 'react'

interface ModelInputProps {
  models: ProviderEntry['models']
  value: string
  onChange: (model: string) => void
  /** The label of the option that switches to a text input. */
  customOptionLabel: string
}

/** Allows a custom id in addition to `models`, because any id is forwarded to the provider. */
export function ModelInput({ models, value, onChange, customOptionLabel }: ModelInputProps) {
  const [isCustom, setCustom] = useState(false)
  if (isCustom || !models.length)
    return (
      <Input
        value={value}
        required
        autoFocus={isCustom}
        autoCapitalize="off"
        spellCheck={false}
        onChange={({ target }) => onChange(target.value.trim())}
      />
    )
  const modelOptions =
    models.some(({ id }) => id === value) || !value ? models : [...models, { id: value, name: value }]
  return (
    <Select
      value={value}
      options={[
        ...modelOptions.map(({ id, name }) => ({ value: id, label: name })),
        { value: '', label: customOptionLabel },
      ]}
      onChange={({ target }) => {
        setCustom(!target.value)
        onChange(target.value)
      }}
    />
  )
}
