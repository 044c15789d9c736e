import { Code } from 'lucide-react'
import { useEffect, useState, useSyncExternalStore } from 'react'
import { CodeBlock } from '../content/code-block.tsx'
import { Frame } from '../content/frame.tsx'
import { IconButton } from '../controls/button.tsx'
import { useLabels } from '../labels.tsx'
import type { RenderedDiagram } from './mermaid.ts'

/** A Mermaid diagram. `source` is displayed until rendering completes, or if it fails. */
export function Diagram({ source }: { source: string }) {
  const labels = useLabels()
  const theme = useSyncExternalStore(
    watchTheme,
    () => document.documentElement.dataset.theme,
    () => undefined,
  )
  const [result, setResult] = useState<RenderedDiagram | Error>()
  const [showSource, setShowSource] = useState(false)

  useEffect(() => {
    let isActive = true
    void import('./mermaid.ts')
      .then(({ renderDiagram: draw }) => draw(source))
      .catch((error) => new Error(error?.message))
      .then((next) => isActive && setResult(next))
    return () => {
      isActive = false
    }
  }, [source, theme])

  if (!result) return <CodeBlock code={source} language="mermaid" />
  if (result instanceof Error)
    return <CodeBlock code={source} title={`${labels.diagramFailed} ${result.message.split('\n')[0]}`} />
  const toggle = (
    <IconButton label={labels.source} size="sm" aria-pressed={showSource} onClick={() => setShowSource(!showSource)}>
      <Code />
    </IconButton>
  )
  return (
    <Frame title={labels.diagram} copy={source} actions={toggle}>
      {showSource ? (
        <pre className="dsh-code" tabIndex={0}>
          {source}
        </pre>
      ) : (
        <div className="dsh-diagram">
          <img src={result.url} width={result.width || undefined} alt={labels.diagram} />
        </div>
      )}
    </Frame>
  )
}

function watchTheme(onChange: () => void) {
  const observer = new MutationObserver(onChange)
  observer.observe(document.documentElement, { attributeFilter: ['data-theme'] })
  return () => observer.disconnect()
}
