import { type Card, type ChatItem, type FileDiff, hasFailed, formatCardTitle } from '@dsh/chat'
import { parseToolArguments } from '@dsh/llm'
import { isRecord } from '@dsh/util'
import { structuredPatch } from 'diff'
import {
  bold,
  dim,
  truncateLine,
  green,
  indentLines,
  prefixWithMark,
  plain,
  red,
  wrapText,
  type Style,
} from './text.ts'

export type ToolItem = Extract<ChatItem, { kind: 'tool' }>

const OUTPUT_LINES = 6
const DIFF_LINES = 40
const DIFF_TIMEOUT_MS = 50

/** A line of untrusted text, before wrapping or truncation. */
type Row = [text: string, style: Style]

/** Renders a completed call, truncated to a few lines. */
export function renderCallSummary(item: ToolItem, width: number): string[] {
  const { card, status } = item
  const isDiff = card.card === 'diff' && status === 'done'
  const rows = isDiff ? card.diffs.flatMap(toDiffRows) : toOutputRows(item.output)
  const isQuiet = status === 'done' && card.card === 'generic' && ['read', 'search', 'fetch'].includes(card.kind)
  const title = prefixWithMark(getStatusMark(item), [bold(truncateLine(formatCardTitle(card), width - 2))])
  if (isQuiet || (card.card === 'generic' && card.title.endsWith(item.output))) return title
  // The tail of a command's output usually contains its result.
  const visibleRows =
    card.card === 'terminal' ? rows.slice(-OUTPUT_LINES) : rows.slice(0, isDiff ? DIFF_LINES : OUTPUT_LINES)
  const lines = visibleRows.flatMap(([text, style]) => wrapText(truncateLine(text, 3 * (width - 2)), width - 2, style))
  const overflowNotice =
    visibleRows.length < rows.length ? [dim(`… ${rows.length - visibleRows.length} more lines (Ctrl+O)`)] : []
  return [
    ...title,
    ...indentLines(card.card === 'terminal' ? [...overflowNotice, ...lines] : [...lines, ...overflowNotice]),
  ]
}

export function renderRunningCall({ card, output, agents = [] }: ToolItem, spinner: string, width: number): string[] {
  const agentRows = agents.filter(({ status }) => status === 'running').map(({ label }): Row => [label, dim])
  const rows = [...agentRows, ...toOutputRows(output)].slice(-OUTPUT_LINES)
  return prefixWithMark(spinner, [
    bold(truncateLine(formatCardTitle(card), width - 2)),
    ...rows.map(([text]) => dim(truncateLine(text, width - 2))),
  ])
}

export function renderFullCall(item: ToolItem, width: number): string[] {
  const output = item.output.trim() ? wrapText(item.output.trimEnd(), width - 2) : []
  return prefixWithMark(getStatusMark(item), [...describeCall(item.card, item.args, width - 2), ...output])
}

/** Renders the title and arguments of a call without truncation. */
export function describeCall(card: Card, args: string, width: number): string[] {
  const title = wrapText(formatCardTitle(card), width, bold)
  if (card.card === 'terminal')
    return [...title, ...formatOtherArguments(args, card.title).flatMap((line) => wrapText(line, width))]
  if (card.card === 'generic') return [...title, ...wrapText(card.program ?? args, width)]
  return [...title, ...card.diffs.flatMap(toDiffRows).flatMap(([text, style]) => wrapText(text, width, style))]
}

/** Lists the arguments other than `command`, because they change its effect (for example `workdir`). */
function formatOtherArguments(args: string, command: string): string[] {
  const parsed = parseToolArguments(args)
  return Object.entries(isRecord(parsed) ? parsed : {})
    .filter(([, value]) => value !== command)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
}

const getStatusMark = ({ card, status }: ToolItem): string =>
  hasFailed(card, status === 'error') ? red('✗') : green('✓')

function toOutputRows(output: string): Row[] {
  const lines = output.trim() ? output.trimEnd().split(/\r?\n/) : []
  return lines.map((line) => [line, dim])
}

function toDiffRows({ path, oldText, newText, startLine = 1 }: FileDiff, index: number, diffs: FileDiff[]): Row[] {
  const prefixLines = (sign: string, text: string): string[] =>
    (text.match(/.*\n|.+/g) ?? []).map((line) => sign + line)
  const options = { context: 2, timeout: DIFF_TIMEOUT_MS }
  const hunks = structuredPatch('', '', oldText ?? '', newText, '', '', options)?.hunks ?? [
    { newStart: 1, lines: [...prefixLines('-', oldText ?? ''), ...prefixLines('+', newText)] },
  ]
  const rows: Row[] = []
  if (diffs.some((other) => other.path !== path) && path !== diffs[index - 1]?.path) rows.push([path, plain])
  for (const [hunkIndex, { newStart, lines }] of hunks.entries()) {
    if (hunkIndex || path === diffs[index - 1]?.path) rows.push(['   ⋮', dim])
    let number = startLine + newStart - 1
    for (const line of lines.filter((hunkLine) => !hunkLine.startsWith('\\'))) {
      const sign = line[0]
      const text = `${String(sign === '-' ? '' : number++).padStart(4)} ${sign} ${line.slice(1).replace(/\r?\n?$/, '')}`
      rows.push([text, sign === '+' ? green : sign === '-' ? red : dim])
    }
  }
  return rows
}
