import { ChevronRight } from 'lucide-react'
import { useState } from 'react'
import { Button } from '../controls/button.tsx'
import { useLabels } from '../labels.tsx'

const PAGE_ENTRIES = 100
const PREVIEW_CHARS = 600

interface NodeProps<Value = unknown> {
  name?: string
  value: Value
  depth: number
}

/** Renders a JSON value as a tree. Only expanded branches are rendered, with pagination. */
export function JsonTree({ data, depth = 1 }: { data: unknown; depth?: number }) {
  return (
    <div className="dsh-json">
      <Entry value={data} depth={depth} />
    </div>
  )
}

function Entry({ value, ...rest }: NodeProps) {
  return typeof value === 'object' && value !== null ? (
    <Branch value={value} {...rest} />
  ) : (
    <Leaf value={value} {...rest} />
  )
}

function Branch({ name, value, depth }: NodeProps<object>) {
  const labels = useLabels()
  const [open, setOpen] = useState(depth > 0)
  const [limit, setLimit] = useState(PAGE_ENTRIES)
  const entries = Object.entries(value)
  return (
    <div>
      <button type="button" className="dsh-json-branch" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight className="dsh-chevron" />
        {name}
        <span className="dsh-json-size">{Array.isArray(value) ? `[${entries.length}]` : `{${entries.length}}`}</span>
      </button>
      {open && (
        <div className="dsh-json-children">
          {entries.slice(0, limit).map(([key, child]) => (
            <Entry key={key} name={key} value={child} depth={depth - 1} />
          ))}
          {entries.length > limit && (
            <Button size="sm" variant="ghost" onClick={() => setLimit(limit * 2)}>
              {labels.showMore(entries.length - limit)}
            </Button>
          )}
        </div>
      )}
    </div>
  )
}

function Leaf({ name, value }: NodeProps) {
  const labels = useLabels()
  const [isExpanded, setExpanded] = useState(false)
  const text = typeof value === 'string' ? `"${value}"` : String(value)
  const hiddenLength = isExpanded ? 0 : text.length - PREVIEW_CHARS
  return (
    <div className="dsh-json-leaf" data-type={typeof value}>
      {name !== undefined && <span className="dsh-json-key">{name}: </span>}
      {hiddenLength > 0 ? `${text.slice(0, PREVIEW_CHARS)}…` : text}
      {hiddenLength > 0 && (
        <Button size="sm" variant="ghost" onClick={() => setExpanded(true)}>
          {labels.showMore(hiddenLength)}
        </Button>
      )}
    </div>
  )
}
