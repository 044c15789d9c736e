import { PassThrough } from 'node:stream'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Link } from '../src/link.ts'

test('a login that never starts Node receives no input and times out', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const [input, output] = [new PassThrough(), new PassThrough()]
  output.write('Update now? [Y/n] ')
  const link = new Link('box', '~', () => ({ input, output, ended: new Promise(() => {}) }))
  const failure = link.getWorker().catch((error) => error.message)
  await vi.runAllTimersAsync()
  expect([await failure, input.read(), input.writableEnded]).toEqual([
    expect.stringMatching(/^cannot work on box: .*wait for input/),
    null,
    true,
  ])
})
