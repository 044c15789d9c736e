import type { CommandInfo } from '@dsh/interaction'
import type { AutocompleteItem, AutocompleteProvider, AutocompleteSuggestions } from '@earendil-works/pi-tui'
import { sanitizeText, truncateLine, toEditorText } from './text.ts'

const COMMAND = /^\/\S*$/
const MENTION = /(?<=^|\s)@\S*$/

export interface CompletionSources {
  commands(): CommandInfo[]
  files(query: string): Promise<string[]>
}

/** Completes `/commands` and `@files`. Suggestions are asynchronous, so the open list can be older than the text. */
export class CompletionProvider implements AutocompleteProvider {
  /** The prefix for which the open list was computed. */
  private listPrefix = ''

  constructor(private readonly sources: CompletionSources) {}

  /** Whether the open list holds the commands for a prefix other than `text`. */
  hasStaleCommands(text: string): boolean {
    return COMMAND.test(this.listPrefix) && text !== this.listPrefix
  }

  async getSuggestions(
    lines: string[],
    cursorLine: number,
    cursorCol: number,
    { signal }: { signal: AbortSignal },
  ): Promise<AutocompleteSuggestions | null> {
    const textBeforeCursor = lines[cursorLine]!.slice(0, cursorCol)
    const isCommand = lines.length === 1 && COMMAND.test(textBeforeCursor)
    const prefix = isCommand ? textBeforeCursor : MENTION.exec(textBeforeCursor)?.[0]
    if (!prefix) return null
    const items = isCommand ? this.listCommands(prefix.slice(1)) : await this.listFiles(prefix.slice(1))
    if (!signal.aborted) this.listPrefix = prefix
    return { prefix, items }
  }

  /** The editor passes the current token as `prefix`, even if `value` was selected from a stale list. */
  applyCompletion(lines: string[], cursorLine: number, cursorCol: number, { value }: AutocompleteItem, prefix: string) {
    if (prefix !== this.listPrefix) return { lines, cursorLine, cursorCol }
    const line = lines[cursorLine]!
    const head = `${line.slice(0, cursorCol - prefix.length)}${value} `
    return { lines: lines.with(cursorLine, head + line.slice(cursorCol)), cursorLine, cursorCol: head.length }
  }

  private listCommands(query: string): AutocompleteItem[] {
    return this.sources
      .commands()
      .filter(({ name }) => name.startsWith(query))
      .map(({ name, description }) => ({
        value: `/${name}`,
        label: `/${name}`,
        description: truncateLine(description, 200),
      }))
  }

  private async listFiles(query: string): Promise<AutocompleteItem[]> {
    const paths = await this.sources.files(query)
    return paths.map((path) => ({ value: formatMention(toEditorText(path)), label: sanitizeText(path) }))
  }
}

const formatMention = (path: string): string => `@${/\s/.test(path) ? JSON.stringify(path) : path}`
