import { getBundleName, createSnapshotStore, useStore } from '@dsh/client-runtime'
import { Button, Modal } from '@dsh/ui-kit'
import type { Disposer } from '@dsh/util'
import { type Context, Service } from 'cordis'
import { Check } from 'lucide-react'
import type { ReactNode } from 'react'
import { addSource, type Session, runWithTimeout } from './triggers.ts'

declare module 'cordis' {
  interface Context {
    commandUi: CommandUi
  }
}

interface CommandOption {
  id: string
  label: string
  detail?: string
  active?: boolean
}

interface Command {
  name: string
  description?: string
  available?: (session: Session) => boolean
  ui: {
    options: (session: Session, signal: AbortSignal) => Promise<readonly CommandOption[]>
    onSelect: (option: CommandOption, session: Session) => unknown
  }
}

const OPTIONS_TIMEOUT_MS = 30_000
const optionDialogStore = createSnapshotStore<
  { title: string; options: readonly CommandOption[]; selectOption: (option: CommandOption) => void } | undefined
>(undefined)

/** `ctx.commandUi`: client-side slash commands that open an option list. */
export class CommandUi extends Service {
  static readonly inject = ['composer', 'slots']

  constructor(ctx: Context) {
    super(ctx, 'commandUi')
    ctx.slots.register({ name: 'shell.overlay', id: 'command-ui' }, OptionDialog)
  }

  register(command: Command): Disposer {
    const { ctx } = this
    const { name, description, ui } = command
    const isAvailable = (session: Session): boolean => command.available?.(session) ?? true
    const reportPluginError = (error: unknown): void => ctx.emit('plugin/error', getBundleName(ctx.fiber), error)

    function openOptionDialog(session: Session): 'handled' {
      const selectOption = async (option: CommandOption): Promise<unknown> => ui.onSelect(option, session)
      runWithTimeout(OPTIONS_TIMEOUT_MS, (signal) => ui.options(session, signal)).then(
        (options) =>
          optionDialogStore.set({
            title: description ?? name,
            options,
            selectOption: (option) => void selectOption(option).catch(reportPluginError),
          }),
        reportPluginError,
      )
      return 'handled'
    }

    return addSource(ctx, {
      trigger: '/',
      candidates: async (session, { query }) =>
        name.startsWith(query) && isAvailable(session) ? [{ name, description }] : [],
      onPick: ({ session }) => openOptionDialog(session),
      matchEnter: async (session, line) =>
        line === `/${name}` && isAvailable(session) ? openOptionDialog(session) : undefined,
    })
  }
}

function OptionDialog(): ReactNode {
  const dialog = useStore(optionDialogStore)
  if (!dialog) return null
  const closeDialog = (): void => optionDialogStore.set(undefined)
  return (
    <Modal open size="sm" title={dialog.title} onClose={closeDialog}>
      <div className="compat-choices">
        {dialog.options.map((option) => (
          <Button
            key={option.id}
            variant="ghost"
            aria-current={option.active}
            onClick={() => {
              closeDialog()
              dialog.selectOption(option)
            }}
          >
            {option.label}
            <small className="dsh-truncate">{option.detail}</small>
            {option.active && <Check />}
          </Button>
        ))}
      </div>
    </Modal>
  )
}
