import { memo, useEffect, useMemo, useRef, useState, type CSSProperties } from 'react'
import { Frame } from './frame.tsx'
import { useIncrementalItems } from './incremental-items.ts'
import type { Runs } from './highlight-worker.ts'
import { countLines, escapeControlCharacters, toChunks } from './text.ts'

/** Code after this many chunks (about 1,000 lines) is not highlighted. */
const HIGHLIGHTED_CHUNKS = 20

export const CodeBlock = memo(function CodeBlock({
  code,
  language,
  title,
}: {
  code: string
  language?: string
  title?: string
}) {
  const chunks = useIncrementalItems(useChunks(code), 20)
  const highlighted = language ? HIGHLIGHTED_CHUNKS : 0
  return (
    <Frame title={title ?? language} copy={code.replace(/\r?\n$/, '')}>
      <pre className="dsh-code" tabIndex={0}>
        {chunks.map((text, index) =>
          index < highlighted ? (
            <Chunk key={index} text={text} language={language} before={chunks.slice(0, index).join('')} />
          ) : (
            <Chunk key={index} text={text} />
          ),
        )}
      </pre>
    </Frame>
  )
})

export function useChunks(text: string): string[] {
  const cache = useRef<string[]>(undefined)
  return useMemo(() => (cache.current = toChunks(text, cache.current)), [text])
}

export const Chunk = memo(function Chunk({
  text,
  language,
  before = '',
}: {
  text: string
  language?: string
  before?: string
}) {
  const code = escapeControlCharacters(text)
  const { runs, length } = useHighlight(code, language, before)
  return (
    <code className="dsh-chunk" style={{ '--dsh-lines': countLines(code) } as CSSProperties}>
      {runs.map(([run, color], index) =>
        color ? (
          <span key={index} style={{ color }}>
            {run}
          </span>
        ) : (
          run
        ),
      )}
      {code.slice(length)}
    </code>
  )
})

/** Highlights a prefix of `code`. At most one request is pending, and text appended meanwhile renders unhighlighted. */
function useHighlight(code: string, language: string | undefined, before: string): { runs: Runs; length: number } {
  const [result, setResult] = useState<{ key: string; runs: Runs }>({ key: '', runs: [] })
  const isPending = useRef(false)

  useEffect(() => {
    const key = `${language}\n${before}${code}`
    if (!language || isPending.current || result.key === key) return
    isPending.current = true
    void import('./highlight.ts')
      .then(({ highlightCode: highlight }) => highlight(language, before, code))
      .catch(() => [])
      .then((runs) => {
        isPending.current = false
        setResult({ key, runs })
      })
  }, [code, language, before, result])

  const highlightedText = useMemo(() => result.runs.map(([run]) => run).join(''), [result])
  return language && code.startsWith(highlightedText)
    ? { runs: result.runs, length: highlightedText.length }
    : { runs: [], length: 0 }
}
