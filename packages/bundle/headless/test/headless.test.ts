import { Machine, waitUntil } from '@dsh/testkit'
import { describe, expect, test } from 'vitest'

const createCall = (name, args) => ({ calls: [{ name, args }] })
const createBashCall = (command) => createCall('bash', { command })
const HEADLESS = ['--profile', 'headless']
const getSentTask = ({ model }) => model.requests[0].messages.at(-1).content

test('it reads, edits and tests a file, and prints only the answer', async () => {
  const testEnvironment = new Machine({
    'add.mjs': 'export const add = (a, b) => a - b\n',
    'AGENTS.md': 'Use no tabs.',
  })
  const { requests, rejections } = await testEnvironment.play([
    { text: 'Looking.', reasoning: 'Hm.', ...createCall('read', { file_path: 'add.mjs' }) },
    createCall('edit', { file_path: 'add.mjs', old_string: 'a - b', new_string: 'a + b' }),
    createBashCall(`node -e "import('./add.mjs').then(({ add }) => console.log('sum', add(20, 22)))"`),
    { text: 'Fixed.' },
  ])
  expect(await testEnvironment.headless('Fix', 'it.')).toMatchObject({ code: 0, stdout: 'Fixed.\n', stderr: '' })
  expect([getSentTask(testEnvironment), rejections]).toEqual(['Fix it.', []])
  expect(testEnvironment.results[2]).toContain('sum 42')
  expect(requests[0].raw).toContain('Use no tabs.')
  expect(Buffer.byteLength(requests[0].raw)).toBeLessThanOrEqual(10_240)
})

test('the built-in example runs without a key, twice', async () => {
  const testEnvironment = new Machine()
  delete testEnvironment.env.DEEPSEEK_API_KEY
  for (const _ of [1, 2]) {
    expect(await testEnvironment.headless('--model', 'replay/example', 'Fix it.')).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/script/i),
    })
  }
})

test('--model and --effort reach the request', async () => {
  const testEnvironment = new Machine()
  const { requests } = await testEnvironment.play()
  await testEnvironment.headless('--model', 'org/some-model', '--effort', 'max', 'task')
  await testEnvironment.headless('--model', 'deepseek-official/deepseek-v4-pro', 'task')
  expect(requests).toMatchObject([{ model: 'org/some-model', reasoning_effort: 'max' }, { model: 'deepseek-v4-pro' }])
})

describe('piped input', () => {
  test.each([
    [['Review.'], '\uFEFFa diff\n', 'Review.\n\n<stdin>\na diff\n</stdin>'],
    [[], 'The task.', 'The task.'],
    [['--', '--odd task'], '\n', '--odd task'],
  ])('with %j', async (args, input, task) => {
    const testEnvironment = new Machine()
    await testEnvironment.play()
    await testEnvironment.dsh([...HEADLESS, ...args], input)
    expect(getSentTask(testEnvironment)).toBe(task)
  })

  test('an idle pipe times out with a notice, unless - is passed', async () => {
    const [withTimeout, withoutTimeout] = [new Machine(), new Machine()]
    await Promise.all([withTimeout.play(), withoutTimeout.play()])
    const waiting = withoutTimeout.start([...HEADLESS, '-'])
    expect(await withTimeout.start([...HEADLESS, 'task']).ended).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Add -'),
    })
    waiting.child.stdin.end('late')
    expect(await waiting.ended).toMatchObject({ code: 0, stderr: '' })
    expect(getSentTask(withoutTimeout)).toBe('late')
  })

  test.each([
    ['4 MiB', Buffer.alloc(5 * 2 ** 20, 'a')],
    ['not UTF-8', Buffer.from('text', 'utf16le')],
  ])('invalid input is rejected: %s', async (cause, input) => {
    expect(await new Machine().dsh([...HEADLESS, 'task'], input)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    })
  })
})

describe('exit codes', () => {
  test.each([
    [[], 'no task'],
    [['--bogus', 'task'], '--bogus'],
    [['--max-steps', '0', 'task'], '--max-steps'],
    [['--timeout', 'soon', 'task'], '--timeout'],
    [['--model=', 'task'], '--model'],
    [['--effort', 'huge', 'task'], 'huge'],
    [['--model', 'replay/missing.yml', 'task'], 'missing.yml'],
    [['--continue', 'task'], 'no session to continue'],
    [['--resume', 'nope', 'task'], 'no session nope'],
  ])('%j is a usage error', async (args, cause) => {
    const { code, stdout, stderr } = await new Machine().headless(...args)
    expect([code, stdout]).toEqual([2, ''])
    expect(stderr).toContain(cause)
    expect(stderr.trim().split('\n').length).toBeLessThanOrEqual(4)
  })

  test('a missing key is reported with its variable name', async () => {
    const testEnvironment = new Machine()
    delete testEnvironment.env.DEEPSEEK_API_KEY
    expect(await testEnvironment.headless('task')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('DEEPSEEK_API_KEY'),
    })
  })

  test.each([
    [[], () => ({ status: 402, json: { error: { message: 'Insufficient Balance' } } }), 1, 'Insufficient Balance'],
    [[], () => ({ text: 'half', finish: 'length' }), 3, 'output limit'],
    [['--max-steps', '2'], () => createBashCall('true'), 3, '2 steps'],
    [['--max-cost', '0.0001'], () => createBashCall('true'), 3, '$0.0001'],
    [['--timeout', '0.5'], () => createBashCall('sleep 60'), 3, '0.5 s'],
  ])('an incomplete run reports its cause (%#)', async (args, script, code, cause) => {
    const testEnvironment = new Machine()
    await testEnvironment.play(script)
    expect(await testEnvironment.headless(...args, 'task')).toMatchObject({
      code,
      stderr: expect.stringContaining(cause),
    })
  })
})

