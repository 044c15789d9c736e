import { expect, test } from 'vitest'
import { encodeCtrlKey, KEY, encodePaste } from './pty.ts'
import { createCall, waitForIdle, spawnClient, createTestEnvironment, getUserText, startClient } from './start.ts'

const WAIT = 'echo started; until [ -e go ]; do sleep 0.05; done; seq 20'
const countOccurrences = (text, part) => text.split(part).length - 1

test('a turn shows Markdown, a diff, live output and its cost, and accepts steering and queued messages', async () => {
  const { testEnvironment, pty } = await startClient(
    [
      createCall('read', { file_path: 'a.js' }),
      createCall('edit', { file_path: 'a.js', old_string: 'a - b', new_string: 'a + b' }),
      createCall('bash', { command: WAIT }),
      { text: ['It is **fi', 'xed**: 中文 😀'] },
      { text: 'Second answer' },
    ],
    { 'a.js': 'one\nreturn a - b\n' },
  )
  pty.type('Fix it\r')
  await pty.waitForScreen(/^ {2}started$/m)
  pty.type(`afterwards${encodeCtrlKey('q')}use tabs\r`)
  await pty.waitForScreen('↳ use tabs\n↳ afterwards')
  testEnvironment.write({ go: '' })
  await waitForIdle(pty, 'Second answer')

  expect(pty.text).toMatch(/- return a - b\n +2 \+ return a \+ b/)
  expect(pty.text).toMatch(/15 more lines.*› use tabs\n\nIt is fixed: 中文 😀.*› afterwards/s)
  expect(pty.screen).toMatch(/deepseek-flash · context [\d.]+k of 1M · \$0\.\d+ · workspace-write$/)
  expect(
    testEnvironment.model.requests.map(({ raw }) => [/use tabs/.test(raw), /afterwards/.test(raw)]).slice(3),
  ).toEqual([
    [true, false],
    [true, true],
  ])
  pty.type(encodeCtrlKey('o'))
  await pty.waitForScreen(/^ {2}3\n {2}4$/m)
})

test('Esc keeps the partial answer, and restores undelivered messages to the editor', async () => {
  const { testEnvironment, pty } = await startClient([{ text: 'Half an ans', hang: true }, { text: 'Fine' }])
  pty.type('go\r')
  await pty.waitForScreen('Half an ans')
  pty.type('not that\r')
  await pty.waitForScreen('↳ not that')
  pty.type(KEY.esc)
  await pty.waitForScreen(/Half an ans\n\n! Interrupted\.\n\n─+\n {2}not that\n/)
  pty.type(' one\r')
  await waitForIdle(pty, 'Fine')
  expect([
    countOccurrences(getUserText(testEnvironment), 'not that'),
    countOccurrences(getUserText(testEnvironment), 'not that one'),
  ]).toEqual([1, 1])
})

test('the editor takes several lines, pastes, files and history', async () => {
  const { testEnvironment, pty } = await startClient(() => ({ text: 'ok' }), { 'src/my notes.md': '', 'other.txt': '' })
  const long = Array.from({ length: 30 }, (_, index) => `\tline ${index}`)
  pty.type(`one\ntwo ${encodePaste(long.join('\r\n'))} @note`)
  await pty.waitForScreen('→ src/my notes.md')
  expect(pty.screen).toContain('[paste #1 +30 lines]')
  pty.type(`${KEY.tab}\r`)
  await waitForIdle(pty, ' out ')
  const message = `one\ntwo ${long.join('\n')} @"src/my notes.md"`
  expect(getUserText(testEnvironment)).toContain(message)
  pty.type(`${KEY.up}!\r`)
  await expect.poll(() => getUserText(testEnvironment)).toContain(`${message}!`)
})

test('Up steps through earlier messages, with the cursor at the end', async () => {
  const { pty } = await startClient([{ text: 'One' }, { text: 'Two' }])
  pty.type('first\r')
  await waitForIdle(pty, 'One')
  pty.type('second\r')
  await waitForIdle(pty, 'Two')
  pty.type(`${KEY.up}${KEY.up} again`)
  await pty.waitForScreen(/^ {2}first again$/m)
})

test('the cell under the cursor is in reverse video', async () => {
  const { pty } = await startClient([])
  pty.type(`abc${KEY.left}`)
  await expect.poll(() => pty.raw).toContain('  ab\x1b[7mc\x1b[27m')
  await pty.waitForScreen(/^ {2}abc$/m)
})

test.each([
  ['help', /Shift\+Tab/],
  ['permission read-only', /· read-only$/],
])('/%s runs as typed when Enter arrives before the command list is updated', async (line, expectedScreen) => {
  const { pty } = await startClient([])
  pty.type('/')
  await pty.waitForScreen('→ /')
  pty.type(`${line}\r`)
  await pty.waitForScreen(expectedScreen)
})

test('Tab does not insert a file from a stale list', async () => {
  const { pty } = await startClient([], { 'apple.txt': '', 'banana.txt': '' })
  pty.type('@a')
  await pty.waitForScreen('→ apple.txt')
  pty.type(`nan${KEY.tab} end`)
  await pty.waitForScreen('@anan end')
})

