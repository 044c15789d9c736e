import { setTimeout as sleep } from 'node:timers/promises'
import { encodeCtrlKey, Pty } from '../../packages/bundle/tui/test/pty.ts'
import { startModelServer } from '../../packages/host/testkit/src/model-server.ts'
import { DSH } from './agent.ts'
import { createEnv, getMedian, sampleMedian, reportResult, createTempDirectory, measureDuration } from './measure.ts'
import { writeSession } from './sessions.ts'

const KEYSTROKE_COUNT = 200
/** Each turn has two messages, plus a tool call and its result. */
const TURNS = [1000, 10_000]
const DELTAS = [50_000, 500_000]

export async function benchTui(): Promise<void> {
  const [home, cwd] = [createTempDirectory(), createTempDirectory()]
  const model = await startModelServer(({ messages }) => ({ text: createResponseDeltas(messages) }))
  const env = createEnv(home, model.url)

  /** `readyMs` is the time until the first keystroke is echoed. */
  async function withClient<T>(args: string[], use: (pty: Pty, readyMs: number) => Promise<T>): Promise<T> {
    const startTime = performance.now()
    const pty = new Pty([process.execPath, DSH, ...args], cwd, env)
    await pty.waitForScreen('context ')
    pty.type('~')
    await pty.waitForScreen(/^ {2}~$/m)
    const result = await use(pty, performance.now() - startTime)
    pty.type(encodeCtrlKey('u') + encodeCtrlKey('d'))
    await pty.exited
    return result
  }

  reportResult('Ready for input', await sampleMedian(9, () => withClient([], async (_, ms) => ms)))
  await withClient([], (pty) => reportTyping('New session', pty))
  for (const turns of TURNS) {
    const name = `${2 * turns} messages`
    await withClient(['--resume', writeSession(home, cwd, turns)], async (pty, ms) => {
      reportResult(`${name}: ready for input`, ms)
      await reportTyping(name, pty)
    })
  }
  for (const deltas of DELTAS) {
    await withClient([], async (pty) => {
      pty.type(`${encodeCtrlKey('u')}deltas=${deltas}\r`)
      reportResult(
        `Render a response with ${deltas} deltas`,
        await measureDuration(() => pty.waitForScreen(/ in, \S+ out/)),
      )
    })
  }
  await model.close()
}

async function reportTyping(name: string, pty: Pty): Promise<void> {
  const times: number[] = []
  for (let key = 0; key < KEYSTROKE_COUNT; key++) {
    await sleep(5)
    const typed = '~'.repeat((key % 50) + 1)
    const startTime = performance.now()
    pty.type(key % 50 ? '~' : `${encodeCtrlKey('u')}~`)
    await pty.waitForScreen((screen) => screen.includes(`\n  ${typed}\n`))
    times.push(performance.now() - startTime)
  }
  reportResult(`${name}: keystroke latency, median`, getMedian(times))
  reportResult(
    `${name}: keystroke latency, p99`,
    times.toSorted((a, b) => a - b)[Math.floor(KEYSTROKE_COUNT * 0.99) - 1]!,
  )
}

/** Generates Markdown paragraphs, with the delta count specified in the prompt. */
function createResponseDeltas(messages: unknown[]): string[] {
  const text = JSON.stringify(messages)
  const length = text.includes('Sandbox') ? Number(/deltas=(\d+)/.exec(text)?.[1] ?? 1) : 1
  return Array.from({ length }, (_, index) => (index % 60 === 59 ? '**end**.\n\n' : 'word '))
}
