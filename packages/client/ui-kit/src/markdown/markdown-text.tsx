import { memo, type ReactNode, useMemo, useRef } from 'react'
import { cx } from '../class-names.ts'
import { useIncrementalItems } from '../content/incremental-items.ts'
import { Nearby } from '../content/nearby.tsx'
import { countLines } from '../content/text.ts'
import { lexMarkdown } from './lexer.ts'
import { addDefinitions, splitMarkdown, type Segment, type Split } from './segments.ts'
import { Fenced, renderTokens } from './tokens.tsx'

const SEGMENTS_PER_STEP = 4
/** These segments stay mounted, for search and selection. Later segments are mounted only near the viewport. */
const HEAD_SEGMENTS = 80
const SEGMENTS_PER_GROUP = 10
const LINE_LENGTH = 150
const LINE_PX = 22

interface MarkdownProps {
  text: string
  /** More text may be appended, so a diagram with an unclosed fence is not rendered. */
  streaming?: boolean
  className?: string
}

export const MarkdownText = memo(function MarkdownText({ text, streaming = false, className }: MarkdownProps) {
  const cache = useRef<Split>(undefined)
  const split = (cache.current = splitMarkdown(text, cache.current))
  const { segments } = split
  const definitions = addDefinitions(split.definitions, segments.at(-1)!)
  const streamingSegment = streaming ? segments.at(-1) : undefined
  const head = useIncrementalItems(segments.slice(0, HEAD_SEGMENTS), SEGMENTS_PER_STEP, 12)
  const groups: ReactNode[] = []
  for (let from = HEAD_SEGMENTS; from < segments.length; from += SEGMENTS_PER_GROUP) {
    const groupSegments = segments.slice(from, from + SEGMENTS_PER_GROUP)
    const isLast = from + groupSegments.length === segments.length
    groups.push(
      <SegmentGroup
        key={from}
        segments={groupSegments}
        definitions={definitions}
        streamingSegment={isLast ? streamingSegment : undefined}
        isLast={isLast}
      />,
    )
  }
  return (
    <div className={cx('dsh-markdown', className)}>
      <Segments segments={head} definitions={definitions} streamingSegment={streamingSegment} />
      {groups}
    </div>
  )
})

interface SegmentsProps {
  segments: readonly Segment[]
  definitions: Split['definitions']
  /** The last segment while streaming, to which text may be appended. */
  streamingSegment: Segment | undefined
}

function Segments({ segments, definitions, streamingSegment }: SegmentsProps): ReactNode {
  return segments.map((segment, index) => (
    <SegmentView key={index} segment={segment} definitions={definitions} streaming={segment === streamingSegment} />
  ))
}

const SegmentGroup = memo(
  function SegmentGroup({ isLast, ...props }: SegmentsProps & { isLast: boolean }) {
    return (
      <Nearby className="dsh-markdown-group" firstHeight={isLast ? undefined : estimateHeight(props.segments)}>
        <Segments {...props} />
      </Nearby>
    )
  },
  // A finalised segment keeps its identity only if all preceding segments do, so compare only the last.
  (previous, next) =>
    previous.segments.at(-1) === next.segments.at(-1) &&
    previous.definitions === next.definitions &&
    previous.streamingSegment === next.streamingSegment,
)

const estimateHeight = (segments: readonly Segment[]): number =>
  Math.ceil(segments.reduce((lines, { text }) => lines + countLines(text) + text.length / LINE_LENGTH, 0) * LINE_PX)

interface SegmentProps {
  segment: Segment
  definitions: Split['definitions']
  streaming: boolean
}

const SegmentView = memo(function SegmentView({ segment, definitions, streaming }: SegmentProps) {
  if (segment.kind === 'code')
    return <Fenced code={segment.text} info={segment.info} complete={segment.closed || !streaming} />
  return <Prose source={getReferencedDefinitions(segment.text, definitions) + segment.text} streaming={streaming} />
})

const Prose = memo(function Prose({ source, streaming }: { source: string; streaming: boolean }) {
  const tokens = useMemo(() => lexMarkdown(source), [source])
  return (
    <div className="dsh-markdown-prose">
      {tokens ? renderTokens(tokens, { streaming, depth: 0 }) : <p className="dsh-markdown-plain">{source}</p>}
    </div>
  )
})

/** Returns only the definitions that `text` references, so that a new definition re-lexes only its users. */
function getReferencedDefinitions(text: string, definitions: Split['definitions']): string {
  if (definitions.size === 0) return ''
  const lines = Array.from(text.matchAll(/\[([^[\]]+)\](?!:)/g), ([, label]) => definitions.get(label!.toLowerCase()))
  return [...new Set(lines)].map((line) => (line ? `${line}\n\n` : '')).join('')
}
