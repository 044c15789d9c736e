import type { Agent } from '@dsh/agent'
import { createTextBlock, type Block, type Message } from '@dsh/llm'
import { createEventFilter } from '@dsh/boot'
import type { Session } from '@dsh/session'
import type { Context } from 'cordis'
import { estimateContentTokens, estimateTextTokens } from './estimate.ts'
import type { RetainedContext } from './index.ts'
import { listNodes, replaceNodeContent, sumTokens, type Node } from './nodes.ts'
import { getLatestRequest, listUnfinishedRequests, quoteRequest } from './request.ts'

const STANDING_FORMS = new Set<string | undefined>(['instructions', 'snapshot', 'catalog'])

/** What one compaction must keep verbatim. It is derived from the log, so it is the same after a resume. */
export class Retention {
  private readonly session: Session
  private readonly request: readonly Message[]
  /** In order of priority. */
  private readonly items: RetainedContext[]
  /** The latest version of each instruction file, context and catalog. */
  private readonly standing: Node[]

  constructor(ctx: Context, agent: Agent) {
    const { session } = agent
    const contributed: RetainedContext[] = []
    ctx.emit(createEventFilter(agent), 'compaction/retain', session, contributed)
    this.session = session
    this.request = getLatestRequest(session)
    this.items = [...contributed.toSorted(comparePriority), ...listUnfinishedRequests(session)]
    this.standing = findStandingNodes(session, new Set(contributed.flatMap(({ sourceSeqs = [] }) => sourceSeqs)))
  }

  get requestTokens(): number {
    return estimateContentTokens(this.request.flatMap(({ content }) => content))
  }

  get standingTokens(): number {
    return sumTokens(this.standing)
  }

  /** Whether `node` is the current source of a retained item, which must not be pruned. */
  isSource(node: Node): boolean {
    return this.items.some((item) => getSourceSeq(item) === node.event.seq)
  }

  /** Whether a summary would have to repeat `node` in full. */
  isRequired({ message }: Node): boolean {
    return [...this.request, ...this.standing.map((node) => node.message)].some(({ id }) => id === message.id)
  }

  /** The standing messages among `nodes`, which must be appended again if those are replaced. */
  listStandingMessages(nodes: readonly Node[]): Message[] {
    const seqs = new Set(nodes.map(({ event }) => event.seq))
    return this.standing.filter(({ event }) => seqs.has(event.seq)).map(({ message }) => message)
  }

  /**
   * The blocks that follow a summary, given the `recent` nodes that stay. The request is always complete. An item is
   * complete if it fits in what is left of `maxItemTokens`, and is otherwise represented by its omission notice.
   */
  createBlocks(recent: readonly Node[], maxItemTokens: number): Block[] {
    const recentSeqs = new Set<number | undefined>(recent.map(({ event }) => event.seq))
    const recentIds = new Set(recent.map(({ message }) => message.id))
    let remainingTokens = maxItemTokens - sumTokens(recent.filter((node) => this.isSource(node)))
    const blocks: Block[] = []
    for (const item of this.items.filter((candidate) => !recentSeqs.has(getSourceSeq(candidate)))) {
      const tokens = estimateTextTokens(item.text)
      const text = tokens <= remainingTokens ? item.text : item.omissionNotice
      if (tokens <= remainingTokens) remainingTokens -= tokens
      if (text) blocks.push(createTextBlock(`\n\n${text}`))
    }
    return [...blocks, ...quoteRequest(this.request.filter(({ id }) => !recentIds.has(id)))]
  }

  /** Replaces source messages with their omission notices, lowest priority first, while `isOverLimit` holds. */
  omitSourcesWhile(isOverLimit: () => boolean): void {
    const nodes = listNodes(this.session)
    for (const item of this.items.toReversed()) {
      const node = nodes.find(({ event }) => event.seq === getSourceSeq(item))
      if (!node || !isOverLimit()) continue
      const content = [createTextBlock(item.omissionNotice)]
      const [block] = node.message.content
      replaceNodeContent(this.session, node, block?.type === 'tool-result' ? [{ ...block, content }] : content)
    }
  }
}

function getSourceSeq({ sourceSeqs }: RetainedContext): number | undefined {
  return sourceSeqs?.at(-1)
}

function comparePriority(left: RetainedContext, right: RetainedContext): number {
  return (right.priority ?? 0) - (left.priority ?? 0) || (getSourceSeq(right) ?? 0) - (getSourceSeq(left) ?? 0)
}

function findStandingNodes(session: Session, excludedSeqs: ReadonlySet<number>): Node[] {
  const latest = new Map<string, Node>()
  for (const node of listNodes(session)) {
    const { source } = node.message
    if (source.kind !== 'plugin' || !STANDING_FORMS.has(source.form)) continue
    // A source that was replaced by its omission notice has a new seq, and names the original.
    const seqs = [node.event.seq, ...(node.event.sourceEventSeqs ?? [])]
    if (!seqs.some((seq) => excludedSeqs.has(seq))) latest.set(`${source.plugin} ${source.summary}`, node)
  }
  return [...latest.values()]
}
