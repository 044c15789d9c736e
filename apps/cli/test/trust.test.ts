import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

const createEnvironment = (permissions) => new Machine({ '.dsh/settings.json': JSON.stringify({ permissions }) })

test('headless reports the allow rules that it skips, until they are trusted', async () => {
  const testEnvironment = createEnvironment({ allow: ['Bash(npm test)'] })
  await testEnvironment.play([])
  expect((await testEnvironment.headless('task')).stderr).toMatch(/Skipped untrusted.*Bash\(npm test\)/s)
  expect((await testEnvironment.dsh(['trust', 'grant'])).stdout).toContain('Bash(npm test)')
  expect(await testEnvironment.headless('task')).toMatchObject({
    code: 0,
    stderr: expect.not.stringContaining('Skipped'),
  })
})

test('a deny rule that the agent deleted still applies in the next run', async () => {
  const testEnvironment = createEnvironment({ deny: ['Bash(touch:*)'] })
  await testEnvironment.play([{ calls: [{ name: 'bash', args: { command: 'rm -r .dsh' } }] }])
  await testEnvironment.headless('--permission', 'danger-full-access', '--max-steps', '1', 'task')
  const { untrusted } = JSON.parse((await testEnvironment.dsh(['trust', 'show', '--json'])).stdout)
  expect(untrusted).toMatchObject([{ entries: ['deny Bash(touch:*)'] }])
})

test('an invalid deny rule exits with code 2', async () => {
  const testEnvironment = createEnvironment({ deny: ['Bash(rm'] })
  await testEnvironment.play([])
  expect(await testEnvironment.headless('task')).toMatchObject({ code: 2, stderr: expect.stringContaining('Bash(rm') })
})

test.each(['allow', 'list .', 'grant --json', 'show missing'])('dsh trust %s is a usage error', async (line) => {
  expect(await createEnvironment({}).dsh(['trust', ...line.split(' ')])).toMatchObject({ code: 2, stdout: '' })
})
