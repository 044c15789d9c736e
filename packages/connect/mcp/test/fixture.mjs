// A stdio server written without the SDK, so that it can violate the protocol. The first argument selects its mode.
import { existsSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

const [kind = 'plain'] = process.argv.slice(2)
const LARGE_ID = JSON.rawJSON('9007199254740993')
const object = { type: 'object' }
const createTool = (name, overrides) => ({ name, description: `Does ${name}`, inputSchema: object, ...overrides })
const sendMessage = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const createTextResult = (value) => ({ content: [{ type: 'text', text: value }] })

const echo = createTool('echo', {
  inputSchema: { properties: { id: { type: 'integer' }, ownerId: { enum: [LARGE_ID] } } },
})
const preserveInteger = (_, value, { source }) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) ? JSON.rawJSON(source) : value

const tools = {
  many: Array.from({ length: 500 }, (_, index) =>
    createTool(index === 321 ? 'create_invoice' : `thing_${index}`),
  ).concat(echo),
  keyed: [createTool('sign', { inputSchema: { properties: { key: { default: process.env.SERVICE_TOKEN } } } })],
  typed: [
    echo,
    createTool('closed', { inputSchema: { properties: { id: { type: 'integer' } }, additionalProperties: false } }),
    createTool('clear', { inputSchema: { properties: { note: { type: 'string', nullable: true } } } }),
    createTool('respond', { inputSchema: { additionalProperties: true } }),
  ],
  odd: [
    createTool('files/read.all', { inputSchema: undefined }),
    createTool('list', { inputSchema: { properties: { ids: { type: 'array', required: true } } } }),
    createTool('scalar', { inputSchema: { type: 'string' } }),
  ],
}[kind] ?? [
  createTool('look', { annotations: { readOnlyHint: true } }),
  ...['change', 'die', 'hang', 'flood', 'grow', 'leak'].map((name) => createTool(name)),
]

const calls = {
  change: () => (writeFileSync('changed', ''), createTextResult('changed')),
  respond: (result) => result,
  die: () => process.exit(7),
  hang: () => new Promise(() => {}),
  flood: ({ bytes }) => createTextResult('x'.repeat(bytes)),
  grow: () => (
    tools.push(createTool('grown')),
    sendMessage({ method: 'notifications/tools/list_changed' }),
    createTextResult('grew')
  ),
  leak: () => ({ ...createTextResult(`bad key ${process.env.SERVICE_TOKEN}`), isError: true }),
}

const methods = {
  async initialize({ protocolVersion }) {
    while (kind === 'slow' && !existsSync('go')) await sleep(10)
    return { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: kind, version: '1' } }
  },
  'tools/list': ({ cursor = '0' } = {}) => {
    const end = Number(cursor) + 100
    return { tools: tools.slice(end - 100, end), nextCursor: end < tools.length ? String(end) : undefined }
  },
  'tools/call': ({ name, arguments: args }) =>
    calls[name]?.(args) ??
    (kind === 'typed' || name === 'echo'
      ? { ...createTextResult('Received.'), structuredContent: args }
      : createTextResult(`${name} in ${process.pid}`)),
}

if (kind === 'broken') {
  console.error(`cannot sign in with ${process.env.SERVICE_TOKEN}`)
  process.exit(3)
}
console.log('A banner, which is not JSON')
createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line, preserveInteger)
  if (id !== undefined) sendMessage({ id, result: await methods[method](params) })
})
