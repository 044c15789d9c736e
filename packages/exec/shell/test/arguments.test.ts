import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

test('bash applies cmd, cwd and timeout', async () => {
  const testEnvironment = new Machine({ 'src/index.js': '' })
  await testEnvironment.play([{ calls: [{ name: 'bash', args: { cmd: 'ls', cwd: 'src', timeout: '30' } }] }])
  await testEnvironment.headless('Go.')
  expect(testEnvironment.results).toEqual(['index.js\n\n[bash: timeout applied as timeoutMs: 30000.]'])
})

test("a program's result names an unknown argument of its calls once", async () => {
  const testEnvironment = new Machine()
  const code = `for (const command of ['true', 'pwd']) await tools.bash({ command, shell: 'zsh' })`
  await testEnvironment.play([{ calls: [{ name: 'run_code', args: { code } }] }])
  await testEnvironment.headless('--preset', 'code', 'Go.')
  expect(testEnvironment.results.join().match(/Unknown arguments ignored: shell/g)).toHaveLength(1)
})
