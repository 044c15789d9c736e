import { CodeBlock, DiffBlock } from '@dsh/ui-kit'
import type { ReactNode } from 'react'
import type { ItemProps } from './hooks.ts'
import { Images } from './images.tsx'
import { ToolOutput } from './tool-output.tsx'
import { WorkflowAgents } from './workflow.tsx'

type Props = Pick<ItemProps<'tool'>, 'item'>

export function ToolBody({ item }: Props): ReactNode {
  const { card, status, output, pictures } = item
  const isPlain = card.card === 'generic' && (card.kind === 'read' || card.kind === 'search')
  const hasOutput = output && (card.card !== 'diff' || status === 'error')
  if (isPlain && pictures.length) return <Images images={pictures} />
  return (
    <>
      <div className="tool-panel">
        {!(isPlain && hasOutput) && <ToolRequest item={item} />}
        {item.agents && <WorkflowAgents agents={item.agents} />}
        {hasOutput && <ToolOutput item={item} />}
      </div>
      <Images images={pictures} />
    </>
  )
}

/** Displays the full input of a tool call: its command, diff or arguments. */
export function ToolRequest({ item: { card, args, name } }: Props): ReactNode {
  if (card.card === 'diff')
    return card.diffs.map((diff, index) => (
      <div key={index} className="tool-diff" data-unplaced={diff.oldText !== null && diff.startLine === undefined}>
        <DiffBlock {...diff} />
      </div>
    ))
  if (card.card === 'generic' && card.program)
    return (
      <div className="tool-prompt">
        <CodeBlock code={card.program} language="typescript" title={name} />
      </div>
    )
  if (card.card === 'generic') return <CodeBlock code={formatJson(args)} language="json" title={name} />
  return (
    <div className="tool-prompt">
      <CodeBlock code={card.title} language="bash" title={card.description || name} />
    </div>
  )
}

function formatJson(args: string): string {
  // `JSON.parse` may round an integer of 16 digits or more.
  if (/\d{16}/.test(args)) return args
  try {
    return JSON.stringify(JSON.parse(args), null, 2)
  } catch {
    return args
  }
}