describe('sessions', () => {
  const parseResult = ({ stdout }) => JSON.parse(stdout.trimEnd().split('\n').at(-1))

  test('--json prints one record a line, and ends with the result', async () => {
    const testEnvironment = new Machine()
    await testEnvironment.play([createBashCall('true'), { text: 'a\u2028b' }])
    const run = await testEnvironment.headless('--json', 'task')
    const records = run.stdout
      .trimEnd()
      .split(/[\n\u2028]/)
      .map((line) => JSON.parse(line))
    expect(records.slice(0, -1).map(({ seq }) => seq)).toEqual([...records.slice(1).keys()])
    expect(parseResult(run)).toMatchObject({
      type: 'result',
      reason: 'completed',
      text: 'a\u2028b',
      usage: { costUsd: expect.any(Number) },
    })
    expect(parseResult(run).usage.cacheReadTokens).toBeGreaterThan(0)
  })

  test('--continue, --resume and --fork each extend the previous request', async () => {
    const testEnvironment = new Machine()
    const { requests } = await testEnvironment.play()
    const { sessionId } = parseResult(await testEnvironment.headless('--json', 'one'))
    await testEnvironment.headless('--continue', 'two')
    const fork = parseResult(await testEnvironment.headless('--resume', sessionId, '--fork', '--json', 'aside'))
    await testEnvironment.headless('--resume', sessionId, 'three')
    const tasks = requests.map(({ messages }) =>
      messages.map(({ content }) => content).filter((text) => /^\w+$/.test(text) && text !== 'done'),
    )
    expect(tasks).toEqual([['one'], ['one', 'two'], ['one', 'two', 'aside'], ['one', 'two', 'three']])
    expect(requests[3].messages.slice(0, requests[1].messages.length)).toEqual(requests[1].messages)
    expect(fork.sessionId).not.toBe(sessionId)
  })

  test('--before-turn removes text that the provider rejects', async () => {
    const testEnvironment = new Machine()
    const providerError = { status: 400, json: { error: { message: 'Content Exists Risk' } } }
    const { requests } = await testEnvironment.play(({ raw }) => (raw.includes('marker') ? providerError : undefined))
    await testEnvironment.headless('first')
    expect((await testEnvironment.headless('--continue', 'marker')).stderr).toContain('--continue --before-turn 2')
    expect((await testEnvironment.headless('--continue', '--before-turn', '2', 'second')).code).toBe(0)
    expect(
      requests
        .at(-1)
        .messages.slice(-3)
        .map(({ content }) => content),
    ).toEqual(['first', 'done', 'second'])
  })

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ])('a session in use can be forked but not written, and %s leaves it resumable', async (signal, code) => {
    const testEnvironment = new Machine()
    await testEnvironment.play([createBashCall('touch started; sleep 60')])
    const run = testEnvironment.start([...HEADLESS, 'task'])
    run.child.stdin.end()
    await waitUntil(() => testEnvironment.read('started'))
    expect(await testEnvironment.headless('--continue', 'butt in')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('in use'),
    })
    expect((await testEnvironment.headless('--continue', '--fork', 'aside')).code).toBe(0)
    run.child.kill(signal)
    expect(await run.ended).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(signal) })
    expect((await testEnvironment.headless('--continue', 'go on')).code).toBe(0)
    expect([testEnvironment.results.length, testEnvironment.model.rejections]).toEqual([1, []])
  })
})

test('on a terminal it shows progress and totals, and escapes control sequences from the model', async () => {
  const testEnvironment = new Machine()
  await testEnvironment.play([
    { text: 'Trying \x1b[2J', ...createBashCall('echo hi') },
    createCall('read', { file_path: 'missing' }),
    createBashCall('exit 3'),
    { text: 'Done \x1b]0;x\x07' },
  ])
  const inTerminal = ['python3', '-c', 'import pty, sys; pty.spawn(sys.argv[1:])']
  const { stdout } = await testEnvironment.start([...HEADLESS, 'task'], inTerminal).ended
  expect(stdout).toMatch(
    /Trying \\x1b\[2J.*✓.* \$ echo hi.*✗.*missing.*✗\S* \$ exit 3.*Done \\x1b\]0;x\\x07.*tokens in \(\d+% cache hits\).*\$0\.\d+/s,
  )
})

test('on a terminal it shows the calls that a program makes', async () => {
  const testEnvironment = new Machine()
  const code = `await tools.bash({ command: 'echo hi' }); await tools.read({ file_path: 'missing' }).catch(() => {})`
  await testEnvironment.play([createCall('run_code', { code, description: 'Look around' })])
  const inTerminal = ['python3', '-c', 'import pty, sys; pty.spawn(sys.argv[1:])']
  const { stdout } = await testEnvironment.start([...HEADLESS, '--preset', 'code', 'task'], inTerminal).ended
  expect(stdout).toMatch(/ {2}\S*✓\S* \$ echo hi.* {2}\S*✗.*missing.*✓.*Look around/s)
})
