import { fuzzyFilter, matchesKey, SelectList, visibleWidth } from '@earendil-works/pi-tui'
import { bold, dim, truncateLine, LIST_THEME, wrapText } from './text.ts'

const VISIBLE_ROWS = 8
const LABEL_WIDTH = 50
/** Enter is ignored for this long after an unsolicited menu opens, to prevent an accidental selection. */
const INPUT_DELAY_MS = 300

export const PICKER_HINT = '↑↓ and Enter choose. Type to filter. Esc closes.'

export interface Option {
  value: string
  label: string
  description?: string
}

export interface Menu {
  title: string
  options: Option[]
  /** The initially selected value. */
  start?: string
  /** Whether the editor's text filters the options or is a free-text answer. */
  typing: 'filters' | 'answers'
  hint: string
  /** Whether the menu was opened without a user action. */
  isUnsolicited?: boolean
  /** Called when the menu reaches the front of the queue. */
  onShow?(): void
  signal?: AbortSignal
}

/** `undefined` if the menu was dismissed or aborted. */
export type MenuResult = { value: string; typed?: undefined } | { typed: string; value?: undefined } | undefined

interface QueuedMenu {
  menu: Menu
  resolveMenu(selection: MenuResult): void
}

/** A queue of menus, displayed one at a time above the editor. Typed text goes to the editor and never selects. */
export class Menus {
  private readonly queue: QueuedMenu[] = []
  private displayed: { list: SelectList; options: Option[]; readyAt: number } | undefined
  private filter = ''
  /** The last key was an arrow, so Enter is for the list even if there is a draft. */
  private hasFocus = false

  constructor(private readonly onChange: () => void) {}

  get current(): Menu | undefined {
    return this.queue[0]?.menu
  }

  pick(menu: Menu): Promise<MenuResult> {
    return new Promise((resolve) => {
      if (menu.signal?.aborted) return resolve(undefined)
      const onAbort = (): void => resolveMenu(undefined)
      const resolveMenu = (selection: MenuResult): void => {
        menu.signal?.removeEventListener('abort', onAbort)
        const index = this.queue.findIndex((queued) => queued.menu === menu)
        this.queue.splice(index, 1)
        if (index === 0) this.showFirstMenu()
        resolve(selection)
      }
      menu.signal?.addEventListener('abort', onAbort)
      if (this.queue.push({ menu, resolveMenu }) === 1) this.showFirstMenu()
    })
  }

  answer(selection: MenuResult): void {
    this.queue[0]?.resolveMenu(selection)
  }

  /** Returns whether the menu consumed the key. */
  handleKey(data: string, draft: string): boolean {
    const { current, displayed } = this
    if (!current || !displayed) return false
    const isArrow = matchesKey(data, 'up') || matchesKey(data, 'down')
    const isSelection =
      matchesKey(data, 'enter') && data !== '\n' && (!draft || this.hasFocus || current.typing === 'filters')
    this.hasFocus = isArrow && current.options.length > 0
    if (this.hasFocus) displayed.list.handleInput(data)
    if (!isSelection) return this.hasFocus
    this.applyFilter(draft)
    const value = this.displayed!.list.getSelectedItem()?.value
    if (value !== undefined && Date.now() >= displayed.readyAt) this.answer({ value })
    return true
  }

  render(draft: string, width: number): string[] {
    const { current } = this
    if (!current) return []
    this.applyFilter(draft)
    const { list, options } = this.displayed!
    const selection = options.find(({ value }) => value === list.getSelectedItem()?.value)
    const text = [selection?.label, selection?.description].filter(Boolean).join(': ')
    const labelWidth = Math.min(LABEL_WIDTH, Math.max(0, ...options.map(({ label }) => visibleWidth(label))))
    const isTruncated =
      selection &&
      (visibleWidth(selection.label) > LABEL_WIDTH ||
        labelWidth + 6 + visibleWidth(selection.description ?? '') > width)
    return [
      ...wrapText(current.title, width, bold),
      ...(options.length ? list.render(width) : current.options.length ? [dim('  Nothing matches.')] : []),
      ...(isTruncated ? wrapText(text, width, dim).slice(0, 5) : []),
      ...wrapText(current.hint, width, dim),
    ]
  }

  private showFirstMenu(): void {
    const { current } = this
    this.filter = ''
    this.hasFocus = false
    this.displayed = current && {
      ...createSelectList(current, current.options),
      readyAt: Date.now() + (current.isUnsolicited ? INPUT_DELAY_MS : 0),
    }
    current?.onShow?.()
    this.onChange()
  }

  private applyFilter(draft: string): void {
    const menu = this.current!
    if (menu.typing !== 'filters' || draft === this.filter) return
    this.filter = draft
    const options = fuzzyFilter(menu.options, draft, ({ label }) => label)
    Object.assign(this.displayed!, createSelectList({ start: draft ? undefined : menu.start }, options))
  }
}

function createSelectList({ start }: Pick<Menu, 'start'>, options: Option[]): { list: SelectList; options: Option[] } {
  const items = options.map(({ value, label, description }) => ({
    value,
    label: truncateLine(label, LABEL_WIDTH),
    description: description && truncateLine(description, 200),
  }))
  const list = new SelectList(items, VISIBLE_ROWS, LIST_THEME, {
    minPrimaryColumnWidth: 1,
    maxPrimaryColumnWidth: LABEL_WIDTH + 2,
  })
  list.setSelectedIndex(options.findIndex(({ value }) => value === start))
  return { list, options }
}
