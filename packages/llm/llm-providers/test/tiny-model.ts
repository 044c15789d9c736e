// Generates a GGUF model of 100 KB for tests against real servers. Its weights are seeded noise, except for three
// embedding dimensions that make it answer "ok" to any prompt. It has one token per byte.
import * as fc from 'fast-check'

const [WIDTH, FEED_FORWARD_WIDTH, ALIGNMENT] = [32, 64, 32]
const TYPES = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 }
const BYTE_TOKENS = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`)
const TOKENS = ['<unk>', '<s>', '</s>', ...BYTE_TOKENS, '▁', '▁o', 'k▁']
const [END, FIRST, SECOND] = ['</s>', '▁o', 'k▁'].map((token) => TOKENS.indexOf(token))

const encodeUint32 = (value) => Buffer.from(Uint32Array.of(value).buffer)
const encodeUint64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer)
const encodeString = (text) => Buffer.concat([encodeUint64(Buffer.byteLength(text)), Buffer.from(text)])
const ENCODERS = {
  uint32: encodeUint32,
  int32: encodeUint32,
  float32: (value) => Buffer.from(Float32Array.of(value).buffer),
  string: encodeString,
}

function encodeField([key, type, value]) {
  const parts = Array.isArray(value)
    ? [encodeUint32(TYPES.array), encodeUint32(TYPES[type]), encodeUint64(value.length), ...value.map(ENCODERS[type])]
    : [encodeUint32(TYPES[type]), ENCODERS[type](value)]
  return Buffer.concat([encodeString(key), ...parts])
}

function createFields(contextLength, chatTemplate) {
  const tokenTypes = TOKENS.map((token, id) => (id === 0 ? 2 : id <= END ? 3 : BYTE_TOKENS.includes(token) ? 6 : 1))
  return [
    ['general.architecture', 'string', 'llama'],
    ['llama.context_length', 'uint32', contextLength],
    ['llama.embedding_length', 'uint32', WIDTH],
    ['llama.feed_forward_length', 'uint32', FEED_FORWARD_WIDTH],
    ['llama.block_count', 'uint32', 1],
    ['llama.attention.head_count', 'uint32', 1],
    ['llama.attention.head_count_kv', 'uint32', 1],
    ['llama.attention.layer_norm_rms_epsilon', 'float32', 1e-5],
    ['tokenizer.ggml.model', 'string', 'llama'],
    ['tokenizer.ggml.tokens', 'string', TOKENS],
    ['tokenizer.ggml.scores', 'float32', TOKENS.map(() => 0)],
    ['tokenizer.ggml.token_type', 'int32', tokenTypes],
    ['tokenizer.ggml.bos_token_id', 'uint32', 1],
    ['tokenizer.ggml.eos_token_id', 'uint32', END],
    ['tokenizer.chat_template', 'string', chatTemplate],
  ]
}

async function createTensors() {
  const noise = await fc.sample(fc.noBias(fc.integer({ min: -100, max: 100 })), { seed: 1, numRuns: 997 })
  const createMatrix = (name, columns, rows, getWeight = () => 0) => ({
    name,
    shape: [columns, rows],
    data: Float32Array.from({ length: columns * rows }, (_, index) => {
      return noise[index % noise.length] / 1e5 + getWeight(Math.floor(index / columns), index % columns)
    }),
  })
  const createNorm = (name) => ({ name, shape: [WIDTH], data: new Float32Array(WIDTH).fill(1) })
  return [
    // A token activates dimension 0, 1 or 2, which selects the next token.
    createMatrix('token_embd', WIDTH, TOKENS.length, (id, column) =>
      Number(column === [FIRST, SECOND].indexOf(id) + 1),
    ),
    createMatrix('output', WIDTH, TOKENS.length, (id, column) => ([FIRST, SECOND, END][column] === id ? 10 : 0)),
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map(createNorm),
    ...['q', 'k', 'v', 'output'].map((name) => createMatrix(`blk.0.attn_${name}`, WIDTH, WIDTH)),
    ...['gate', 'up'].map((name) => createMatrix(`blk.0.ffn_${name}`, WIDTH, FEED_FORWARD_WIDTH)),
    createMatrix('blk.0.ffn_down', FEED_FORWARD_WIDTH, WIDTH),
  ]
}

export async function createTinyModel({ contextLength, chatTemplate }) {
  const fields = createFields(contextLength, chatTemplate)
  const tensors = await createTensors()
  let offset = 0
  const descriptors = tensors.map(({ name, shape, data }) => {
    const parts = [encodeString(`${name}.weight`), encodeUint32(shape.length), ...shape.map(encodeUint64)]
    // The type 0 is float32. Every tensor's size is a multiple of the alignment.
    parts.push(encodeUint32(0), encodeUint64(offset))
    offset += data.byteLength
    return Buffer.concat(parts)
  })
  const counts = [encodeUint64(tensors.length), encodeUint64(fields.length)]
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    encodeUint32(3),
    ...counts,
    ...fields.map(encodeField),
    ...descriptors,
  ])
  const padding = Buffer.alloc((ALIGNMENT - (header.length % ALIGNMENT)) % ALIGNMENT)
  return Buffer.concat([header, padding, ...tensors.map(({ data }) => Buffer.from(data.buffer))])
}

/** Like the templates of Mistral and Gemma, it rejects roles that do not alternate, ignoring tool calls and results. */
export const STRICT_TEMPLATE = `{%- set state = namespace(count=0) -%}
{%- if tools -%}[TOOLS]{{ tools | tojson }}{%- endif -%}
{%- for message in messages -%}
  {%- if message.role in ['user', 'assistant'] and not message.tool_calls -%}
    {%- if (message.role == 'user') != (state.count % 2 == 0) -%}
      {{ raise_exception('Conversation roles must alternate user and assistant') }}
    {%- endif -%}
    {%- set state.count = state.count + 1 -%}
  {%- endif -%}
  [{{ message.role }}]{{ message.content }}
  {%- for call in message.tool_calls or [] -%}<tool_call>{{ call.function | tojson }}</tool_call>{%- endfor -%}
{%- endfor -%}
[assistant]`
