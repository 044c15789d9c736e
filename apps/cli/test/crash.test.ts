import { setTimeout as sleep } from 'node:timers/promises'
import { Machine } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'

const KILLS = 200
const KILLS_PER_SESSION = 10

/** Each run is killed a few milliseconds after its start or after one of its requests. */
const points = await fc.sample(fc.noBias(fc.record({ request: fc.nat(3), delay: fc.nat(12) })), {
  seed: 1,
  numRuns: KILLS,
})

test.each(Array.from({ length: KILLS / KILLS_PER_SESSION }, (_, index) => index))(
  'session %d is killed repeatedly, loses no completed step and runs no call twice',
  async (index) => {
    const testEnvironment = new Machine({ ran: '' })
    // Without the sandbox's start-up delay, the kills occur during the steps.
    testEnvironment.env.DSH_PERMISSION_MODE = 'danger-full-access'
    let onRequest = () => {}
    const { requests, rejections } = await testEnvironment.play(({ messages }, step) => {
      onRequest()
      if (messages.at(-1).content === 'finish') return undefined
      const createAppendCall = (part) => ({
        name: 'bash',
        args: { command: `echo ${step}${part} >>ran; echo ${step}${part}` },
      })
      return {
        reasoning: 'Next.',
        text: `Step ${step}.`,
        calls: [createAppendCall('a'), { name: 'read', args: { file_path: 'ran' } }, createAppendCall('b')],
      }
    })
    await testEnvironment.headless('finish')

    for (const { request, delay } of points.slice(index * KILLS_PER_SESSION, (index + 1) * KILLS_PER_SESSION)) {
      const run = testEnvironment.start(['--profile', 'headless', '--continue', 'work'])
      run.child.stdin.end()
      let requestCount = 0
      const reached = request
        ? new Promise((resolve) => (onRequest = () => ++requestCount === request && resolve()))
        : sleep(delay * 12)
      await Promise.race([reached, run.ended])
      await sleep(delay)
      run.child.kill('SIGKILL')
      expect(await run.ended).toMatchObject({ code: null, stderr: '' })
    }
    // A task queued by a killed run is processed first, and gets a normal reply.
    const last = await testEnvironment.play()
    expect([(await testEnvironment.headless('--continue', 'finish')).code, rejections, last.rejections]).toEqual([
      0,
      [],
      [],
    ])

    const history = last.requests.at(-1).messages
    for (const { messages } of requests) expect(history.slice(0, messages.length)).toEqual(messages)
    const ran = testEnvironment.read('ran').split('\n').filter(Boolean)
    expect(ran).toEqual([...new Set(ran)])
    for (const call of ran) {
      const { id } = history
        .flatMap(({ tool_calls = [] }) => tool_calls)
        .find((toolCall) => toolCall.function.arguments.includes(`echo ${call} `))
      expect(history.find(({ tool_call_id }) => tool_call_id === id).content).toMatch(
        new RegExp(`^${call}$|outcome is unknown`),
      )
    }
  },
)
