import { Readable } from 'node:stream'
import * as acp from '@agentclientprotocol/sdk'
import { EXIT, ExitError } from '@dsh/boot'
import type { SessionOptions } from '@dsh/chat'
import { waitWithTimeout } from '@dsh/util'
import type { Context } from 'cordis'
import { toRequestError } from './errors.ts'
import { OpenSessions } from './sessions.ts'

/** Timeout for the editor to read the remaining output after the connection closes. */
const DRAIN_MS = 1000

/** Serves one editor until it closes standard input, or `signal` is aborted. */
export async function serveEditor(ctx: Context, defaults: SessionOptions, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return
  const sessions = new OpenSessions(ctx, defaults)
  const output = new WritableStream<Uint8Array>({ write: ctx.acpStdout })
  const input = Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>
  const connection = createAgentApp(ctx, sessions).connect(acp.ndJsonStream(output, input))
  signal.addEventListener('abort', () => connection.close())

  await connection.closed
  await sessions.closeAll()
  await waitWithTimeout(DRAIN_MS, ctx.acpStdout(''))
  const reason: unknown = connection.signal.reason
  if (reason instanceof acp.MessageTooLargeError)
    throw new ExitError(EXIT.failed, `the editor sent a message of over ${reason.maxMessageBytes / 2 ** 20} MiB.`)
}

function createAgentApp(ctx: Context, sessions: OpenSessions): acp.AgentApp {
  let capabilities: acp.ClientCapabilities = {}
  const app = acp.agent({ name: 'dsh' })

  function registerHandler<Method extends acp.AgentRequestMethod>(
    method: Method,
    handle: (
      request: acp.AgentRequestContext<acp.AgentRequestParamsByMethod[Method]>,
    ) => acp.MaybePromise<acp.AgentRequestResponsesByMethod[Method] | void>,
  ): void {
    const handleRequest = async (request: Parameters<typeof handle>[0]): Promise<unknown> => {
      try {
        return (await handle(request)) ?? {}
      } catch (error) {
        throw toRequestError(error)
      }
    }
    app.onRequest(method, handleRequest as acp.AgentRequestHandlersByMethod[Method])
  }

  registerHandler('initialize', ({ params }) => {
    capabilities = params.clientCapabilities ?? {}
    return createInitializeResponse(ctx)
  })
  registerHandler('session/new', ({ params, client }) => sessions.create({ client, capabilities }, params))
  registerHandler('session/load', ({ params, client }) =>
    sessions.load({ client, capabilities }, params, { replay: true }),
  )
  registerHandler('session/resume', ({ params, client }) =>
    sessions.load({ client, capabilities }, params, { replay: false }),
  )
  registerHandler('session/list', ({ params }) => sessions.list(params))
  registerHandler('session/close', ({ params }) => sessions.close(params.sessionId))
  registerHandler('session/prompt', ({ params, signal }) =>
    sessions.get(params.sessionId).prompt(params.prompt, signal),
  )
  registerHandler('session/set_mode', ({ params }) =>
    sessions.get(params.sessionId).settings.set('mode', params.modeId),
  )
  registerHandler('session/set_config_option', async ({ params }) => {
    const { settings } = sessions.get(params.sessionId)
    await settings.set(params.configId, String(params.value))
    return { configOptions: await settings.listOptions() }
  })
  return app.onNotification('session/cancel', ({ params }) => sessions.cancel(params.sessionId))
}

function createInitializeResponse(ctx: Context): acp.InitializeResponse {
  return {
    protocolVersion: acp.PROTOCOL_VERSION,
    agentInfo: { name: 'dsh', version: ctx.launch.version },
    agentCapabilities: {
      loadSession: Boolean(ctx.get('sessionPersistence')),
      promptCapabilities: { image: Boolean(ctx.get('attachments')), embeddedContext: true },
      mcpCapabilities: { http: true },
      sessionCapabilities: {
        close: {},
        resume: ctx.get('sessionPersistence') && {},
        list: ctx.get('sessionQuery') && {},
      },
    },
    authMethods: [],
  }
}
