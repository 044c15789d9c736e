import type { Block } from '@dsh/llm'

export interface FileLocation {
  path: string
  line?: number
}

export interface FileDiff {
  path: string
  /** `null` for a new file. */
  oldText: string | null
  newText: string
  /** The line of the file at which both texts start, if it is known. */
  startLine?: number
}

/** How a user interface shows a call. */
export type CallCard =
  | {
      card: 'generic'
      title: string
      kind?: 'read' | 'edit' | 'search' | 'execute' | 'fetch' | 'other'
      rawInput?: unknown
      /** The TypeScript that the call runs, to show in place of its arguments. */
      program?: string
      /** The query of a search, for a client that builds its own title. */
      query?: string
      content?: Block[]
      locations?: FileLocation[]
    }
  | { card: 'terminal'; title: string; description?: string; cwd?: string }
  | { card: 'diff'; title: string; diffs: FileDiff[]; locations?: FileLocation[] }

/** How a user interface shows a result. `title` defaults to the call card's title. */
export type ResultCard =
  | { card: 'generic'; title?: string; content?: Block[] }
  | { card: 'terminal'; title?: string; output?: string; exitCode?: number }
  | { card: 'diff'; title?: string; diffs: FileDiff[] }
  | { card: 'search' | 'read'; title?: string }
  | { card: 'web'; title?: string; answer?: string; sources?: { url: string; title?: string; snippet?: string }[] }
