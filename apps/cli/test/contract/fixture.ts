import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Machine, waitUntil, type ServerReply, type ServerRequest } from '@dsh/testkit'
import type { App } from './driver.ts'

/** A prompt is `<action>#<label>`. The action selects the model's reply, and the answer is `answer-<label>`. */
const PROMPT_PATTERN = /\b([a-z]+)#(\w+)/g

/** Redirects the first request after the file `redirect` is created in the home directory. */
const REDIRECT_PLUGIN = `
import { existsSync, rmSync } from 'node:fs'
const marker = new URL('../redirect', import.meta.url)
export function apply(ctx) {
  ctx.on('agent/request', async (_payload, next) => {
    const config = await next()
    if (!existsSync(marker)) return config
    rmSync(marker)
    return { ...config, model: 'plugin-model' }
  }, { global: true })
}`

const PATCH = `
- { id: session-title-model, disabled: true }
- insert: [{ id: redirect, name: ./redirect.mjs }]
`

export type Fixture = Awaited<ReturnType<typeof createFixture>>

export async function createFixture(app: App) {
  const testEnvironment = new Machine({
    '../home/.dsh/cordis.patch.yml': PATCH,
    '../home/.dsh/redirect.mjs': REDIRECT_PLUGIN,
  })
  const gate = Promise.withResolvers<void>()
  const { requests } = await testEnvironment.play((request) => createReply(request, gate.promise))
  return {
    testEnvironment,
    requests,
    driver: await app.createDriver(testEnvironment),
    /** Lets the model answer a `wait` prompt. */
    releaseReply: gate.resolve,
    waitForRequest: () => waitUntil(() => requests.length > 0),
    redirectNextRequest: () => testEnvironment.write({ '../home/redirect': '' }),
    hasFile: (name: string) => existsSync(join(testEnvironment.cwd, name)),
    /** The prompts in the history of the latest request. */
    getSentPrompts: () => findPrompts(requests.at(-1)!).map(([prompt]) => prompt),
  }
}

function findPrompts({ messages }: ServerRequest): RegExpExecArray[] {
  const contents = messages.flatMap(({ role, content }) => (role === 'user' ? [content] : []))
  return [...JSON.stringify(contents).replaceAll('\\n', ' ').matchAll(PROMPT_PATTERN)]
}

async function createReply(request: ServerRequest, gate: Promise<void>): Promise<ServerReply> {
  const [prompt, action, label] = findPrompts(request).at(-1)!
  const { messages } = request
  const promptIndex = messages.findLastIndex(
    ({ role, content }) => role === 'user' && JSON.stringify(content).includes(prompt),
  )
  const answer = { text: `answer-${label}` }
  if (messages.slice(promptIndex).some(({ role }) => role === 'tool')) return answer
  const writeCall = { calls: [{ name: 'write', args: { file_path: label, content: 'content' } }] }
  switch (action) {
    case 'write':
      return writeCall
    case 'wait':
      return gate.then(() => writeCall)
    case 'delegate':
      return { calls: [{ name: 'subagent', args: { prompt: `write#${label}` } }] }
    case 'fail':
      return { status: 400, json: { error: { message: `failure-${label}` } } }
    default:
      return answer
  }
}
