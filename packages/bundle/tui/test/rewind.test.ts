import { readdirSync } from 'node:fs'
import { waitUntil } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { encodeCtrlKey, KEY } from './pty.ts'
import { createCall, waitForIdle, getUserText, startClient } from './start.ts'

test('rewind previews its changes, restores the message, keeps the settings, and can be undone', async () => {
  const script = [
    { text: 'One' },
    createCall('bash', { command: 'echo new > a.txt; echo new > b.txt' }),
    { text: 'Two' },
    { text: 'Three' },
  ]
  const { testEnvironment, pty } = await startClient(script, { 'a.txt': 'old\n', 'b.txt': 'old\n' })
  pty.type('/effort off\rfirst\r')
  await waitForIdle(pty, 'One')
  pty.type('change them\r')
  await waitForIdle(pty, 'Two')
  testEnvironment.write({ 'b.txt': 'by hand\n' })

  pty.type('/rewind\r')
  await pty.waitForScreen('→ 2. change them\n  1. first')
  pty.type(KEY.enter)
  await pty.waitForScreen(/revert +a\.txt.*b\.txt: changed by hand.*→ Both/s)
  expect(testEnvironment.read('a.txt')).toBe('new\n')
  pty.type(KEY.enter)
  await pty.waitForScreen(/Rewound.*─\n {2}change them\n─.*\(off\)/s)
  expect([testEnvironment.read('a.txt'), testEnvironment.read('b.txt')]).toEqual(['old\n', 'by hand\n'])

  pty.type(`${encodeCtrlKey('c')}/rewind undo yes\r`)
  await pty.waitForScreen(/Two\n\n[\d.]+ s[^\n]*\n\n─+\n\n─/)
  expect(testEnvironment.read('a.txt')).toBe('new\n')

  pty.type('/rewind 2 conversation yes\r')
  await pty.waitForScreen(/─\n {2}change them\n─/)
  pty.type(' gently\r')
  await waitForIdle(pty, 'Three')
  expect(getUserText(testEnvironment).match(/change them.*/g)).toEqual(['change them gently'])
})

test('a background job keeps running through a rewind that excludes a file', async () => {
  const command = 'until [ -e go ]; do sleep 0.1; done; echo alive > result'
  const script = [
    createCall('bash', { command, run_in_background: true }),
    { text: 'One' },
    createCall('bash', { command: 'echo new | tee a.txt b.txt' }),
    { text: 'Two' },
  ]
  const { testEnvironment, pty } = await startClient(script, { 'a.txt': 'old', 'b.txt': 'old' })
  pty.type('first\r')
  await pty.waitForScreen('One')
  pty.type('second\r')
  await pty.waitForScreen('Two')
  for (const [keys, screen] of [
    ['/rewind\r', '→ 2. second'],
    ['\r', '→ Both'],
    ['Exclude\r', '[x] a.txt'],
    ['a.txt\r', '[ ] a.txt'],
    ['Done\r', 'excluded files: 1'],
    ['\r', 'Rewound'],
  ] as const) {
    pty.type(keys)
    await pty.waitForScreen(screen)
  }
  expect([testEnvironment.read('a.txt'), testEnvironment.read('b.txt')]).toEqual(['new\n', 'old'])
  testEnvironment.write({ go: '' })
  await waitUntil(() => expect(testEnvironment.read('result')).toBe('alive\n'))
})

test('/bisect reverts the failing step, or gives it to the agent', async () => {
  const steps = ['touch a', 'touch broken'].map((command) => createCall('bash', { command }))
  const { testEnvironment, pty } = await startClient([...steps, { text: 'Both ran' }, { text: 'Noted' }])
  pty.type('go\r')
  await waitForIdle(pty, 'Both ran')
  pty.type('/bisect --fix test ! -e broken\r')
  await waitForIdle(pty, 'Noted')
  expect(getUserText(testEnvironment)).toMatch(/step 2 of 2.*touch broken/s)
  pty.type('/bisect --revert 2\r')
  await waitForIdle(pty, '/rewind undo')
  expect(readdirSync(testEnvironment.cwd)).toEqual(['a'])
})
