import { formatRetryCountdown } from '@dsh/chat'
import type { ClientContext } from './client-context.ts'
import { renderPanel, renderStatus } from './status.ts'
import { cyan, dim, truncateLine, yellow } from './text.ts'

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const SPIN_MS = 100

/** Lays out the live lines: running items, then a menu or the panel, the editor and the status line. */
export class View {
  private busySince: number | undefined
  private spinnerTimer: NodeJS.Timeout | undefined

  constructor(private readonly client: ClientContext) {}

  render(): string[] {
    const { ctx, chat, composer, conversation, menus, width, isBusy, isExitPending, terminal } = this.client
    conversation.printChanges()
    this.busySince = isBusy ? (this.busySince ?? Date.now()) : undefined
    const isSpinning = isBusy && !menus.current
    clearTimeout(this.spinnerTimer)
    if (isSpinning) this.spinnerTimer = setTimeout(() => terminal.scheduleImmediateDraw(), SPIN_MS).unref()

    const elapsed = Date.now() - (this.busySince ?? 0)
    const spinner = cyan(SPINNER[Math.floor(elapsed / SPIN_MS) % SPINNER.length]!)
    const { pendingRetry } = chat.transcript
    const status = (pendingRetry && formatRetryCountdown(pendingRetry)) ?? `Working, ${Math.floor(elapsed / 1000)} s`
    const activity = truncateLine(`${status} · Esc interrupts · type to steer`, width - 2)
    const above = menus.current
      ? ['', ...menus.render(composer.draft, width)]
      : [
          ...conversation.renderLiveLines(spinner),
          '',
          ...(isSpinning ? [`${spinner} ${dim(activity)}`] : []),
          ...renderPanel(ctx, chat, width),
        ]
    const below = isExitPending ? [yellow('Press Ctrl+C again to exit.')] : renderStatus(ctx, chat, width)
    return [...above, ...composer.render(width), ...below]
  }
}