test('control sequences are escaped, and NO_COLOR disables colour', async () => {
  const sequence = '\x1b]0;owned\x07\x1b[2J\x1b[31m'
  const testEnvironment = await createTestEnvironment([
    { ...createCall('bash', { command: `printf '${sequence}' # \x9b` }), reasoning: sequence },
    { text: `# Said ${sequence}` },
  ])
  testEnvironment.env.NO_COLOR = '1'
  const pty = spawnClient(testEnvironment, ['--profile', 'tui', 'go'])
  await waitForIdle(pty, 'Said')
  expect(countOccurrences(pty.text, String.raw`\x1b]0;owned\x07\x1b[2J\x1b[31m`)).toBe(4)
  // OSC 7501 is pi-tui's capability query at start-up.
  // oxlint-disable-next-line no-control-regex
  expect(pty.raw).not.toMatch(/\x1b\](?!7501;\?)|\x1b\[(2J|3\dm)|\x9b/)
})

test('a long answer goes to the scrollback once, and a resize leaves it there', async () => {
  const numbers = Array.from({ length: 60 }, (_, index) => `row ${index}.`)
  const { pty } = await startClient([{ text: ['```\n', ...numbers.map((row) => `${row}\n`), '```'] }])
  pty.type('go\r')
  await waitForIdle(pty, ' out ')
  for (const columns of [50, 100]) {
    pty.resize(columns, 20)
    await pty.waitForScreen(new RegExp(`\n\n─{${columns - 1}}\n\n─{${columns - 1}}\ndeepseek`))
  }
  expect(pty.text.match(/row \d+\./g)).toEqual(numbers)
  expect([countOccurrences(pty.text, ' out '), pty.text.match(/─+/g).length]).toEqual([1, 2])
  expect(pty.terminal.buffer.active.type).toBe('normal')
})

test('commands pick the model and permissions, and a session is resumed from the picker or by its id', async () => {
  const { testEnvironment, pty } = await startClient([{ text: 'First answer' }, { text: 'Second answer' }])
  pty.type('/nothing\r/permission\r')
  await pty.waitForScreen(/no command \/nothing.*→ workspace-write/s)
  pty.type('read-o\r')
  await pty.waitForScreen(/· read-only$/)
  pty.type('/effort off\r')
  await pty.waitForScreen('deepseek-flash (off)')
  pty.type('/tmp/x is about apples\r')
  await waitForIdle(pty, 'First answer')
  expect(getUserText(testEnvironment)).toContain('Sandbox: read-only')

  pty.type('/new\r')
  await pty.waitForScreen('context 0 · workspace-write')
  pty.type('/resume\r')
  await pty.waitForScreen(/→ \/tmp\/x is about apples +0 min ago · 1 turn/)
  pty.type('\r')
  await pty.waitForScreen(/apples\n\/help.*First answer/s)
  pty.type(encodeCtrlKey('d'))
  expect(await pty.exited).toBe(0)

  const resumed = spawnClient(testEnvironment, [...pty.text.match(/--resume \S+/)[0].split(' '), 'more'])
  await waitForIdle(resumed, 'Second answer')
  expect(getUserText(testEnvironment)).toMatch(/apples.*more/s)
})

test('lines that are sent together act in order, and a message that is too long is kept', async () => {
  const { testEnvironment, pty } = await startClient([{ text: 'One' }, { text: 'Two' }])
  pty.type('first\r')
  await waitForIdle(pty, 'One')
  pty.type('/new\r/permission read-only\rsecond\r')
  await waitForIdle(pty, 'Two')
  expect([/first/.test(getUserText(testEnvironment)), /Sandbox: read-only/.test(getUserText(testEnvironment))]).toEqual(
    [false, true],
  )
  pty.type(`a ${encodePaste('x'.repeat(3_999_999))}\r`)
  await pty.waitForScreen(/at most 4,000,000 characters.*\[paste #1 4000001 chars\]/s)
})

test('a paste that is longer than any message never enters the editor', async () => {
  const { pty } = await startClient([])
  pty.type(`before ${encodePaste('x'.repeat(4_000_001))}after`)
  await pty.waitForScreen(/at most 4,000,000 characters.*before after/s)
})

test('a first run without a key prints a hint, and the example runs without one', async () => {
  const testEnvironment = await createTestEnvironment([])
  delete testEnvironment.env.DEEPSEEK_API_KEY
  const pty = spawnClient(testEnvironment)
  await pty.waitForScreen(/dsh auth set deepseek.*context 0/s)
  pty.type('/model replay/example\r')
  await pty.waitForScreen('example · context')
  pty.type('Fix the failing test\r')
  await waitForIdle(pty, ' out')
  expect(pty.text).toContain('✓ Edit')
})

test("another provider's key selects its default model, and the picker filters its catalogue", async () => {
  const testEnvironment = await createTestEnvironment([])
  const model = await testEnvironment.play([], { dialect: 'openrouter' })
  const variables = { DEEPSEEK_API_KEY: '', OPENROUTER_API_KEY: 'key-of-openrouter', OPENROUTER_BASE_URL: model.url }
  Object.assign(testEnvironment.env, variables)
  const pty = spawnClient(testEnvironment)
  await pty.waitForScreen(/Using openrouter.*context 0/s)
  pty.type('/model\r')
  await pty.waitForScreen('Choose the model')
  pty.type('claude-opus-5.6\r')
  await pty.waitForScreen('claude-opus-5.6 · context')
})
