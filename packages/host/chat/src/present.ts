import {
  parseToolArguments,
  countPromptTokens,
  getText,
  type Block,
  type Message,
  type ToolResultBlock,
  type Usage,
} from '@dsh/llm'
import type { TurnEndReason } from '@dsh/session'
import { normalizeArguments, RUN_CODE, type CallCard, type ResultCard, type ToolDefinition } from '@dsh/tools'
import { takeHead, isRecord, parseJson, escapeBidiControls, type UserText } from '@dsh/util'
import type { Card, ItemBody, NoticeItem, ImageRef, UsageSummary } from './items.ts'

/** Maximum length of one text in a card. The log and the rebuilt request contain the full text. */
const MAX_DISPLAY_LENGTH = 100_000
const FILE_BLOCK = /^<file name=(".*")>\n/

export const formatFileBlock = (name: string, text: string): string =>
  `<file name=${JSON.stringify(name)}>\n${text}\n</file>`

export function toUserBody({ content }: Message): Extract<ItemBody, { kind: 'user' }> {
  const files = content.map(parseFileName).filter((name) => typeof name === 'string')
  return {
    kind: 'user',
    text: getText(content.filter((block) => typeof parseFileName(block) !== 'string')),
    files,
    pictures: listImageRefs(content),
  }
}

function parseFileName(block: Block): unknown {
  const quoted = block.type === 'text' && FILE_BLOCK.exec(block.text)?.[1]
  return quoted && parseJson(quoted)
}

export function listImageRefs(blocks: readonly Block[]): ImageRef[] {
  return blocks.flatMap((block) => {
    if (block.type !== 'image') return []
    const { attachmentId: id, name = '', width, height } = block.attachment
    return { id, name, width, height }
  })
}

export function toUsageSummary(usage: Usage): UsageSummary {
  const { cacheReadTokens = 0, outputTokens, costUsd } = usage
  return { inputTokens: countPromptTokens(usage), cachedTokens: cacheReadTokens, outputTokens, costUsd }
}

export function createEndNotice(reason: TurnEndReason): NoticeItem | undefined {
  if (reason.kind === 'completed') return undefined
  if (reason.kind === 'error') return { kind: 'notice', code: 'error', failure: toFailureText(reason.error) }
  if (reason.kind !== 'aborted') return { kind: 'notice', code: reason.kind }
  const cause = reason.reason
  if (cause.kind === 'limit') return { kind: 'notice', code: 'limit', limit: cause.limit, text: cause.reason }
  if (cause.kind === 'disposed') return { kind: 'notice', code: 'interrupted' }
  return { kind: 'notice', code: 'aborted', text: 'reason' in cause ? cause.reason : '' }
}

/** Omits the fields of a failure that no client displays. */
export const toFailureText = ({ code, params, message }: UserText): UserText => ({ code, params, message })

/** Creates a call's card with the tool's presenters. Uses a plain card if one throws or returns invalid data. */
export function createCard(
  tool: ToolDefinition | undefined,
  name: string,
  text: string,
  result?: Pick<ToolResultBlock, 'content' | 'isError'> & { meta?: unknown },
): Card {
  try {
    const { args } = normalizeArguments(tool, parseToolArguments(text))
    const call = tool ? tool.presentCall?.(args) : createProgramCard(name, args)
    const resultCard =
      result &&
      tool?.presentResult?.(args, { content: result.content, isError: result.isError ?? false, meta: result.meta })
    const title = escapeBidiControls(takeHead(resultCard?.title ?? call?.title ?? name, MAX_DISPLAY_LENGTH))
    if (!call) return createPlainCard(title)
    const card = sanitizeCard({ ...call, ...(resultCard?.card === call.card && resultCard), title } as CallCard)
    return card.card === 'generic' && resultCard?.card === 'web' ? addSearchResult(card, resultCard) : card
  } catch {
    return createPlainCard(name)
  }
}

/** Formats a card as a one-line title, for a terminal. */
export const formatCardTitle = (card: Card): string => (card.card === 'terminal' ? `$ ${card.title}` : card.title)

/** A non-zero `exitCode` is a normal result for the model, but is displayed to the user as a failure. */
export const hasFailed = (card: Card, isError: boolean): boolean =>
  isError || (card.card === 'terminal' && !!card.exitCode)

export const createPlainCard = (title: string): Card => ({ card: 'generic', kind: 'other', title })

// A preset's tools exist only while its agent does, and a stored session in code mode has few other calls.
function createProgramCard(name: string, args: unknown): CallCard | undefined {
  if (name !== RUN_CODE || !isRecord(args) || typeof args.code !== 'string') return undefined
  const title = typeof args.description === 'string' ? args.description : ''
  return { card: 'generic', kind: 'execute', title: title || name, program: args.code }
}

function addSearchResult(card: Card & { card: 'generic' }, { answer, sources }: ResultCard & { card: 'web' }): Card {
  if (!sources) return card
  const sanitizeText = (text = ''): string => escapeBidiControls(truncateForDisplay(text))
  const sanitizedSources = sources.map(({ url, title, snippet }) => ({
    url: sanitizeText(url),
    title: sanitizeText(title || url),
    snippet: sanitizeText(snippet),
  }))
  return { ...card, search: { answer: sanitizeText(answer), sources: sanitizedSources } }
}

function sanitizeCard(card: CallCard & { exitCode?: number }): Card {
  const { title } = card
  if (card.card === 'terminal') {
    return {
      card: 'terminal',
      title,
      description: card.description && String(card.description),
      exitCode: Number.isInteger(card.exitCode) ? card.exitCode : undefined,
    }
  }
  if (card.card === 'diff') {
    const diffs = card.diffs.map(({ path, oldText, newText, startLine }) => ({
      path: String(path),
      oldText: oldText === null ? null : truncateForDisplay(oldText),
      newText: truncateForDisplay(newText),
      startLine: Number.isInteger(startLine) ? startLine : undefined,
    }))
    return { card: 'diff', title, diffs }
  }
  return {
    card: 'generic',
    title,
    kind: (['read', 'edit', 'search', 'execute', 'fetch'] as const).find((kind) => kind === card.kind) ?? 'other',
    // Not truncated, because the user may be asked to approve it.
    program: typeof card.program === 'string' ? card.program : undefined,
    query: typeof card.query === 'string' ? escapeBidiControls(takeHead(card.query, MAX_DISPLAY_LENGTH)) : undefined,
  }
}

export function truncateForDisplay(text: string): string {
  return text.length > MAX_DISPLAY_LENGTH ? `${takeHead(text, MAX_DISPLAY_LENGTH)}\n…` : text
}
