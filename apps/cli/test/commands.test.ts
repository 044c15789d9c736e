import { Machine, waitUntil } from '@dsh/testkit'
import { expect, test } from 'vitest'

const KEY = 'sk-stored-0123456789'

function createKeylessEnvironment(files) {
  const testEnvironment = new Machine(files)
  delete testEnvironment.env.DEEPSEEK_API_KEY
  return testEnvironment
}

test('a stored key is listed but never shown, and reaches only the provider', async () => {
  const testEnvironment = createKeylessEnvironment({ 'notes.txt': `my key is ${KEY}` })
  expect((await testEnvironment.dsh(['auth', 'list'])).stdout).toBe('DEEPSEEK_API_KEY  not set\n')
  expect(await testEnvironment.dsh(['auth', 'set', 'deepseek'], `${KEY}\r\n`)).toMatchObject({ code: 0, stderr: '' })
  expect((await testEnvironment.dsh(['auth'])).stdout).toBe('DEEPSEEK_API_KEY  set in .credentials.yaml\n')

  await testEnvironment.play([{ calls: [{ name: 'bash', args: { command: 'cat notes.txt; env' } }] }], { apiKey: KEY })
  const run = await testEnvironment.headless('--json', 'task')
  expect([run.code, run.stdout.includes(KEY)]).toEqual([0, false])
  expect(testEnvironment.results[0]).toMatch(/my key is \[redacted:\w{8}\]/)
  expect((await testEnvironment.dsh(['auth', 'unset', 'DEEPSEEK_API_KEY'])).stdout).toContain('not set')
})

test('live output is redacted from the first call', async () => {
  const watcher = `export const apply = (ctx) => ctx.on('tools/progress', (_, text) => console.error(text))`
  const testEnvironment = new Machine({
    'w.mjs': watcher,
    'p.yml': '- insert: [{ id: w, name: ./w.mjs }]',
    'notes.txt': KEY,
  })
  await testEnvironment.dsh(['auth', 'set', 'other'], KEY)
  const command = 'cat notes.txt; until [ -e go ]; do sleep 0.02; done'
  await testEnvironment.play([{ calls: [{ name: 'bash', args: { command } }] }])
  const run = testEnvironment.start(['--profile', 'headless', '--patch', 'p.yml', 'task'])
  run.child.stdin.end()
  await waitUntil(() => expect(run.stderr).not.toBe(''))
  testEnvironment.write({ go: '' })
  expect((await run.ended).stderr).toMatch(/\[redacted:\w{8}\]/)
})

test('a key in a custom variable is removed from the command environment', async () => {
  const testEnvironment = createKeylessEnvironment({
    'p.yml': '- { id: llm-deepseek, config: { apiKeyEnv: MY_MODEL } }',
  })
  testEnvironment.env.MY_MODEL = KEY
  await testEnvironment.play([{ calls: [{ name: 'bash', args: { command: 'echo "length ${#MY_MODEL}"' } }] }], {
    apiKey: KEY,
  })
  await testEnvironment.headless('--patch', 'p.yml', 'task')
  expect(testEnvironment.results).toEqual([expect.stringMatching(/^length 0\n\[dsh removes MY_MODEL /)])
})

test("another provider's key is redacted, and a write does not replace it with the placeholder", async () => {
  const testEnvironment = new Machine({ '.env': `OPENAI_API_KEY=${KEY}\n` })
  testEnvironment.env.OPENAI_API_KEY = KEY
  const createCall = (name, args) => ({ calls: [{ name, args: { file_path: '.env', ...args } }] })
  await testEnvironment.play(
    ({ messages }, step) => [createCall('read'), createCall('write', { content: messages.at(-1).content })][step],
  )
  await testEnvironment.headless('task')
  expect([testEnvironment.model.requests.at(-1).raw.includes(KEY), testEnvironment.read('.env').includes(KEY)]).toEqual(
    [false, true],
  )
})

test('a key typed at a terminal is not echoed', async () => {
  const testEnvironment = createKeylessEnvironment()
  const run = testEnvironment.start(
    ['auth', 'set', 'openai'],
    ['python3', '-c', 'import pty, sys; pty.spawn(sys.argv[1:])'],
  )
  await waitUntil(() => expect(run.stdout).toContain('OPENAI_API_KEY: '))
  run.child.stdin.write(`${KEY}\r`)
  expect((await run.ended).stdout).not.toContain(KEY)
  expect(testEnvironment.read(`${testEnvironment.dshHome}/.credentials.yaml`)).toBe(`OPENAI_API_KEY: ${KEY}\n`)
})

test.each([
  [['set', 'deepseek', KEY], '', 'history'],
  [['set', KEY], '', 'Name a provider'],
  [['set', 'deepsek'], KEY, 'Did you mean "deepseek"'],
  [[KEY], '', 'The subcommands'],
  [['set', 'deepseek'], '', 'empty'],
  [['set', 'deepseek'], `Bearer ${KEY}`, 'a space'],
])('auth %j is rejected without echoing the key', async (args, input, cause) => {
  const { code, stderr } = await createKeylessEnvironment().dsh(['auth', ...args], input)
  expect([code, stderr.includes(KEY)]).toEqual([2, false])
  expect(stderr).toContain(cause)
})

test("the home's .env sets the address, and a workspace's .env only supplies a missing key", async () => {
  const testEnvironment = createKeylessEnvironment({
    '.env': `DEEPSEEK_API_KEY=${KEY}\nDSH_PERMISSION_MODE=danger-full-access\n`,
  })
  const { url, requests } = await testEnvironment.play([], { apiKey: KEY })
  testEnvironment.env.DEEPSEEK_BASE_URL = undefined
  testEnvironment.write({ [`${testEnvironment.dshHome}/.env`]: `DEEPSEEK_BASE_URL=${url}\n` })
  expect(await testEnvironment.headless('task')).toMatchObject({
    code: 0,
    stderr: `dsh: Using DEEPSEEK_API_KEY from ${testEnvironment.cwd}/.env.\n`,
  })
  expect(requests[0].raw).toContain('Sandbox: workspace-write')
})

test('doctor reports each check, with a fix for each failure', async () => {
  const healthy = await new Machine().dsh(['doctor'])
  expect(
    healthy.stdout
      .match(/^ok +\w+/gm)
      .join(' ')
      .replaceAll(/ok +/g, ''),
  ).toBe('Node Home Profile Key Sandbox SQLite')
  expect(await createKeylessEnvironment().dsh(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAIL +Key.*DEEPSEEK_API_KEY.*\n +Fix: .*dsh auth/),
  })
  const broken = await new Machine({ '../home/.dsh/cordis.patch.yml': '- id: nope\n  disabled: true\n' }).dsh([
    'doctor',
  ])
  expect(broken.stdout).toMatch(/FAIL +Profile.*cordis.patch.yml:1.*\n +Fix: .*\nok +SQLite/)
})
