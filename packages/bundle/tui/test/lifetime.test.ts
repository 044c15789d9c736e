import { expect, test } from 'vitest'
import { encodeCtrlKey } from './pty.ts'
import { waitForIdle, spawnClient, createTestEnvironment, getUserText, startClient } from './start.ts'

const PLUGIN = `
export const inject = ['commands']
export function apply(ctx) {
  const addCommand = (name, run) =>
    ctx.commands.register({ name, description: name, handler: (call) => (run(call), { kind: 'success', text: name + ' ran' }) })
  addCommand('crash', () => setTimeout(() => { throw new Error('boom') }))
  addCommand('exit', () => process.exit(7))
  addCommand('term', () => process.kill(process.pid, 'SIGTERM'))
  addCommand('sigtstp', () => process.kill(process.pid, 'SIGTSTP'))
  addCommand('sigquit', () => process.kill(process.pid, 'SIGQUIT'))
  addCommand('noise', () => (console.log('logged \\x1b[2J'), ctx.logger.warn('warned')))
  addCommand('end', ({ agent }) => setTimeout(async () => (await agent.ctx.fiber.dispose(), console.log('ended'))))
}`
const [MODIFY_OTHER_KEYS_ON, MODIFY_OTHER_KEYS_OFF] = ['\x1b[>4;2m', '\x1b[>4;0m']
const FILES = { 'plugin.mjs': PLUGIN, 'p.yml': '- insert: [{ id: mine, name: ./plugin.mjs }]' }
/** A shell that prints the exit code of dsh if the terminal settings were restored. */
const SHELL = ['sh', '-c', 'was=$(stty -g); "$@"; code=$?; [ "$was" = "$(stty -g)" ] && echo "restored $code"', 'sh']

test.each([
  ['Ctrl+C twice', encodeCtrlKey('c') + encodeCtrlKey('c'), 'restored 0'],
  ['/quit', '/quit\r', 'restored 0'],
  ['SIGTERM', '/term\r', 'dsh: stopped by SIGTERM\nrestored 143'],
  ['SIGQUIT', '/sigquit\r', 'restored 131'],
  ['an uncaught error', '/crash\r', 'boom (DSH_DEBUG=1 shows the stack)\nrestored 1'],
  ['process.exit', '/exit\r', 'restored 7'],
])('the terminal is restored after %s', async (_, keys, ending) => {
  const pty = spawnClient(await createTestEnvironment([], FILES), ['--patch', 'p.yml'], SHELL)
  await pty.waitForScreen('context ')
  expect(pty.terminal.modes.bracketedPasteMode).toBe(true)
  await expect.poll(() => pty.raw).toContain(MODIFY_OTHER_KEYS_ON)
  pty.type(keys)
  await pty.exited
  expect(pty.text.slice(-ending.length)).toBe(ending)
  expect(pty.text).not.toContain('──')
  expect(pty.terminal.modes).toMatchObject({ bracketedPasteMode: false, wraparoundMode: true })
  expect(pty.raw.lastIndexOf('\x1b[?25h')).toBeGreaterThan(pty.raw.lastIndexOf('\x1b[?25l'))
  expect(pty.raw.lastIndexOf(MODIFY_OTHER_KEYS_OFF)).toBeGreaterThan(pty.raw.lastIndexOf(MODIFY_OTHER_KEYS_ON))
})

test('an external SIGTSTP restores the terminal, and fg resumes the client', async () => {
  const testEnvironment = await createTestEnvironment([{ text: 'Still here' }], FILES)
  const script = 'set -m; was=$(stty -g); "$@"; [ "$was" = "$(stty -g)" ] && echo restored; read line; fg >/dev/null'
  const pty = spawnClient(testEnvironment, ['--patch', 'p.yml'], ['bash', '-c', script, 'bash'])
  await pty.waitForScreen('context ')
  pty.type('/sigtstp\r')
  await pty.waitForScreen('restored')
  expect(pty.terminal.modes.bracketedPasteMode).toBe(false)
  pty.type('\r')
  await pty.waitForScreen(/restored.*context /s)
  pty.type('go\r')
  await waitForIdle(pty, 'Still here')
  pty.type(encodeCtrlKey('d'))
  expect(await pty.exited).toBe(0)
})

test('plugin output is printed above the editor, and a session continues after its agent is disposed', async () => {
  const { testEnvironment, pty } = await startClient([{ text: 'One' }, { text: 'Two' }], FILES, ['--patch', 'p.yml'])
  pty.type('/noise\r')
  await pty.waitForScreen(/logged \\x1b\[2J\n\ndsh: warned\n {2}noise ran\n\n─/)
  pty.type('/permission read-only\rfirst\r')
  await waitForIdle(pty, 'One')
  pty.type('/end\r')
  await pty.waitForScreen('ended')
  pty.type('second\r')
  await waitForIdle(pty, 'Two')
  expect(getUserText(testEnvironment)).toMatch(/first.*second/s)
  expect(pty.screen).toMatch(/read-only$/)
})

test('a missing terminal or an invalid flag is a usage error', async () => {
  const testEnvironment = await createTestEnvironment([])
  expect(await testEnvironment.dsh(['--profile', 'tui'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--profile headless'),
  })
  expect((await testEnvironment.dsh([])).stderr).toContain('missing --profile')
  for (const [args, expectedMessage] of [
    [['--continue'], 'no session to continue'],
    [['--permission', 'root'], 'must be one of'],
    [['sesions'], 'missing --profile'],
  ]) {
    const pty = spawnClient(testEnvironment, args)
    expect([await pty.exited, pty.text]).toEqual([2, expect.stringContaining(expectedMessage)])
  }
})
