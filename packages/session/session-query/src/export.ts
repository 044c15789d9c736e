import type { StoredSession } from '@dsh/session-persistence'
import { titleProjection } from '@dsh/session-title'
import { toTranscriptEntries, type Entry } from './transcript.ts'

export function* toJsonLines({ meta, events }: StoredSession): Iterable<string> {
  for (const record of [meta, ...events]) yield `${JSON.stringify(record)}\n`
}

/** Renders a session as Markdown in chunks, because the total may exceed the maximum string length. */
export function* toMarkdown({ meta, events }: StoredSession): Iterable<string> {
  const title = events.reduce((state, event) => titleProjection.apply(state, event), titleProjection.init())?.title
  yield `# ${escapeMarkdown(title ?? 'Untitled')}\n\n`
  yield `Session ${escapeMarkdown(meta.id)}, started ${new Date(meta.createdAt).toISOString()}${meta.cwd ? ` in ${escapeMarkdown(meta.cwd)}` : ''}.\n`
  let role: string | undefined
  for (const entry of events.flatMap(toTranscriptEntries)) {
    const next = entry.kind === 'user' ? 'User' : 'Assistant'
    if (next !== role) yield `\n## ${(role = next)}\n`
    yield `\n${renderEntry(entry)}\n`
  }
}

function renderEntry({ kind, name = '', text }: Entry): string {
  if (kind === 'call') return `Call to ${escapeMarkdown(name)}:\n\n${formatCodeBlock(text)}`
  if (kind === 'result') return `Result:\n\n${formatCodeBlock(text)}`
  if (kind === 'error') return `> ${escapeMarkdown(text).replaceAll('\n', '\n> ')}`
  // Close the code block of a truncated reply, which would otherwise include the rest of the document.
  const isOpen = (text.match(/^```/gm)?.length ?? 0) % 2 === 1
  return isOpen ? `${text.trim()}\n\`\`\`` : text.trim()
}

/** The fence is longer than any in the text, so the text cannot close it. */
function formatCodeBlock(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((maxLength, run) => Math.max(maxLength, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text.trimEnd()}\n${fence}`
}

function escapeMarkdown(text: string): string {
  return text.replaceAll(/[\\`*_[\]<>]/g, '\\$&')
}
