import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { createTempDirectory } from '@dsh/testkit'
import { expect, test } from 'vitest'

const COLLECT = { maxBytes: 1000, spill: true }

export function spawnShell(ctx, script, { stdio = {}, ...spec }: Record<string, unknown> & { stdio?: object } = {}) {
  const streams = { stdin: 'ignore', stdout: COLLECT, stderr: COLLECT, ...stdio }
  return ctx.subprocess.spawn({ argv: ['sh', '-c', script], cwd: '/', graceMs: 100, stdio: streams, ...spec })
}

export const getStdout = (child) => child.collected.stdout.readFrom(0).text

/** Contract tests for providers of `ctx.subprocess`. `mount` returns a context with access to local files. */
export function testSubprocessContract(createContext) {
  test('applies stdin, env and cwd, and reports the output and the exit code', async () => {
    const cwd = createTempDirectory()
    const stdio = { stdin: { data: 'in ' } }
    const child = spawnShell(await createContext(), 'cat; echo $A; pwd >&2; exit 3', { cwd, env: { A: 'b' }, stdio })
    expect(await child.done).toEqual({ exitCode: 3, signal: null })
    expect([getStdout(child), child.collected.stderr.readFrom(0).text]).toEqual(['in b\n', `${cwd}\n`])
  })

  test('pipes stdin and stdout', async () => {
    const child = spawnShell(await createContext(), 'cat', { stdio: { stdin: 'pipe', stdout: 'pipe' } })
    child.stdin.end('开发')
    expect(await text(child.stdout)).toBe('开发')
  })

  test('reports the cause of a spawn failure', async () => {
    const ctx = await createContext()
    await expect(spawnShell(ctx, '', { cwd: join(createTempDirectory(), 'no') }).done).rejects.toThrow('does not exist')
    await expect(spawnShell(ctx, '', { argv: ['dsh-no-such'] }).done).rejects.toThrow('not found')
    await expect(ctx.subprocess.resolveExecutable('dsh-no-such')).rejects.toThrow('not found')
    expect(await ctx.subprocess.resolveExecutable('sh')).toMatch(/^\/.*sh$/)
  })

  test('truncates long output, and retains it in a private spill file until disposal', async () => {
    const ctx = await createContext()
    const child = spawnShell(ctx, 'seq 100000')
    await child.done
    const { text: retainedText, spillPath } = child.collected.stdout.readFrom(0)
    expect(retainedText).toMatch(/^1\n2\n.*The whole is in .*\n100000\n$/s)
    expect(readFileSync(spillPath, 'utf8').split('\n')).toHaveLength(100_001)
    expect(statSync(dirname(spillPath)).mode & 0o777).toBe(0o700)
    await ctx.fiber.dispose()
    expect(existsSync(spillPath)).toBe(false)
  })

  test('an abort kills a process that ignores TERM', async () => {
    const abort = new AbortController()
    const child = spawnShell(await createContext(), 'trap "" TERM; echo up; sleep 600', { signal: abort.signal })
    await expect.poll(() => getStdout(child)).toBe('up\n')
    abort.abort()
    expect((await child.done).signal).toBe('SIGKILL')
  })

  test('a background child can write output after its parent exits, until disposal', async () => {
    const [ctx, cwd, abort] = [await createContext(), createTempDirectory(), new AbortController()]
    const server = 'until [ -e go ]; do sleep 0.02; done; seq 500000 && trap "touch ended" TERM && touch ok; sleep 600'
    await spawnShell(ctx, `(${server}) &`, { cwd, signal: abort.signal, graceMs: 500 }).done
    abort.abort()
    await spawnShell(ctx, 'touch go; until [ -e ok ]; do sleep 0.02; done; sleep 0.05', { cwd }).done
    await ctx.fiber.dispose()
    expect(existsSync(join(cwd, 'ended'))).toBe(true)
  })
}
