import { startWeb, waitUntil } from '@dsh/testkit'
import type { App, TurnResult } from './driver.ts'

export const web: App = {
  name: 'web',
  unsupported: {},
  async createDriver(testEnvironment) {
    let server = await startWeb(testEnvironment)
    let id = await callApi('sessions/create', { cwd: testEnvironment.cwd })

    async function callApi(endpoint: string, args: object) {
      const headers = { authorization: `Bearer ${server.token}`, 'content-type': 'application/json' }
      const body = JSON.stringify({ args })
      const result = await (await fetch(`${server.url}/api/${endpoint}`, { method: 'POST', headers, body })).json()
      if (!result.ok) throw new Error(result.error.message)
      return result.value
    }
    const readSession = () => callApi('chat/open', { id })
    const updateSettings = async (change: object) =>
      callApi('chat/choose', { id, choices: { ...(await readSession()).state.choices, ...change } })
    const waitWhileRunning = () =>
      waitUntil(() => readSession().then((session) => session.state.status !== 'running' && session))

    return {
      async sendPrompt(text, onApproval) {
        await callApi('chat/send', { id, prompt: { text } })
        for (;;) {
          const { state, items } = await waitWhileRunning()
          const [request] = state.pending
          if (!request) return toTurnResult(items)
          const outcome = onApproval?.(request) ? 'allowed-once' : 'rejected'
          await callApi('chat/answer', { pendingId: request.id, answer: { kind: 'approval', outcome } })
        }
      },
      cancelTurn: () => callApi('chat/stop', { id }),
      setModel: (model) => updateSettings({ model }),
      setPermissionMode: (mode) => updateSettings({ mode }),
      stopApp: () => server.stop(),
      resumeSession: async () => (server = await startWeb(testEnvironment)),
      getModel: async () => (await readSession()).state.choices.model,
      forkSession: async () => (id = await callApi('sessions/fork', { id })),
      async rewindSession(turn) {
        id = (await callApi('rewind/run', { id, turn, scope: 'conversation', overwrite: [] })).sessionId
      },
      queueMessage: (text) => callApi('chat/send', { id, prompt: { text, mode: 'queue' } }),
      steerTurn: (text) => callApi('chat/send', { id, prompt: { text, mode: 'steer' } }),
      runCommand: (line) => callApi('chat/runCommand', { id, line }),
    }
  },
}

function toTurnResult(items): TurnResult {
  const turnItems = items.slice(items.findLastIndex(({ kind }) => kind === 'user') + 1)
  const hasNotice = (expected: string) => turnItems.some(({ code }) => code === expected)
  const status = hasNotice('error') ? 'failed' : hasNotice('aborted') ? 'cancelled' : 'completed'
  return { status, output: JSON.stringify(turnItems) }
}
