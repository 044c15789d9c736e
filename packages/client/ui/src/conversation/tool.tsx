import type { Card } from '@dsh/api'
import { Slot, useConversation } from '@dsh/client-runtime'
import { Badge, Spinner } from '@dsh/ui-kit'
import { FilePen, FileText, Globe, Play, Search, SquareTerminal, Wrench } from 'lucide-react'
import type { ReactNode } from 'react'
import { CollapsibleRow } from './collapsible-row.tsx'
import type { ItemProps } from './hooks.ts'
import { useOpenFile } from './open-file.ts'
import { useText } from './strings.ts'
import { ToolBody } from './tool-body.tsx'

const ICONS = {
  terminal: <SquareTerminal />,
  diff: <FilePen />,
  read: <FileText />,
  edit: <FilePen />,
  search: <Search />,
  execute: <Play />,
  fetch: <Globe />,
  other: <Wrench />,
}
const SHORT_DIFF_LINES = 40

export function ToolCall({ sessionId, item }: ItemProps<'tool'>): ReactNode {
  const cwd = useConversation(sessionId, ({ state }) => state?.cwd)
  return (
    <Slot
      name="tool.call.toolview"
      only={item.name}
      sessionId={sessionId}
      callId={item.callId}
      toolName={item.name}
      block={item}
      cwd={cwd}
      openFile={useOpenFile()}
      fallback={<ToolCard sessionId={sessionId} item={item} />}
    />
  )
}

function ToolCard({ sessionId, item }: ItemProps<'tool'>): ReactNode {
  const t = useText()
  const { card, status, callId } = item
  const isRunning = status === 'running'
  const isWaiting = useConversation(
    sessionId,
    ({ state }) =>
      isRunning && state?.pending.some((request) => request.kind === 'approval' && request.callId === callId),
  )
  const exitCode = card.card === 'terminal' ? card.exitCode : undefined
  const errorMessage = exitCode ? t('exitCode', { code: exitCode }) : status === 'error' && t('toolFailed')
  const isOpen = isRunning
    ? Boolean(item.output || item.agents)
    : Boolean(errorMessage) || item.pictures.length > 0 || isShortDiff(card)
  const badge = isWaiting ? (
    <Badge tone="warning">{t('needsApproval')}</Badge>
  ) : (
    errorMessage && <Badge tone="error">{errorMessage}</Badge>
  )
  const icon = ICONS[card.card === 'generic' ? card.kind : card.card]
  return (
    <CollapsibleRow
      icon={isRunning && !isWaiting ? <Spinner label={t('running')} /> : icon}
      title={<Title card={card} />}
      aside={badge}
      isOpenByDefault={isOpen}
      isStreaming={isRunning}
    >
      <ToolBody item={item} />
    </CollapsibleRow>
  )
}

function Title({ card }: { card: Card }): ReactNode {
  const title = card.title.slice(0, 300)
  return card.card === 'terminal' ? <span className="tool-command">{title}</span> : title
}

function isShortDiff(card: Card): boolean {
  if (card.card !== 'diff') return false
  const texts = card.diffs.flatMap(({ oldText, newText }) => [oldText ?? '', newText])
  return texts.join('\n').split('\n', SHORT_DIFF_LINES + 1).length <= SHORT_DIFF_LINES
}
