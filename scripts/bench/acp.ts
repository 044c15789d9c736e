import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { Readable, Writable } from 'node:stream'
import * as acp from '../../packages/bundle/acp/test/sdk.ts'
import { startModelServer } from '../../packages/host/testkit/src/model-server.ts'
import { DSH } from './agent.ts'
import { createEnv, sampleMedian, reportResult, createTempDirectory, measureDuration } from './measure.ts'
import { writeSession } from './sessions.ts'

/** Each turn has two messages, plus a tool call and its result. */
const TURNS = [1000, 10_000]
const DELTAS = [50_000, 500_000]

type Agent = acp.ClientConnection['agent']

/** Benchmarks the built command, with the ACP SDK as the client. */
export async function benchAcp(): Promise<void> {
  const [home, cwd] = [createTempDirectory(), createTempDirectory()]
  let deltas: string[] = []
  const model = await startModelServer(({ tools }) => ({ text: tools?.length ? deltas : 'A title' }))
  const env = createEnv(home, model.url)
  const sessionParams: acp.NewSessionRequest = { cwd, mcpServers: [] }

  /** Measures the time from process spawn until `use` resolves. */
  async function timeEditor(use: (agent: Agent) => Promise<unknown>): Promise<number> {
    const startTime = performance.now()
    const child = spawn(process.execPath, [DSH, '--profile', 'acp'], { cwd, env, stdio: ['pipe', 'pipe', 'inherit'] })
    const stream = acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout))
    const { agent } = acp
      .client()
      .onNotification('session/update', () => {})
      .connect(stream)
    await agent.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION })
    await use(agent)
    const ms = performance.now() - startTime
    child.stdin.end()
    await once(child, 'exit')
    return ms
  }

  reportResult(
    'ACP: startup and session creation',
    await sampleMedian(9, () => timeEditor((agent) => agent.request('session/new', sessionParams))),
  )
  for (const turns of TURNS) {
    const sessionId = writeSession(home, cwd, turns)
    const ms = await timeEditor((agent) => agent.request('session/load', { sessionId, ...sessionParams }))
    reportResult(`ACP: startup and replay of ${2 * turns} messages`, ms)
  }
  for (const length of DELTAS) {
    deltas = Array.from({ length }, () => 'word ')
    await timeEditor(async (agent) => {
      const { sessionId } = await agent.request('session/new', sessionParams)
      const sendPrompt = (): Promise<unknown> =>
        agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: 'Go on.' }] })
      reportResult(`ACP: response with ${length} deltas`, await measureDuration(sendPrompt))
    })
  }
  await model.close()
}
