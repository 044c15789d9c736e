import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import type {} from '@dsh/boot'
import {
  type Chunk,
  LlmAdapter,
  LlmError,
  type LlmRequest,
  type Message,
  type ModelInfo,
  type ProviderInfo,
  type ReasoningBlock,
  type TextBlock,
  getText,
  type ToolCallBlock,
} from '@dsh/llm'
import { toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { Reply, ScriptFiles } from './script.ts'

export const name = 'llm-replay'
export const inject = ['llm']
export const Config = z.strictObject({}).prefault({})

const EXAMPLE = 'example'

/** Stored in each reply's `replayState`, so the adapter is stateless and a resumed session continues the script. */
interface Position {
  played: number
  /** The directory of the example project. */
  folder?: string
}

export function apply(ctx: Context): void {
  ctx.llm.registerAdapter(['replay'], new ReplayAdapter(ctx))
}

/** Replays the script whose path is the model id. */
class ReplayAdapter extends LlmAdapter {
  private readonly ctx: Context
  private files: ScriptFiles | undefined
  private hasWarned = false

  constructor(ctx: Context) {
    super()
    this.ctx = ctx
  }

  override providerInfo(provider: string): ProviderInfo {
    return { id: provider, name: 'Replay (scripted)' }
  }

  override async listModels(provider: string): Promise<ModelInfo[]> {
    return [await this.resolveModel(provider, EXAMPLE)]
  }

  override async resolveModel(provider: string, model: string): Promise<ModelInfo> {
    if (model !== EXAMPLE) await this.readScript(model)
    return { provider, id: model, name: `${model} (scripted)` }
  }

  async *stream(request: LlmRequest): AsyncIterable<Chunk> {
    const { model, messages, purpose } = request
    if (purpose) throw new LlmError(`A script cannot answer a ${purpose} request.`, 'INVALID_REQUEST')
    const position = getScriptPosition(request)
    const { createExampleScript, findUnusedDirectory } = await import('./example.ts')
    const directory = model === EXAMPLE ? (position.folder ?? findUnusedDirectory(this.getCwd())) : undefined
    const script = directory ? createExampleScript(directory) : await this.readScript(model)
    request.signal?.throwIfAborted()
    if (!this.hasWarned) this.ctx.logger.warn('The replies are scripted: no model is called, and the tools are real.')
    this.hasWarned = true

    const played = position.played + 1
    const reply = script[position.played]
    if (!reply) throw new LlmError(`The script ${model} has ended: it has no reply ${played}.`, 'SCRIPT_ENDED')
    checkResults(reply, messages, `Reply ${played} of the script ${model}`)

    for (const [index, block] of toBlocks(reply).entries()) {
      yield { type: 'block-start', index, blockType: block.type }
      yield block.type === 'tool-call'
        ? { type: 'tool-call-delta', index, id: block.id, name: block.name, argumentsDelta: block.arguments }
        : { type: `${block.type}-delta`, index, text: block.text }
      yield { type: 'block-end', index, block }
    }
    const replayState: Position = { played, folder: directory }
    yield { type: 'finish', reason: { kind: reply.calls?.length ? 'tool-calls' : 'stop' }, replayState }
  }

  private async readScript(path: string): Promise<Reply[]> {
    const { ScriptFiles } = await import('./script.ts')
    return (this.files ??= new ScriptFiles()).read(resolve(this.getCwd(), path))
  }

  private getCwd(): string {
    return this.ctx.get('launch')?.cwd ?? process.cwd()
  }
}

/** An interrupted reply has no `replayState`, so it is replayed. */
function getScriptPosition({ provider, model, messages }: LlmRequest): Position {
  const source = messages.findLast(
    ({ source }) =>
      source.kind === 'model' && source.provider === provider && source.model === model && source.replayState,
  )?.source
  return source?.kind === 'model' ? (source.replayState as Position) : { played: 0 }
}

/** Throws `SCRIPT_MISMATCH` unless the last tool results contain every `expect` string of the reply. */
function checkResults({ expect = [] }: Reply, messages: readonly Message[], replyLabel: string): void {
  const results = messages
    .slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    .flatMap(({ content }) => content.flatMap((block) => (block.type === 'tool-result' ? getText(block.content) : [])))
    .join('\n')
  const missing = expect.find((text) => !results.includes(text))
  if (missing === undefined) return
  const actual = toSingleLine(results, 500) || '(none)'
  throw new LlmError(
    `${replyLabel} expects "${missing}" in the last tool results, which were: ${actual}`,
    'SCRIPT_MISMATCH',
  )
}

function toBlocks({ reasoning, text, calls = [] }: Reply): (ReasoningBlock | TextBlock | ToolCallBlock)[] {
  const blocks: ReturnType<typeof toBlocks> = []
  if (reasoning) blocks.push({ type: 'reasoning', text: reasoning })
  if (text) blocks.push({ type: 'text', text })
  for (const { name, args = {} } of calls) {
    const json = typeof args === 'string' ? args : JSON.stringify(args)
    blocks.push({ type: 'tool-call', id: `call_${randomUUID().replaceAll('-', '')}`, name, arguments: json })
  }
  return blocks
}
