import { createRequire } from 'node:module'
import { Writable } from 'node:stream'
import * as acp from '@agentclientprotocol/sdk'
import type { Machine } from '@dsh/testkit'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect } from 'vitest'

const ajv = new Ajv2020({ strict: false, validateFormats: false })
ajv.addSchema(createRequire(import.meta.url)('@agentclientprotocol/sdk/schema/v1/schema.json'), 'acp')
const DEFINITIONS = {
  'session/update': 'SessionNotification',
  'session/request_permission': 'RequestPermissionRequest',
  'elicitation/create': 'CreateElicitationRequest',
}

export const selectOption = (optionId: string) => () => ({ outcome: { outcome: 'selected', optionId } })
export const createTextBlock = (content: string) => ({ type: 'text', text: content })
export const createBashCall = (command: string, options = {}) => ({
  calls: [{ name: 'bash', args: { command, ...options } }],
})

/** The protocol's own client, connected to the built command. */
export async function startEditor(testEnvironment: Machine, { args = [], capabilities = {} } = {}) {
  const run = testEnvironment.start(['--profile', 'acp', ...args])
  const input = new ReadableStream({
    start(controller) {
      run.child.stdout.on('data', (part) => controller.enqueue(Buffer.from(part))).on('end', () => controller.close())
    },
  })
  const { agent } = acp
    .client()
    .onNotification('session/update', () => {})
    .onRequest(
      'session/request_permission',
      (request) => (editor.requests.push(request.params), editor.onRequest(request)),
    )
    .onRequest('elicitation/create', (request) => (editor.requests.push(request.params), editor.onRequest(request)))
    .connect(acp.ndJsonStream(Writable.toWeb(run.child.stdin), input))

  const getMessages = () =>
    run.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
  const editor = {
    run,
    agent,
    requests: [],
    onRequest: selectOption('rejected'),
    getMessages,
    initializeResponse: await agent.request('initialize', {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientCapabilities: capabilities,
    }),
    sessionId: '',
    async open(options = {}) {
      const opened = await agent.request('session/new', { cwd: testEnvironment.cwd, mcpServers: [], ...options })
      editor.sessionId = opened.sessionId
      return opened
    },
    load(sessionId: string, options = {}) {
      editor.sessionId = sessionId
      return agent.request('session/load', { sessionId, cwd: testEnvironment.cwd, mcpServers: [], ...options })
    },
    request: (method: string, params = {}) => agent.request(method, { sessionId: editor.sessionId, ...params }),
    async prompt(...blocks) {
      const prompt = blocks.map((block) => (typeof block === 'string' ? createTextBlock(block) : block))
      return (await editor.request('session/prompt', { prompt })).stopReason
    },
    cancel: () => agent.notify('session/cancel', { sessionId: editor.sessionId }),
    getUpdates: (kind: string) =>
      getMessages().flatMap(({ params }) => (params?.update?.sessionUpdate === kind ? [params.update] : [])),
    getText: (kind = 'agent_message_chunk') =>
      editor
        .getUpdates(kind)
        .map(({ content }) => content.text ?? `<${content.type}>`)
        .join(''),
    /** Returns each call with all its updates applied. */
    getCalls: () =>
      editor.getUpdates('tool_call').map((call) => {
        const changes = editor.getUpdates('tool_call_update').filter(({ toolCallId }) => toolCallId === call.toolCallId)
        return Object.assign(call, ...changes)
      }),
    /** The SDK tolerates malformed fields, so every message from dsh is also validated against the schema. */
    async quit() {
      run.child.stdin.end()
      expect(await run.ended).toMatchObject({ code: 0 })
      for (const { jsonrpc, method, params } of getMessages()) {
        expect(jsonrpc).toBe('2.0')
        if (DEFINITIONS[method]) expect(ajv.validate(`acp#/$defs/${DEFINITIONS[method]}`, params) || params).toBe(true)
      }
    },
  }
  return editor
}

export async function startEditorSession(testEnvironment: Machine, script, options = {}) {
  await testEnvironment.play(script)
  const editor = await startEditor(testEnvironment, options)
  await editor.open()
  return editor
}
