import { createRequire } from 'node:module'
import { onTestFinished, vi } from 'vitest'
import type { RunOptions } from '../../src/embed/api.ts'
import type { App } from './driver.ts'

const STATUS_BY_REASON = { completed: 'completed', aborted: 'cancelled', error: 'failed' }

export const embedding: App = {
  name: 'embedding',
  unsupported: {
    commands: 'The task is always a message.',
    fork: 'RunOptions has only `resume`.',
    modelDisplay: 'There is no session object between runs.',
    queue: 'A run has one task.',
    rewind: 'RunOptions has only `resume`.',
    steering: 'A run has one task.',
  },
  async createDriver(testEnvironment) {
    const { start } = createRequire(import.meta.url)('../../dist/embed.cjs')
    for (const [name, value] of Object.entries(testEnvironment.env)) vi.stubEnv(name, value)
    const startApp = () => start({ home: testEnvironment.dshHome, log() {} })
    let dsh = await startApp()
    onTestFinished(() => dsh.close().finally(vi.unstubAllEnvs))
    let options: RunOptions = { cwd: testEnvironment.cwd }
    let controller: AbortController

    return {
      async sendPrompt(text, approve) {
        controller = new AbortController()
        const result = await dsh.run(text, { ...options, approve, signal: controller.signal })
        options = { resume: result.sessionId, permissions: options.permissions }
        return { status: STATUS_BY_REASON[result.reason], output: result.error?.message ?? result.text }
      },
      cancelTurn: () => controller.abort(),
      setModel: (model) => Object.assign(options, { model }),
      setPermissionMode: (mode) => Object.assign(options, { permissions: { mode } }),
      stopApp: () => dsh.close(),
      resumeSession: async () => (dsh = await startApp()),
    }
  },
}
