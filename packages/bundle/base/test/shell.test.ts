import { expect, test } from 'vitest'
import { startHost } from './host.ts'

test('a command runs in the foreground or in the background', async () => {
  const { mountPlugin, cwd } = await startHost({
    patch: '- { id: sandbox-policy, config: { mode: danger-full-access } }',
  })
  const { shell } = (await mountPlugin(['shell'])).ctx
  const spec = shell.resolve({ command: 'cat; exit 2', workdir: cwd, stdin: 'in' })
  const stdout = { text: 'in', truncated: false }
  expect(await shell.run(spec)).toMatchObject({
    exitCode: 2,
    timedOut: false,
    aborted: false,
    timeoutMs: 120_000,
    stdout,
  })
  const job = shell.start(spec)
  await job.done
  expect([job.status, job.exitCode, job.readOutput().delta, job.kill()]).toEqual(['completed', 2, 'in', false])
})
