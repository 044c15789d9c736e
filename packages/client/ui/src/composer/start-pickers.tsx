import { useClient, useRemote, useStore } from '@dsh/client-runtime'
import { Menu, MenuGroup, MenuRadioItem, Notice } from '@dsh/ui-kit'
import { Blocks, Folder } from 'lucide-react'
import type { ReactNode } from 'react'
import { PickerButton } from './picker-button.tsx'
import { useText } from './strings.ts'

/** Pickers for the settings that are fixed at session creation. */
export function StartPickers(): ReactNode {
  const t = useText()
  const { remote, sessions } = useClient()
  const { cwd, preset = 'standard' } = useStore(sessions.draft)
  const workspaces = useRemote(() => remote.workspaces.list(), [], 'workspaces')
  const presets = useRemote(() => remote.catalog.presets(), [], 'plugins')
  const workspace = workspaces.value?.find(({ path, isDefault }) => (cwd ? path === cwd : isDefault))
  const presetName = presets.value?.find(({ id }) => id === preset)?.name ?? preset
  const error = workspaces.error ?? presets.error
  return (
    <div className="composer-start">
      {workspaces.value && (
        <Menu trigger={<PickerButton icon={<Folder />} label={t('directory')} value={workspace?.title ?? cwd ?? ''} />}>
          <MenuGroup label={t('directory')}>
            {workspaces.value.map(({ path, title }) => (
              <MenuRadioItem
                key={path}
                checked={path === workspace?.path}
                description={path}
                onSelect={() => sessions.draft.update((draft) => (draft.cwd = path))}
              >
                {title}
              </MenuRadioItem>
            ))}
          </MenuGroup>
        </Menu>
      )}
      {presets.value && (
        <Menu trigger={<PickerButton icon={<Blocks />} label={t('preset')} value={presetName} />}>
          <MenuGroup label={t('preset')}>
            {presets.value.map(({ id, name, description, problem: errorMessage }) => (
              <MenuRadioItem
                key={id}
                checked={id === preset}
                disabled={errorMessage !== undefined}
                description={errorMessage ?? description}
                onSelect={() => sessions.draft.update((draft) => (draft.preset = id))}
              >
                {name}
              </MenuRadioItem>
            ))}
          </MenuGroup>
        </Menu>
      )}
      {error && <Notice tone="error">{error.message}</Notice>}
    </div>
  )
}
