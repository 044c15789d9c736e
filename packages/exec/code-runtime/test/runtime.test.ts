import { createTempDirectory } from '@dsh/testkit'
import LocalSubprocess from '@dsh/subprocess/local'
import { Context } from 'cordis'
import { expect, onTestFinished, test } from 'vitest'
import * as runtime from '../src/process.ts'

async function runCode(code, limits = {}, request = {}) {
  const ctx = new Context()
  onTestFinished(() => ctx.fiber.dispose())
  await ctx.plugin(LocalSubprocess)
  await ctx.plugin(runtime, runtime.Config.parse(limits))
  return ctx.codeRuntime.run({
    code,
    cwd: createTempDirectory(),
    policy: undefined,
    globals: '(call) => ({ call })',
    bind: async (_, argument) => argument,
    signal: new AbortController().signal,
    ...request,
  })
}

test('runs TypeScript and preserves output order and Unicode text', async () => {
  const result = await runCode(`enum Kind { A = 1 }
    const names = new Set<string>(['a', await call('echo', '\\u2028\\n\\u001e\\u0001中')] as string[])
    console.log('one', { a: Kind.A }); process.stderr.write('two\\n')
    return { names, big: 1n, sep: (await import('node:path')).sep }`)
  expect(result).toEqual({
    output: 'one { a: 1 }\ntwo\n',
    value: { names: ['a', '\u2028\n\u001e\u0001中'], big: '1', sep: '/' },
    abandonedCalls: 0,
  })
})

test('captures the output of a child process', async () => {
  const result = await runCode(`require('node:child_process').execSync('printf hi', { stdio: 'inherit' }); return 1`)
  expect(result).toMatchObject({ output: 'hi', value: 1 })
})

test.each([
  ['1\nconst = 2', /does not parse: .*line 2/],
  ['let a\n\nlet a', /already been declared.*line 3/],
  ["import fs from 'node:fs'", /await import/],
])('rejects %j before execution', async (code, message) => {
  await expect(runCode(code)).rejects.toThrow(message)
})

test.each([
  ['\nnull.x', {}, /TypeError.*\(line 2\)/],
  ['throw 5', {}, /threw 5/],
  ['const a = {}; a.a = a; return a', {}, /circular/],
  ['process.exit(3)', {}, /exited with code 3/],
  ['await new Promise(() => {})', {}, /never finish/],
  ['for (;;);', { busyMs: 300 }, /300 ms of computing/],
  ['await new Promise((done) => setTimeout(done, 1e6))', { wallMs: 1500 }, /limit of 1500 ms$/],
  ['const all = []; for (;;) all.push({ n: all.length })', { memoryMb: 32 }, /32 MB of memory/],
  ['const all = []; for (;;) all.push(Buffer.alloc(1e6, 1))', { memoryMb: 32 }, /32 MB of memory/],
  ['const all = []; for (;;) all.push(new Array(1e7).fill(0.5))', { memoryMb: 128 }, /128 MB of memory/],
  ['for (;;) console.log("x".repeat(100))', { maxOutputBytes: 5000 }, /5000 bytes/],
  ['return "x".repeat(6000)', { maxOutputBytes: 5000 }, /5000 bytes/],
  ['for (;;) await call("echo")', { maxCalls: 20 }, /20 calls/],
])('%j fails and retains its output', async (code, limits, message) => {
  const { failure, output } = await runCode(`console.log('before'); ${code}`, limits)
  expect(failure?.message).toMatch(message)
  expect(output).toMatch(/^before\n/)
})

test('a cancelled program leaves no process, and its calls are aborted and awaited', async () => {
  const cancel = new AbortController()
  let pid, settled
  async function handleCall(_, argument, signal) {
    pid = argument
    await new Promise((resolve) => (signal.addEventListener('abort', () => setTimeout(resolve, 50)), cancel.abort()))
    settled = true
  }
  const result = await runCode(`call('wait', process.pid); for (;;);`, {}, { bind: handleCall, signal: cancel.signal })
  expect(result).toMatchObject({ failure: { code: 'ABORTED' }, abandonedCalls: 1 })
  expect(settled).toBe(true)
  expect(() => process.kill(pid, 0)).toThrow('ESRCH')
})
