import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { AppDriver, Capability } from './driver.ts'
import type { Fixture } from './fixture.ts'

export interface Scenario {
  title: string
  requires?: Capability[]
  run(fixture: Fixture, isSupported: (capability: Capability) => boolean): Promise<void>
}

const USER_MODEL = 'user-model'

const matchAnswer = (label: string) => ({ status: 'completed', output: expect.stringContaining(`answer-${label}`) })

async function restartApp(driver: AppDriver): Promise<void> {
  await driver.stopApp()
  await driver.resumeSession()
}

export const SCENARIOS: Scenario[] = [
  {
    title: 'a prompt is answered after its tool call has run',
    async run({ driver, testEnvironment, requests }) {
      expect(await driver.sendPrompt('write#file')).toEqual(matchAnswer('file'))
      expect(testEnvironment.read('file')).toBe('content')
      expect(requests).toHaveLength(2)
    },
  },
  {
    title: "the history and the user's model survive a redirected request, resume, fork and rewind",
    async run({ driver, requests, redirectNextRequest, getSentPrompts }, isSupported) {
      const history: string[] = []
      // Each transition directly follows a redirected request, so the log ends with the plugin's model.
      async function verifyTransition(label: string, transition: () => unknown): Promise<void> {
        redirectNextRequest()
        history.push(`say#before_${label}`)
        await driver.sendPrompt(history.at(-1)!)
        expect(requests.at(-1)!.model, label).toBe('plugin-model')
        await transition()
        if (isSupported('modelDisplay')) expect(await driver.getModel!(), label).toBe(USER_MODEL)
        history.push(`say#after_${label}`)
        expect(await driver.sendPrompt(history.at(-1)!)).toEqual(matchAnswer(`after_${label}`))
        expect(requests.at(-1)!.model, label).toBe(USER_MODEL)
        expect(getSentPrompts(), label).toEqual(history)
      }

      await driver.setModel(USER_MODEL)
      await verifyTransition('redirect', () => {})
      await verifyTransition('resume', () => restartApp(driver))
      if (isSupported('fork')) await verifyTransition('fork', () => driver.forkSession!())
      if (isSupported('rewind'))
        await verifyTransition('rewind', async () => {
          // Keeps turn 1, which was redirected too.
          history.length = 1
          await driver.rewindSession!(2)
        })
    },
  },
  {
    title: 'read-only mode blocks a write that is not approved',
    async run({ driver, hasFile }) {
      await driver.setPermissionMode('read-only')
      expect(await driver.sendPrompt('write#blocked')).toEqual(matchAnswer('blocked'))
      expect(hasFile('blocked')).toBe(false)
    },
  },
  {
    title: "a call runs only if its approval is allowed, also a subagent's",
    requires: ['approvals'],
    async run({ driver, hasFile }) {
      await driver.setPermissionMode('read-only')
      for (const action of ['write', 'delegate'])
        for (const isAllowed of [true, false]) {
          const label = `${action}_${isAllowed}`
          const subagentFlags: boolean[] = []
          const result = await driver.sendPrompt(`${action}#${label}`, ({ isSubagent }) => {
            subagentFlags.push(isSubagent)
            return isAllowed
          })
          expect(result).toEqual(matchAnswer(label))
          expect(subagentFlags, label).toEqual([action === 'delegate'])
          expect(hasFile(label), label).toBe(isAllowed)
        }
    },
  },
  {
    title: 'the session continues after a cancelled turn',
    async run({ driver, waitForRequest, hasFile }) {
      const turn = driver.sendPrompt('wait#cancelled')
      await waitForRequest()
      await driver.cancelTurn()
      expect((await turn).status).toBe('cancelled')
      expect(await driver.sendPrompt('say#next')).toEqual(matchAnswer('next'))
      expect(hasFile('cancelled')).toBe(false)
    },
  },
  ...(
    [
      ['a queued message starts a turn after the running one', 'queue', 'queueMessage', 3],
      ['a steering message joins the next step of the running turn', 'steering', 'steerTurn', 2],
    ] as const
  ).map(([title, capability, method, requestCount]): Scenario => ({
    title,
    requires: [capability],
    async run({ driver, requests, waitForRequest, releaseReply, getSentPrompts }) {
      const turn = driver.sendPrompt('wait#first')
      await waitForRequest()
      await driver[method]!('say#second')
      releaseReply()
      expect(await turn).toEqual(matchAnswer('second'))
      expect(getSentPrompts()).toEqual(['wait#first', 'say#second'])
      expect(requests).toHaveLength(requestCount)
    },
  })),
  {
    title: 'a slash command takes effect without a model request',
    requires: ['commands'],
    async run({ driver, requests }) {
      await driver.runCommand!(`/model ${USER_MODEL}`)
      await driver.sendPrompt('say#hello')
      expect(requests.map(({ model }) => model)).toEqual([USER_MODEL])
      expect(await driver.getModel!()).toBe(USER_MODEL)
    },
  },
  {
    title: 'a blank or oversized prompt is rejected without a model request',
    async run({ driver, requests }, isSupported) {
      if (isSupported('blankPromptError')) await expect(driver.sendPrompt(' \n')).rejects.toThrow(/empty|no task/)
      await expect(driver.sendPrompt('x'.repeat(4_000_001))).rejects.toThrow(/4,?000,?000/)
      expect(requests).toEqual([])
    },
  },
  {
    title: 'a provider error is reported and the session continues',
    async run({ driver }) {
      const expected = { status: 'failed', output: expect.stringContaining('failure-first') }
      expect(await driver.sendPrompt('fail#first')).toEqual(expected)
      expect(await driver.sendPrompt('say#next')).toEqual(matchAnswer('next'))
    },
  },
  {
    title: 'a session whose workspace directory is missing runs no turn',
    async run({ driver, testEnvironment, requests }) {
      await driver.sendPrompt('say#first')
      await driver.stopApp()
      const { cwd: originalDirectory, root } = testEnvironment
      Object.assign(testEnvironment, { cwd: join(root, 'moved') })
      renameSync(originalDirectory, testEnvironment.cwd)
      const turn = Promise.try(() => driver.resumeSession()).then(() => driver.sendPrompt('say#second'))
      await expect(turn).rejects.toThrow(originalDirectory)
      expect(requests).toHaveLength(1)
    },
  },
]
