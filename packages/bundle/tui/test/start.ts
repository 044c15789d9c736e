import { setTimeout as sleep } from 'node:timers/promises'
import { Machine } from '@dsh/testkit'
import { onTestFinished } from 'vitest'
import { Pty } from './pty.ts'

/** Disables title generation, which would consume a scripted reply. */
const NO_TITLES = { '../home/.dsh/cordis.patch.yml': '- { id: session-title-model, disabled: true }\n' }

export async function createTestEnvironment(script, files = {}) {
  const testEnvironment = new Machine({ ...NO_TITLES, ...files })
  await testEnvironment.play(script)
  return testEnvironment
}

export function spawnClient(testEnvironment, args = [], wrapperCommand = []) {
  const pty = new Pty(
    [...wrapperCommand, process.execPath, testEnvironment.bin, ...args],
    testEnvironment.cwd,
    testEnvironment.env,
  )
  onTestFinished(async () => {
    pty.child.kill('SIGKILL')
    await pty.exited
  })
  return pty
}

export async function startClient(script, files = {}, args = []) {
  const testEnvironment = await createTestEnvironment(script, files)
  const pty = spawnClient(testEnvironment, args)
  await pty.waitForScreen('context ')
  return { testEnvironment, pty }
}

/** Waits for a menu that the agent opens. It ignores Enter for 300 ms, and no visible state marks the end. */
export async function waitForMenu(pty, title) {
  await pty.waitForScreen(title)
  await sleep(350)
}

/** Waits until the screen shows `text` and the agent is idle. */
export const waitForIdle = (pty, text) =>
  pty.waitForScreen((screen) => screen.includes(text) && !screen.includes('Working,'))

export const getUserText = ({ model }) =>
  model.requests
    .at(-1)
    .messages.flatMap(({ role, content }) => (role === 'user' ? [content] : []))
    .join('\n')

export const createCall = (name, args) => ({ calls: [{ name, args }] })
