import { CodeBlock, TerminalBlock } from '@dsh/ui-kit'
import type { ReactNode } from 'react'
import type { ItemProps } from './hooks.ts'
import { useText } from './strings.ts'

const NUMBERED_LINE = /^(\d+)\t(.*)$/s
const MATCH = /^(.+?):(\d+):(.*)$/s

/** Displays the result of a tool call. Output in an unrecognized format is displayed verbatim. */
export function ToolOutput({ item: { card, status, output } }: Pick<ItemProps<'tool'>, 'item'>): ReactNode {
  const kind = status === 'done' && card.card === 'generic' && card.kind
  const [first = ''] = output.split('\n', 1)
  if (kind === 'read' && NUMBERED_LINE.test(first)) return <FileLines title={card.title} output={output} />
  if (kind === 'search' && MATCH.test(first)) return <Matches output={output} />
  return <TerminalBlock text={output} />
}

function FileLines({ title, output }: { title: string; output: string }): ReactNode {
  const t = useText()
  const lines = output.split('\n').flatMap((line) => {
    const [, number, text] = NUMBERED_LINE.exec(line) ?? []
    return number ? { number, text } : []
  })
  return (
    <CodeBlock
      code={lines.map(({ text }) => text).join('\n')}
      language={/\.(\w+)$/.exec(title)?.[1]}
      title={t('lines', { from: lines[0]!.number, to: lines.at(-1)!.number })}
    />
  )
}

function Matches({ output }: { output: string }): ReactNode {
  const lines = output.split('\n').map((line) => {
    const [, path, number, text = line] = MATCH.exec(line) ?? []
    return { path, number, text }
  })
  return (
    <div className="tool-matches" role="group" aria-label={useText()('matches')} tabIndex={0}>
      {lines.map(({ path, number, text }, index) => (
        <div key={index}>
          {path && path !== lines[index - 1]?.path && <strong>{path}</strong>}
          <span>{number}</span>
          <code>{text}</code>
        </div>
      ))}
    </div>
  )
}
