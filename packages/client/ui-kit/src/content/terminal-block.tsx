import { memo, useLayoutEffect, useRef, useState } from 'react'
import { CopyButton } from '../controls/button.tsx'
import { useLabels } from '../labels.tsx'
import { Chunk, useChunks } from './code-block.tsx'

/** Only this many trailing chunks are rendered initially. */
const TAIL_CHUNKS = 10

/** Renders command output as plain text. Control characters are escaped, not interpreted. */
export const TerminalBlock = memo(function TerminalBlock({ text }: { text: string }) {
  const labels = useLabels()
  const [isExpanded, setExpanded] = useState(false)
  const chunks = useChunks(text)
  const first = isExpanded ? 0 : Math.max(0, chunks.length - TAIL_CHUNKS)
  const ref = useRef<HTMLPreElement>(null)
  const isAutoScrolling = useRef(true)

  useLayoutEffect(() => {
    if (isAutoScrolling.current) ref.current!.scrollTop = ref.current!.scrollHeight
  }, [text])

  function handleScroll() {
    const { scrollHeight, scrollTop, clientHeight } = ref.current!
    isAutoScrolling.current = scrollHeight - scrollTop - clientHeight < 24
  }

  return (
    <div className="dsh-frame dsh-terminal">
      {first > 0 && (
        <button type="button" className="dsh-frame-more" onClick={() => setExpanded(true)}>
          {labels.showEarlier}
        </button>
      )}
      <pre ref={ref} className="dsh-code" tabIndex={0} onScroll={handleScroll}>
        {chunks.slice(first).map((chunk, index) => (
          <Chunk key={first + index} text={chunk} />
        ))}
      </pre>
      <CopyButton text={text} className="dsh-terminal-copy" />
    </div>
  )
})
