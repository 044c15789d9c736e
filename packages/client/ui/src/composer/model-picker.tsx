import type { Choices } from '@dsh/api'
import type { CatalogProvider } from '@dsh/api/remote'
import { useClient } from '@dsh/client-runtime'
import { Button, Input, Notice, Popover } from '@dsh/ui-kit'
import { Check, KeyRound, Search } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react'
import { isComposing } from '../shared/keys.ts'
import { PickerButton } from './picker-button.tsx'
import { useText } from './strings.ts'

interface ModelProps {
  providers: CatalogProvider[]
  settings: Choices
  updateSettings: (change: Partial<Choices>) => void
  errorMessage: string | undefined
}

interface Option {
  provider: CatalogProvider
  model: CatalogProvider['models'][number]
}

export function ModelPicker({ name, ...props }: ModelProps & { name: string }): ReactNode {
  const t = useText()
  const trigger = <PickerButton label={t('model')} value={name} />
  return (
    <Popover side="top" className="composer-models" label={t('model')} trigger={trigger}>
      {(close) => <ModelList {...props} close={close} />}
    </Popover>
  )
}

function ModelList({
  providers,
  settings,
  updateSettings,
  errorMessage,
  close,
}: ModelProps & { close: () => void }): ReactNode {
  const t = useText()
  const { router } = useClient()
  const listId = useId()
  const [query, setQuery] = useState('')
  const options = getModelOptions(providers, settings, query.trim(), t('useModel', { model: query.trim() }))
  const isSelected = ({ provider, model }: Option): boolean =>
    provider.id === settings.provider && model.id === settings.model
  const [activeIndex, setActiveIndex] = useState(Math.max(0, options.findIndex(isSelected)))
  const activeItemRef = useRef<HTMLLIElement>(null)
  useEffect(() => {
    activeItemRef.current?.scrollIntoView({ block: 'nearest' })
  }, [activeIndex])

  function selectModel({ provider, model }: Option): void {
    const effort = model.efforts.find((id) => id === settings.effort)
    updateSettings({ provider: provider.id, model: model.id, effort })
    close()
  }

  function handleKeyDown(event: KeyboardEvent): void {
    const option = options[activeIndex]
    if (isComposing(event) || !option) return
    if (event.key === 'Enter') selectModel(option)
    else if (event.key === 'ArrowDown') setActiveIndex((activeIndex + 1) % options.length)
    else if (event.key === 'ArrowUp') setActiveIndex((activeIndex || options.length) - 1)
    else return
    event.preventDefault()
  }

  return (
    <>
      <Input
        icon={<Search />}
        role="combobox"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={options.length ? `${listId}-${activeIndex}` : undefined}
        aria-label={t('findModel')}
        placeholder={t('findModel')}
        spellCheck={false}
        autoCapitalize="none"
        value={query}
        onChange={({ target }) => {
          setQuery(target.value)
          setActiveIndex(0)
        }}
        onKeyDown={handleKeyDown}
      />
      {errorMessage && <Notice tone="error">{errorMessage}</Notice>}
      <ul id={listId} role="listbox" aria-label={t('model')}>
        {options.map((option, index) => (
          <li
            key={index}
            id={`${listId}-${index}`}
            ref={index === activeIndex ? activeItemRef : undefined}
            role="option"
            aria-selected={index === activeIndex}
            onClick={() => selectModel(option)}
          >
            <span className="dsh-truncate">{option.model.name}</span>
            <small className="dsh-truncate">
              {option.provider.isReady ? option.provider.name : t('noKey', { provider: option.provider.name })}
            </small>
            {isSelected(option) && <Check />}
          </li>
        ))}
      </ul>
      <Button size="sm" variant="ghost" icon={<KeyRound />} onClick={() => router.navigate('/settings/providers')}>
        {t('providers')}
      </Button>
    </>
  )
}

/** Returns the catalog models that match `query`, then `query` as a model id for each usable provider. */
function getModelOptions(
  providers: CatalogProvider[],
  settings: Choices,
  query: string,
  customModelLabel: string,
): Option[] {
  const isCurrent = ({ id }: CatalogProvider): number => Number(id === settings.provider)
  const sorted = providers.toSorted((a, b) => isCurrent(b) - isCurrent(a) || Number(b.isReady) - Number(a.isReady))
  const usable = sorted.filter((provider) => provider.isReady || isCurrent(provider))
  const catalogOptions = (query ? sorted : usable)
    .flatMap((provider) => provider.models.map((model) => ({ provider, model })))
    .filter(({ provider, model }) =>
      `${provider.name} ${model.name} ${model.id}`.toLowerCase().includes(query.toLowerCase()),
    )
  const customOptions = usable
    .filter(({ models }) => /^\S+$/.test(query) && !models.some(({ id }) => id === query))
    .map((provider) => ({ provider, model: { id: query, name: customModelLabel, efforts: [] } }))
  return [...catalogOptions, ...customOptions]
}
