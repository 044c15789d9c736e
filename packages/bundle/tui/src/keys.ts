import { matchesKey } from '@earendil-works/pi-tui'
import type { ClientContext } from './client-context.ts'

export const KEYS = [
  ['Enter', 'Send. While the agent works, the message joins its next step.'],
  ['Ctrl+Q', 'Send once the turn has ended'],
  ['Ctrl+J, Alt+Enter', 'Start a new line'],
  ['↑ ↓', 'Earlier messages'],
  ['@', 'Mention a file'],
  ['Esc', 'Interrupt'],
  ['Shift+Tab', 'Turn plan mode on or off'],
  ['Ctrl+O', 'Print the last call or reasoning in full; repeat for the previous one'],
  ['Ctrl+C', 'Clear the editor, or interrupt; press twice to exit'],
  ['Ctrl+D, Ctrl+Z', 'Exit; suspend'],
]

export function handleKey(client: ClientContext, data: string): void {
  const { composer, menus } = client
  const wasExitPending = client.isExitPending
  client.isExitPending = false
  if (matchesKey(data, 'ctrl+c')) return handleCtrlC(client, wasExitPending)
  if (matchesKey(data, 'ctrl+d') && !composer.draft) return client.quit()
  if (matchesKey(data, 'ctrl+z')) return client.terminal.suspend()
  if (matchesKey(data, 'ctrl+o')) return client.conversation.expandPreviousItem()
  if (composer.isCompleting) return composer.handleKey(data)
  if (matchesKey(data, 'escape')) return handleEscape(client)
  if (menus.current) return handleMenuKey(client, data)
  if (matchesKey(data, 'ctrl+q')) return client.submit(composer.takeText().trim(), 'queue')
  if (matchesKey(data, 'shift+tab')) return togglePlanMode(client)
  composer.handleKey(data)
}

function handleMenuKey({ composer, menus }: ClientContext, data: string): void {
  const menu = menus.current!
  if (!menus.handleKey(data, composer.draft)) composer.handleKey(data)
  else if (menu.typing === 'filters' && menus.current !== menu) composer.takeText()
}

function handleEscape(client: ClientContext): void {
  const { composer, menus } = client
  const menu = menus.current
  if (menu?.typing !== 'filters') client.interrupt()
  else composer.takeText()
  // Interrupting cancels a request, unless the request has no `signal`.
  if (menus.current === menu) menus.answer(undefined)
}

function handleCtrlC(client: ClientContext, wasExitPending: boolean): void {
  const { composer } = client
  if (composer.draft) composer.addToHistory(composer.takeText())
  else if (client.isBusy || client.menus.current) handleEscape(client)
  else if (wasExitPending) client.quit()
  else client.isExitPending = true
}

function togglePlanMode({ chat }: ClientContext): void {
  chat.setPlanMode(!chat.isPlanMode)
}
