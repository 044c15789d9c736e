// A provider whose model returns the prompt in uppercase. A real adapter sends `request` to its API, with `request.signal`.
export const inject = ['llm']

const MODEL = { provider: 'parrot', id: 'loud', name: 'Loud parrot', context: { contextWindow: 100_000 } }

export function apply(ctx) {
  // Only `stream` is required.
  ctx.llm.registerAdapter(['parrot'], {
    providerInfo: (id) => ({ id, name: 'Parrot' }),
    listModels: async () => [MODEL],
    resolveModel: async () => MODEL,
    stream,
  })
}

async function* stream(request) {
  // Filter by `source`, because plugins also send user-role messages, such as the date.
  const { content } = request.messages.findLast(({ source }) => source.kind === 'user')
  const text = content.map((block) => (block.type === 'text' ? block.text.toUpperCase() : '')).join('')
  const words = text.split(/(?<= )/)

  yield { type: 'block-start', index: 0, blockType: 'text' }
  for (const word of words) yield { type: 'text-delta', index: 0, text: word }
  yield { type: 'block-end', index: 0, block: { type: 'text', text } }
  yield { type: 'usage', usage: { inputTokens: words.length, outputTokens: words.length } }
  yield { type: 'finish', reason: { kind: 'stop' } }
}
