import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

const QUOTA_ERROR = { status: 402, json: { error: { message: 'Insufficient Balance' } } }

test.each([
  ['--fallback-model', ['--fallback-model', 'deepseek-v4-pro'], ''],
  ['settings.yaml', [], 'llm-fallback:\n  model: deepseek-official/deepseek-v4-pro\n'],
])('the fallback model from %s completes the task, and is reported', async (_, args, settings) => {
  const testEnvironment = new Machine({ '../home/.dsh/settings.yaml': settings })
  await testEnvironment.play(({ model }) =>
    model === 'deepseek-flash' ? QUOTA_ERROR : { text: `Reply from ${model}` },
  )
  expect(await testEnvironment.headless(...args, 'Go.')).toMatchObject({
    code: 0,
    stdout: 'Reply from deepseek-v4-pro\n',
    stderr: expect.stringMatching(/Using \S+deepseek-v4-pro for this turn.*Insufficient Balance/),
  })
})
