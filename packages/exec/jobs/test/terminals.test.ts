import { Machine } from '@dsh/testkit'
import * as fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { BACKENDS, isInstalled } from '../../sandbox/test/fixture.ts'
import { Screen } from '../src/screen.ts'
import { startJobs, createUniqueSleep } from './fixture.ts'

async function openTerminal(command, options?) {
  const fixture = await startJobs(options)
  await fixture.callTool('terminal', { command })
  const typeInput = (input, ...keys) => fixture.ctx.terminals.get(fixture.agent.id, 'job-1').type(input, keys)
  return { ...fixture, typeInput, pollScreen: () => expect.poll(() => fixture.getJob().work.peek()) }
}

const unconfined = { backend: undefined, config: { mode: 'danger-full-access' } }
const SANDBOX_CASES = [...BACKENDS.map((backend) => [backend, { backend }]), ['no sandbox', unconfined]]

describe.each(SANDBOX_CASES as [string, { backend?: string }][])('with %s', (_, options) => {
  test('an interactive shell has job control, no secrets and no surviving descendants', async () => {
    vi.stubEnv('SOME_API_KEY', 'secret')
    vi.stubEnv('TMUX', 'outer')
    const { typeInput, pollScreen, callTool, hasFile } = await openTerminal('bash --norc', options)
    const [foreground, signalIgnorer] = [createUniqueSleep(), createUniqueSleep()]
    typeInput(`${foreground.command}\n`)
    await expect.poll(foreground.isAlive).toBe(true)
    typeInput('', 'Ctrl-C')
    await expect.poll(foreground.isAlive).toBe(false)
    typeInput('echo "status $? [$SOME_API_KEY$TMUX] $(stty size)" >/dev/tty; touch ../outside; echo end$?\n')
    await pollScreen().toMatch(/status 130 \[\] 30 100\n[^]*end\d/)
    expect(hasFile('outside')).toBe(!options.backend)
    if (options.backend) {
      typeInput('echo /dev/pts/*\n')
      await pollScreen().toContain('\n/dev/pts/0 /dev/pts/ptmx\n')
    }
    typeInput(`(trap '' HUP TERM; ${signalIgnorer.command}) &\n`)
    await expect.poll(signalIgnorer.isAlive).toBe(true)
    expect(await callTool('job_kill', { job_id: 'job-1' })).toContain('[job-1 killed]')
    await expect.poll(signalIgnorer.isAlive).toBe(false)
  })
})

test('a REPL accepts text and keys until it exits', async () => {
  const { callTool, typeInput, pollScreen, waitForOutput } = await openTerminal('node')
  await pollScreen().toMatch(/^>/m)
  typeInput('"汉".repeat(2) + 6 * 7\n')
  await pollScreen().toContain("'汉汉42'")
  typeInput('', 'up', 'enter')
  await pollScreen().toMatch(/'汉汉42'[^]*'汉汉42'/)
  expect(await callTool('terminal', { job_id: 'job-1', input: 'x', keys: ['hyper'] })).toContain('no key "hyper"')
  typeInput('process.exit(3)\n')
  expect(await waitForOutput()).toContain('[job-1 failed: exit code 3]')
  expect(await callTool('terminal', { job_id: 'job-1', input: 'x' })).toContain('job-1 has ended')
  expect(await callTool('terminal', {})).toContain('either command or job_id')
})

test.runIf(isInstalled('vi'))('a full-screen editor renders its screen and saves a file', async () => {
  const { typeInput, pollScreen, waitForOutput, readFile } = await openTerminal('vi a.txt')
  await pollScreen().toMatch(/^a\n~\n~/)
  typeInput('Abc', 'escape')
  await pollScreen().toMatch(/^abc\n~/)
  typeInput(':wq\n')
  expect(await waitForOutput()).toContain('[job-1 completed]')
  expect(readFile('work/a.txt')).toBe('abc\n')
})

test('a program with excessive output and unread input can be killed', async () => {
  const { typeInput, pollScreen, callTool } = await openTerminal(
    'stty raw -echo; seq 100000 | tr "\\n" " "; echo over; sleep 600',
  )
  await pollScreen().toContain('100000 over')
  typeInput('x'.repeat(500_000))
  const text = await callTool('job_kill', { job_id: 'job-1' })
  expect([text.length < 30_000, text.endsWith('[job-1 killed]')]).toEqual([true, true])
})

test('read includes every scrolled line, for any chunking', async () => {
  const batches = fc.array(fc.integer({ min: 1, max: 200 }), { maxLength: 5 })
  const property = fc.property(batches, fc.nat(20), async (sizes, split) => {
    const screen = new Screen(() => {})
    for (const [batch, size] of sizes.entries()) {
      const lines = Array.from({ length: size }, (_, line) => `é${batch}.${line}`)
      const bytes = Buffer.from(lines.map((line) => `\x1b[31m${line}\x1b[0m\r\n`).join(''))
      await Promise.all([screen.write(bytes.subarray(0, split)), screen.write(bytes.subarray(split))])
      const read = screen.read().split('\n')
      expect(read.slice(-size)).toEqual(lines)
      expect(read.length).toBeLessThanOrEqual(size + 30)
    }
  })
  await fc.assert(property, { seed: 7, numRuns: 25 })
})

test('the built command runs a terminal when its rows are enabled', async () => {
  const testEnvironment = new Machine({
    'on.yml': '- { id: terminals, disabled: false }\n- { id: tool-terminal, disabled: false }',
  })
  await testEnvironment.play([
    { calls: [{ name: 'terminal', args: { command: 'read -p "Name: " name; echo "Hi, $name"', input: 'Ada\n' } }] },
    { calls: [{ name: 'job_output', args: { job_id: 'job-1', waitMs: 60_000 } }] },
    { text: 'Done.' },
  ])
  expect((await testEnvironment.headless('--patch', 'on.yml', 'Greet.')).code).toBe(0)
  expect(testEnvironment.results.at(-1)).toMatch(/Hi, Ada\n\[job-1 completed\]/)
})
