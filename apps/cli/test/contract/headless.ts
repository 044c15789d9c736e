import type { Run } from '@dsh/testkit'
import type { App } from './driver.ts'

const STATUS_BY_REASON = { completed: 'completed', aborted: 'cancelled', error: 'failed' }

export const headless: App = {
  name: 'headless',
  unsupported: {
    approvals: 'There is no user to ask, so every request is rejected.',
    commands: 'The task is always a message.',
    modelDisplay: 'There is no output between runs.',
    queue: 'A run has one task.',
    steering: 'A run has one task.',
  },
  createDriver(testEnvironment) {
    let run: Run
    let resumeFlags: string[] = []
    let permissionFlags: string[] = []
    const nextRunFlags: string[] = []

    return {
      async sendPrompt(text) {
        const flags = [...resumeFlags, ...permissionFlags, ...nextRunFlags.splice(0)]
        run = testEnvironment.start(['--profile', 'headless', '--json', ...flags])
        run.child.stdin.end(text)
        const { stdout, stderr } = await run.ended
        const result = stdout && JSON.parse(stdout.trimEnd().split('\n').at(-1)!)
        if (result.type !== 'result') throw new Error(stderr)
        resumeFlags = ['--resume', result.sessionId]
        return { status: STATUS_BY_REASON[result.reason], output: result.error ?? result.text }
      },
      cancelTurn: () => run.child.kill('SIGINT'),
      setModel: (model) => nextRunFlags.push('--model', model),
      setPermissionMode: (mode) => (permissionFlags = ['--permission', mode]),
      // Each prompt is a process that resumes the session and exits.
      stopApp: () => run.ended,
      resumeSession() {},
      forkSession: () => nextRunFlags.push('--fork'),
      rewindSession: (turn) => nextRunFlags.push('--before-turn', String(turn)),
    }
  },
}
