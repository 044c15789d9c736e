import { waitUntil } from '@dsh/testkit'
import { encodeCtrlKey, KEY, encodePaste, type Pty } from '../../../../packages/bundle/tui/test/pty.ts'
import { waitForMenu, waitForIdle, spawnClient } from '../../../../packages/bundle/tui/test/start.ts'
import type { App, TurnResult } from './driver.ts'

const APPROVAL_MENU = '→ Allow once'
const MOVE_QUESTION = '[y/N]'
const TURN_SUMMARY = /^[\d.]+ s\b/
const STATUS_BY_MARKER = { '✗': 'failed', '!': 'cancelled' }

export const terminal: App = {
  name: 'terminal',
  unsupported: { blankPromptError: 'Enter does nothing while the editor is blank.' },
  async createDriver(testEnvironment) {
    let pty: Pty
    let sessionId: string

    async function startApp(...args: string[]): Promise<void> {
      pty = spawnClient(testEnvironment, args)
      await pty.waitForScreen((screen) => screen.includes('context ') || screen.includes(MOVE_QUESTION))
      if (!pty.screen.includes(MOVE_QUESTION)) return
      pty.type(`n${KEY.enter}`)
      throw new Error(`dsh exited with ${await pty.exited}: ${pty.text.replaceAll('\n', '')}`)
    }
    async function stopApp(): Promise<void> {
      pty.type(`/quit${KEY.enter}`)
      await pty.exited
      sessionId = /--resume\s+(\S+)/.exec(pty.text)![1]
    }
    /** Every setting command changes the status line, which is the last line of the screen. */
    async function runCommand(line: string): Promise<void> {
      pty.type(line + KEY.enter)
      await pty.waitForScreen(
        (screen) => screen.split('─').at(-1)!.includes(line.split(' ')[1]) && !screen.includes('Working,'),
      )
    }
    async function sendDuringTurn(text: string, key: string): Promise<void> {
      pty.type(text + key)
      // `pty.waitForScreen` supports one caller at a time, and `sendPrompt` is using it.
      await waitUntil(() => pty.screen.includes(`↳ ${text}`))
    }

    await startApp()
    return {
      async sendPrompt(text, onApproval) {
        const isOversized = text.length > 1000
        pty.type((isOversized ? encodePaste(text) : text) + KEY.enter)
        if (isOversized) {
          await pty.waitForScreen(/^✗/m)
          throw new Error(pty.screen)
        }
        await pty.waitForScreen((screen) => screen.includes(APPROVAL_MENU) || Boolean(readTurnResult(pty, text)))
        if (pty.screen.includes(APPROVAL_MENU)) {
          await waitForMenu(pty, APPROVAL_MENU)
          pty.type(onApproval?.({ isSubagent: pty.screen.includes("subagent's") }) ? KEY.enter : KEY.up + KEY.enter)
          await pty.waitForScreen(() => Boolean(readTurnResult(pty, text)))
        }
        return readTurnResult(pty, text)!
      },
      cancelTurn: () => pty.type(KEY.esc),
      setModel: (model) => runCommand(`/model ${model}`),
      setPermissionMode: (mode) => runCommand(`/permission ${mode}`),
      stopApp,
      resumeSession: () => startApp('--resume', sessionId),
      getModel: async () => /─\n(\S+)[^─]*$/.exec(pty.screen)![1],
      forkSession: () => stopApp().then(() => startApp('--resume', sessionId, '--fork')),
      async rewindSession(turn) {
        pty.type(`/rewind ${turn} conversation yes${KEY.enter}`)
        // The rewound message returns to the editor, and Ctrl+C clears it.
        await pty.waitForScreen(/─\n {2}\S.*\n─/)
        await waitForIdle(pty, 'context ')
        pty.type(encodeCtrlKey('c'))
        await pty.waitForScreen(/─\n\n─/)
      },
      queueMessage: (text) => sendDuringTurn(text, encodeCtrlKey('q')),
      steerTurn: (text) => sendDuringTurn(text, KEY.enter),
      runCommand,
    }
  },
}

/** Parses the output after the echo of `prompt`. Returns `undefined` until the agent is idle. */
function readTurnResult({ text, screen }: Pty, prompt: string): TurnResult | undefined {
  const index = text.lastIndexOf(prompt)
  if (index < 0 || screen.includes('Working,') || screen.includes('↳')) return undefined
  const [output] = text.slice(index + prompt.length).split('\n─')
  const paragraphs = output.trim().split('\n\n')
  const hasSummary = TURN_SUMMARY.test(paragraphs.at(-1)!)
  const status = STATUS_BY_MARKER[paragraphs.at(hasSummary ? -2 : -1)?.[0]]
  return status || hasSummary ? { status: status ?? 'completed', output } : undefined
}
