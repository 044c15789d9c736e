import { UnfoldVertical } from 'lucide-react'
import { memo, useMemo, useState } from 'react'
import { useLabels } from '../labels.tsx'
import { computeDiff, type DiffLine, type DiffRow } from './diff.ts'
import { Frame } from './frame.tsx'
import { useIncrementalItems } from './incremental-items.ts'
import { escapeControlCharacters } from './text.ts'

const INITIAL_ROW_COUNT = 120
const SIGNS = { added: '+', removed: '−', same: ' ' }

interface DiffProps {
  path?: string
  oldText: string | null
  newText: string
  /** The number of the first line, when the texts are part of a file. */ startLine?: number
}

export const DiffBlock = memo(function DiffBlock({ path, oldText, newText, startLine }: DiffProps) {
  const labels = useLabels()
  const [isExpanded, setExpanded] = useState(false)
  const { rows, added, removed, exact } = useMemo(
    () => computeDiff(oldText ?? '', newText, startLine),
    [oldText, newText, startLine],
  )
  const counts = (
    <span className="dsh-diff-counts">
      <span className="dsh-tone-success">+{added}</span> <span className="dsh-tone-error">−{removed}</span>
    </span>
  )
  // Otherwise a line whose only change is its ending would look the same on both sides.
  const endings =
    !!oldText &&
    !!newText &&
    (oldText.endsWith('\n') !== newText.endsWith('\n') || oldText.includes('\r\n') !== newText.includes('\r\n'))
  return (
    <Frame title={path} copy={newText} actions={counts}>
      {!exact && <div className="dsh-frame-note">{labels.diffTooLarge}</div>}
      {added + removed === 0 ? (
        <div className="dsh-frame-note">{labels.noChanges}</div>
      ) : (
        <div className="dsh-diff">
          <Rows rows={isExpanded ? rows : rows.slice(0, INITIAL_ROW_COUNT)} endings={endings} />
        </div>
      )}
      {!isExpanded && rows.length > INITIAL_ROW_COUNT && (
        <button type="button" className="dsh-frame-more" onClick={() => setExpanded(true)}>
          {labels.showAll(rows.length)}
        </button>
      )}
    </Frame>
  )
})

function Rows({ rows, endings }: { rows: DiffRow[]; endings: boolean }) {
  return useIncrementalItems(rows, INITIAL_ROW_COUNT, INITIAL_ROW_COUNT + 2).map((row, index) =>
    row.kind === 'fold' ? <Fold key={index} lines={row.lines} /> : <Line key={index} line={row} endings={endings} />,
  )
}

function Fold({ lines }: { lines: DiffLine[] }) {
  const labels = useLabels()
  const [open, setOpen] = useState(false)
  if (open) return <Rows rows={lines} endings={false} />
  return (
    <button type="button" className="dsh-frame-more" onClick={() => setOpen(true)}>
      <UnfoldVertical />
      {labels.unchanged(lines.length)}
    </button>
  )
}

const Line = memo(function Line({ line: { kind, text, newNumber }, endings }: { line: DiffLine; endings: boolean }) {
  const labels = useLabels()
  const showEnding = endings && kind !== 'same'
  return (
    <div className="dsh-diff-line" data-kind={kind}>
      <span className="dsh-diff-number">{newNumber}</span>
      <span className="dsh-diff-sign">{SIGNS[kind]}</span>
      <span className="dsh-diff-text">
        {escapeControlCharacters(text.replace(showEnding ? /\n$/ : /\r?\n$/, ''))}
        {showEnding && !text.endsWith('\n') && <em>{labels.noNewline}</em>}
      </span>
    </div>
  )
})
