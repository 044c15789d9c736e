import LocalSubprocess from '@dsh/subprocess/local'
import { startHarness, createTempDirectory } from '@dsh/testkit'
import { expect, test } from 'vitest'
import BashShell from '../src/bash.ts'
import * as toolBash from '../src/tool-bash.ts'
import { testShellContract } from './contract.ts'

async function createContext(config?) {
  const { ctx } = await startHarness()
  await ctx.plugin(LocalSubprocess)
  await ctx.plugin(BashShell, config)
  await ctx.plugin(toolBash)
  return ctx
}

async function runBash(ctx, args, agent?) {
  const signal = new AbortController().signal
  return (await ctx.tools.execute({ callId: 'c', name: 'bash', arguments: args, signal, agent })).content[0].text
}

testShellContract(createContext)

test('the tool resolves workdir in the workspace, and reports stdout, stderr and the exit code', async () => {
  const [ctx, cwd] = [await createContext(), createTempDirectory({ 'sub/a': '' })]
  const { agent } = await ctx.agents.create({ meta: { cwd } })
  const args = { command: 'ls; echo no >&2; exit 2', workdir: 'sub', unknown: true }
  expect(await runBash(ctx, args, agent)).toBe('a\n[stderr]\nno\n[exit code: 2]')
  expect(await runBash(ctx, { command: 'true' })).toBe('(no output)')
  expect(await runBash(ctx, { command: 'true', workdir: 'missing' }, agent)).toMatch('missing does not exist')
})

test('timeoutMs is clamped to maxTimeoutMs', async () => {
  const ctx = await createContext({ maxTimeoutMs: 50 })
  expect(await runBash(ctx, { command: 'sleep 600', timeoutMs: 1e12 })).toMatch('timed out after 50 ms')
})
