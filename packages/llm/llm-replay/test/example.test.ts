import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { BlockAssembler, createToolResultMessage, createTextBlock, getText, getToolCalls } from '@dsh/llm'
import { startHarness, createTempDirectory, createTextMessage, writeFiles } from '@dsh/testkit'
import { expect, test } from 'vitest'
import * as replay from '../src/index.ts'

const MODEL = { provider: 'replay', model: 'example' }

/** Replays the example, executing its calls on real files. Resolves to the final text or the failure code. */
async function replayExample(cwd, overrides = {}) {
  const { ctx } = await startHarness()
  ctx.provide('launch', { cwd })
  await ctx.plugin(replay)
  const tools = {
    bash: ({ command }) => spawnSync(command, { cwd, shell: true, encoding: 'utf8' }).stdout,
    read: ({ file_path }) => readFileSync(join(cwd, file_path), 'utf8'),
    write: ({ file_path, content }) => writeFiles(cwd, { [file_path]: content }),
    edit: (args) => tools.write({ ...args, content: tools.read(args).replace(args.old_string, args.new_string) }),
    ...overrides,
  }
  for (const messages = [createTextMessage('Fix it.')]; ;) {
    const reply = new BlockAssembler()
    for await (const chunk of ctx.llm.stream({ ...MODEL, messages })) reply.push(chunk)
    if (reply.finish.kind !== 'tool-calls') return reply.finish.failure?.code ?? getText(reply.blocks())
    messages.push(reply.message(MODEL))
    for (const { id, name, arguments: args } of getToolCalls(reply.blocks())) {
      messages.push(createToolResultMessage(id, [createTextBlock(tools[name](JSON.parse(args)) ?? '')], false))
    }
  }
}

test('each run of the example fixes the bug in a new directory', async () => {
  const cwd = createTempDirectory()
  expect(await replayExample(cwd)).toMatch('Fixed dsh-example/median.mjs')
  writeFiles(cwd, { 'dsh-example/median.mjs': 'mine' })
  expect(await replayExample(cwd)).toMatch('Fixed dsh-example-2/median.mjs')
  expect(readdirSync(cwd).sort()).toEqual(['dsh-example', 'dsh-example-2'])
  expect(readFileSync(join(cwd, 'dsh-example/median.mjs'), 'utf8')).toBe('mine')
})

test('the example fails if its edit is not applied', async () => {
  expect(await replayExample(createTempDirectory(), { edit: () => 'Refused.' })).toBe('SCRIPT_MISMATCH')
})
