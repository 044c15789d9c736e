import { MAX_MESSAGE_LENGTH, escapeControls } from '@dsh/util'
import { Editor, matchesKey, renderFakeCursor, type TUI } from '@earendil-works/pi-tui'
import { CompletionProvider, type CompletionSources } from './completion.ts'
import type { Terminal } from './terminal.ts'
import { dim, LIST_THEME, TAB_SYMBOL, toEditorText } from './text.ts'

const [ESCAPE, RIGHT, END] = ['\x1b', '\x1b[C', '\x1b[F']
const [PASTE, PASTE_END] = ['\x1b[200~', '\x1b[201~']
/** The editor lays out all its text on each key, so longer text is stored behind a paste marker. */
const MAX_EDITABLE = 10_000
/** The editor wraps the cursor's cell in these markers, which the renderer must convert to reverse video. */
const [CURSOR_START, CURSOR_END] = renderFakeCursor('\0').split('\0') as [string, string]

/** The editor, with its history and its completion of `/commands` and `@files`. */
export class Composer {
  private readonly editor: Editor
  private readonly completion: CompletionProvider

  constructor(terminal: Terminal, sources: CompletionSources, onSubmit: (text: string) => void) {
    // These two are all that the editor uses of the library's renderer.
    const host = { terminal: terminal.device, requestRender: () => terminal.scheduleImmediateDraw() } as unknown as TUI
    this.editor = new Editor(
      host,
      { borderColor: dim, selectList: LIST_THEME },
      { paddingX: 2, autocompleteMaxVisible: 8 },
    )
    this.editor.focused = true
    this.completion = new CompletionProvider(sources)
    this.editor.setAutocompleteProvider(this.completion)
    this.editor.onSubmit = (text) => {
      if (text) onSubmit(text.replaceAll(TAB_SYMBOL, '\t'))
    }
  }

  /** The displayed text, in which a long paste is a short marker. */
  get draft(): string {
    return this.editor.getText()
  }

  get isCompleting(): boolean {
    return this.editor.isShowingAutocomplete()
  }

  handleKey(data: string): void {
    // Close a stale command list, which would consume Enter, so that the line is submitted as typed.
    if (this.isCompleting && matchesKey(data, 'enter') && this.completion.hasStaleCommands(this.draft))
      this.editor.handleInput(ESCAPE)
    const previousDraft = this.draft
    const isPaste = data.startsWith(PASTE)
    if (isPaste) checkLength(data.length - PASTE.length - PASTE_END.length)
    this.editor.handleInput(
      isPaste ? data.replaceAll('\t', TAB_SYMBOL).replaceAll(/[\x7f-\x9f]/g, escapeControls) : data,
    )
    // The editor puts the cursor before a history entry, where typed text would be prepended.
    if (matchesKey(data, 'up') && this.draft !== previousDraft) this.moveCursorToEnd()
  }

  render(width: number): string[] {
    return this.editor
      .render(width)
      .map((line) => line.replace(CURSOR_START, '\x1b[7m').replace(CURSOR_END, '\x1b[27m'))
  }

  addToHistory(text: string): void {
    if (text.length <= MAX_EDITABLE) this.editor.addToHistory(toEditorText(text))
  }

  /** Clears the editor, and returns its text. */
  takeText(): string {
    const text = this.editor.getExpandedText().replaceAll(TAB_SYMBOL, '\t')
    this.editor.setText('')
    return text
  }

  /** Inserts `text` before the current draft. */
  restoreText(text: string): void {
    const { draft, editor } = this
    editor.setText(text.length > MAX_EDITABLE ? '' : toEditorText(text))
    if (text.length > MAX_EDITABLE) editor.handleInput(`${PASTE}${toEditorText(text)}${PASTE_END}`)
    if (draft) editor.insertTextAtCursor(`\n${draft}`)
  }

  /** Uses keys, because the editor has no cursor setter and `setText` resets the history index. */
  private moveCursorToEnd(): void {
    const { editor } = this
    editor.handleInput(END)
    for (let lineIndex = 1; lineIndex < editor.getLines().length; lineIndex++) {
      editor.handleInput(RIGHT)
      editor.handleInput(END)
    }
  }
}

function checkLength(length: number): void {
  if (length > MAX_MESSAGE_LENGTH)
    throw new Error('A message may have at most 4,000,000 characters. Put the text in a file, and name that.')
}
