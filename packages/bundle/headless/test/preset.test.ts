import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

test('--preset minimal makes small requests, and stays with a session and its forks', async () => {
  const testEnvironment = new Machine()
  const { requests } = await testEnvironment.play()
  expect(await testEnvironment.headless('--preset', 'minimal', 'hello')).toMatchObject({ code: 0, stderr: '' })
  expect(Buffer.byteLength(requests[0].raw)).toBeLessThanOrEqual(2560)
  await testEnvironment.headless('--continue', '--preset', 'minimal', 'again')
  await testEnvironment.headless('--continue', '--fork', 'again')
  const names = requests.map(({ tools }) => tools.map((tool) => tool.function.name).join())
  expect(names).toEqual(Array(3).fill('bash,edit,read'))
  expect(await testEnvironment.headless('--continue', '--preset', 'standard', 'again')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('keeps its preset, "minimal"'),
  })
})

test.each([
  ['standard', ['read', 'write']],
  ['minimal', ['read']],
  ['code', ['run_code']],
  ['cordis', ['cordis_run', 'read', 'write']],
])('--preset %s gives its own tools', async (id, expected) => {
  const testEnvironment = new Machine()
  const { requests } = await testEnvironment.play()
  expect(await testEnvironment.headless('--preset', id, 'hello')).toMatchObject({ code: 0, stderr: '' })
  const names = requests[0].tools.map((tool) => tool.function.name)
  expect(['cordis_run', 'read', 'run_code', 'write'].filter((name) => names.includes(name))).toEqual(expected)
})

test.each([
  ['', 2],
  ['  optional: true\n', 0],
])("a row's failure is printed once: %j", async (extraFields, code) => {
  const testEnvironment = new Machine()
  await testEnvironment.play()
  const directory = `${testEnvironment.dshHome}/.agent-presets/own`
  testEnvironment.write({
    [`${directory}/agent.cordis.yml`]: `- id: own\n  name: ./own.mjs\n${extraFields}`,
    [`${directory}/own.mjs`]: `export function apply() { throw new Error('no luck', { cause: new Error('deeper') }) }`,
  })
  const run = await testEnvironment.headless('--preset', 'own', 'hello')
  expect([run.code, run.stderr.match(/no luck|deeper/g)]).toEqual([code, ['no luck', 'deeper']])
})

test.each([
  ['minmal', /^dsh: There is no preset "minmal". Did you mean "minimal"\?\n$/],
  ['own', /^dsh: The preset "own" cannot start: \S+agent.cordis.yml:3: .*"txet"\n  Did you mean "text"\?$/m],
])('--preset %s is rejected, and creates no session', async (id, stderr) => {
  const testEnvironment = new Machine()
  const rows = `- id: persona\n  name: '@dsh/presets/persona'\n  config: { txet: Hi }\n`
  testEnvironment.write({ [`${testEnvironment.dshHome}/.agent-presets/own/agent.cordis.yml`]: rows })
  expect(await testEnvironment.headless('--preset', id, 'hello')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(stderr),
  })
  expect((await testEnvironment.dsh(['sessions', 'list', '--json'])).stdout).toBe('[]\n')
})
