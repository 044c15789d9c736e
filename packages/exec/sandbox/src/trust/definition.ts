import type { Agent } from '@dsh/agent'
import { escapeControls, type Disposer } from '@dsh/util'
import type {} from 'cordis'

/** A part of a workspace that runs on the host or widens permissions, and so needs the user's confirmation. */
export interface TrustItem {
  /** Unique in the project, such as `Allow rules in /app/.dsh/settings.json`. */
  title: string
  /** The lines to display. They must describe the item completely, because only their change revokes trust. */
  entries: string[]
  /** Makes the item a one-time confirmation: this function runs, and no hash is stored. */
  onGrant?(): Promise<void>
}

/** Stores which parts of each workspace the user has confirmed. */
export interface WorkspaceTrust {
  /** `getItems` runs before each turn. The user is asked once about all untrusted items. */
  register(getItems: (cwd: string) => TrustItem[] | Promise<TrustItem[]>): Disposer
  /** Whether the user confirmed exactly this content. Check it immediately before applying `item`. */
  isTrusted(cwd: string, item: TrustItem): Promise<boolean>
  inspect(cwd: string): Promise<{ project: string; trusted: TrustItem[]; untrusted: TrustItem[] }>
  /** Asks about the untrusted items, once per session and content. Without a user, logs what is skipped. */
  confirm(agent: Agent, signal?: AbortSignal): Promise<void>
  /** Records the confirmation of `items`, which the caller has displayed. */
  grant(cwd: string, items: TrustItem[]): Promise<void>
  /** Resolves to whether the project was trusted. */
  revoke(cwd: string): Promise<boolean>
  list(): { project: string; titles: string[] }[]
}

declare module 'cordis' {
  interface Context {
    workspaceTrust: WorkspaceTrust
  }
  interface Events {
    /** This process granted or revoked trust in the project that contains `cwd`. */
    'workspace-trust/change'(cwd: string): void
  }
}

/** Escapes control characters and line breaks, so that an entry cannot conceal or imitate another. */
export function formatTrustItems(items: readonly TrustItem[]): string {
  const escapeLine = (text: string): string => escapeControls(text).replaceAll('\n', String.raw`\n`)
  return items
    .flatMap(({ title, entries }) => [`${escapeLine(title)}:`, ...entries.map((entry) => `  ${escapeLine(entry)}`)])
    .join('\n')
}
