import { createTempDirectory } from '@dsh/testkit'
import { expect, test } from 'vitest'

/** Contract tests for providers of `ctx.shell`. `mount` returns a context that has the provider. */
export function testShellContract(createContext) {
  const runCommand = async (request) => {
    const { shell } = await createContext()
    return shell.run(shell.resolve(request))
  }

  test('a nonzero exit code resolves to a result', async () => {
    const workdir = createTempDirectory()
    const result = await runCommand({ command: 'pwd; cat >&2; exit $CODE', workdir, stdin: 'in', env: { CODE: '4' } })
    expect(result).toMatchObject({
      exitCode: 4,
      timedOut: false,
      stdout: { text: `${workdir}\n` },
      stderr: { text: 'in' },
    })
  })

  test('commands run non-interactively', async () => {
    expect((await runCommand({ command: 'cat; echo $GIT_PAGER $GIT_TERMINAL_PROMPT' })).stdout.text).toBe('cat 0\n')
  })

  test('/dev/stderr can be opened by path', async () => {
    const result = await runCommand({ command: 'echo a | tee /dev/stderr' })
    expect(result).toMatchObject({ stdout: { text: 'a\n' }, stderr: { text: 'a\n' } })
  })

  test('a timeout and an abort are reported separately', async () => {
    const command = 'sleep 600 & sleep 600'
    expect(await runCommand({ command, timeoutMs: 50 })).toMatchObject({ timedOut: true, aborted: false })
    for (const signal of [AbortSignal.abort(), AbortSignal.timeout(200)]) {
      expect(await runCommand({ command, signal })).toMatchObject({ timedOut: false, aborted: true })
    }
  })

  test('a background command returns its output once, and can be killed', async () => {
    const { shell } = await createContext()
    const job = shell.start(shell.resolve({ command: 'echo up; sleep 600' }))
    await expect.poll(() => job.readOutput().delta).toBe('up\n')
    expect([job.readOutput().delta, job.status, job.kill()]).toEqual(['', 'running', true])
    await job.done
    expect([job.status, job.kill()]).toEqual(['killed', false])
  })
}
