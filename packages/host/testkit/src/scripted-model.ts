import { once } from 'node:events'
import {
  type Block,
  type Chunk,
  type FinishReason,
  LlmAdapter,
  type LlmFailure,
  type LlmRequest,
  type Usage,
} from '@dsh/llm'

export interface ScriptedCall {
  name: string
  /** An object, or raw text, which need not be JSON. */
  args?: object | string
}

export interface ScriptedReply {
  text?: string
  reasoning?: string
  calls?: ScriptedCall[]
  usage?: Usage
  /** By default `tool-calls` if there are calls, and otherwise `stop`. */
  finish?: 'stop' | 'tool-calls' | 'max-tokens'
  /** Streams the content, then fails. */
  error?: LlmFailure
  /** Streams the content, then waits until the request is aborted. */
  hang?: true
}

/** `step` is zero-based. If a list is exhausted or a function returns `undefined`, the reply is `done`. */
export type Script<Request, Reply> =
  | readonly Reply[]
  | ((request: Request, step: number) => Reply | undefined | Promise<Reply | undefined>)

export async function getScriptReply<Request, Reply>(
  script: Script<Request, Reply>,
  request: Request,
  step: number,
): Promise<Reply | undefined> {
  return typeof script === 'function' ? script(request, step) : script[step]
}

export const serializeArguments = ({ args = {} }: ScriptedCall): string =>
  typeof args === 'string' ? args : JSON.stringify(args)

/** An in-process model that replies from a script. Its calls have the ids `call_<step>_<index>`. */
export class ScriptedModel extends LlmAdapter {
  /** Each request has a snapshot of its `messages`. */
  readonly requests: LlmRequest[] = []
  private readonly script: Script<LlmRequest, ScriptedReply>

  constructor(script: Script<LlmRequest, ScriptedReply> = []) {
    super()
    this.script = script
  }

  async *stream(request: LlmRequest): AsyncIterable<Chunk> {
    const step = this.requests.push({ ...request, messages: [...request.messages] }) - 1
    const reply = (await getScriptReply(this.script, request, step)) ?? { text: 'done' }
    const { signal = new AbortController().signal } = request
    signal.throwIfAborted()

    const blocks = createBlocks(reply, step)
    for (const [index, block] of blocks.entries()) {
      yield { type: 'block-start', index, blockType: block.type }
      yield block.type === 'tool-call'
        ? { type: 'tool-call-delta', index, id: block.id, name: block.name, argumentsDelta: block.arguments }
        : { type: `${block.type}-delta`, index, text: block.text }
    }
    if (reply.hang && !signal.aborted) await once(signal, 'abort')
    signal.throwIfAborted()

    if (!reply.error) for (const [index, block] of blocks.entries()) yield { type: 'block-end', index, block }
    if (reply.usage) yield { type: 'usage', usage: reply.usage }
    yield { type: 'finish', reason: getFinishReason(reply) }
  }
}

type ReplyBlock = Extract<Block, { type: 'reasoning' | 'text' | 'tool-call' }>

function createBlocks({ reasoning, text, calls = [] }: ScriptedReply, step: number): ReplyBlock[] {
  const blocks: ReplyBlock[] = []
  if (reasoning) blocks.push({ type: 'reasoning', text: reasoning })
  if (text) blocks.push({ type: 'text', text })
  for (const [index, call] of calls.entries()) {
    blocks.push({
      type: 'tool-call',
      id: `call_${step}_${index}`,
      name: call.name,
      arguments: serializeArguments(call),
    })
  }
  return blocks
}

function getFinishReason({ error, finish, calls }: ScriptedReply): FinishReason {
  if (error) return { kind: 'error', failure: error }
  return { kind: finish ?? (calls?.length ? 'tool-calls' : 'stop') }
}
