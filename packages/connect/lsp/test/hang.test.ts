import { PassThrough } from 'node:stream'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Connection } from '../src/connection.ts'

test('terminates an unresponsive server at the third timeout', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const terminate = vi.fn()
  const child = { stdin: new PassThrough(), stdout: new PassThrough(), done: new Promise(() => {}), terminate }
  const connection = new Connection('mute', child)
  for (const expectedTerminateCount of [0, 0, 1]) {
    const failure = connection.request('ask', {}).catch((error) => error.code)
    await vi.advanceTimersByTimeAsync(30_000)
    expect([await failure, terminate.mock.calls.length]).toEqual(['LSP_TIMEOUT', expectedTerminateCount])
  }
})
