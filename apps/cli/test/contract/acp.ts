import { selectOption, startEditor } from '../../../../packages/bundle/acp/test/editor.ts'
import type { App } from './driver.ts'

const INVALID_PARAMS = -32602

export const acp: App = {
  name: 'acp',
  unsupported: {
    fork: 'The stable protocol has no fork method.',
    rewind: 'An agent cannot switch the editor to another session.',
    steering: 'The protocol has one prompt per turn.',
  },
  async createDriver(testEnvironment) {
    let editor = await startEditor(testEnvironment)
    let { configOptions } = await editor.open()
    const queuedPrompts: Promise<unknown>[] = []

    return {
      async sendPrompt(text, onApproval) {
        const offset = editor.getText().length
        editor.onRequest = () => {
          const isSubagent = editor
            .getCalls()
            .some(({ rawInput, status }) => rawInput?.prompt && status !== 'completed')
          return selectOption(onApproval?.({ isSubagent }) ? 'allowed-once' : 'rejected')()
        }
        try {
          const stopReason = await editor.prompt(text)
          await Promise.all(queuedPrompts)
          return {
            status: stopReason === 'end_turn' ? 'completed' : stopReason,
            output: editor.getText().slice(offset),
          }
        } catch (error) {
          if (error.code === INVALID_PARAMS) throw error
          return { status: 'failed', output: error.message }
        }
      },
      cancelTurn: () => editor.cancel(),
      setModel: (value) => editor.request('session/set_config_option', { configId: 'model', value }),
      setPermissionMode: (modeId) => editor.request('session/set_mode', { modeId }),
      stopApp: () => editor.quit(),
      async resumeSession() {
        const { sessionId } = editor
        editor = await startEditor(testEnvironment)
        configOptions = (await editor.load(sessionId)).configOptions
      },
      async getModel() {
        const options = editor.getUpdates('config_option_update').at(-1)?.configOptions ?? configOptions
        const { currentValue } = options.find(({ id }) => id === 'model')
        return currentValue.split('/').at(-1)
      },
      queueMessage: (text) => void queuedPrompts.push(editor.prompt(text)),
      runCommand: (line) => editor.prompt(line),
    }
  },
}
