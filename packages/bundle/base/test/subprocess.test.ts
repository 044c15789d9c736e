import { expect, test, vi } from 'vitest'
import { startHost } from './host.ts'

test("a process receives its stdin and env, but not dsh's variables or secrets", async () => {
  const { mountPlugin, cwd } = await startHost()
  vi.stubEnv('MINE_API_KEY', 'hush')
  const { subprocess } = (await mountPlugin(['subprocess'])).ctx
  const child = subprocess.spawn({
    argv: [await subprocess.resolveExecutable('sh'), '-c', 'cat; echo " $GIVEN$MINE_API_KEY$DSH_HOME"; exit 3'],
    cwd,
    stdio: { stdin: { data: 'in' }, stdout: { maxBytes: 100 }, stderr: 'inherit' },
    graceMs: 100,
    env: { GIVEN: 'given' },
  })
  expect([await child.done, await child.waitForExit()]).toEqual([{ exitCode: 3, signal: null }, true])
  expect(child.collected.stdout.readFrom(0)).toEqual({ text: 'in given\n', nextOffset: 9, lossy: false })
})
