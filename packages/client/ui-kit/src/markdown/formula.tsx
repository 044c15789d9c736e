import { memo, useEffect, useState } from 'react'

const MAX_LENGTH = 4000

let katex: typeof import('katex').default | undefined

/** Renders `tex` as MathML, which needs no fonts. The source is displayed until KaTeX loads, or if it is invalid. */
export const Formula = memo(function Formula({ tex, display }: { tex: string; display: boolean }) {
  const [loaded, setLoaded] = useState(!!katex)
  useEffect(() => {
    if (loaded) return
    import('katex').then((module) => {
      katex = module.default
      setLoaded(true)
    }, console.warn)
  }, [loaded])

  const className = display ? 'dsh-math-display' : undefined
  const html = loaded && toMathMl(tex, display)
  if (!html)
    return (
      <span className={className}>
        <code>{tex}</code>
      </span>
    )
  return <span className={className} dangerouslySetInnerHTML={{ __html: html }} />
})

function toMathMl(tex: string, displayMode: boolean): string | undefined {
  if (tex.length > MAX_LENGTH) return undefined
  try {
    // With `trust: false`, KaTeX emits no links, images or author-supplied attributes.
    return katex?.renderToString(tex, {
      output: 'mathml',
      displayMode,
      trust: false,
      strict: false,
      maxSize: 20,
      maxExpand: 200,
    })
  } catch {
    return undefined
  }
}
