import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

const createSubagentCall = (prompt, extraArgs) => ({ name: 'subagent', args: { prompt, ...extraArgs } })
const createBashCall = (command) => ({ name: 'bash', args: { command } })
const getLastContent = ({ messages }) => messages.at(-1).content
const parseChildId = (text) => /subagent ([\w-]{36})/.exec(text)[1]

/** Selects a reply by the prefix of each request's last message, and echoes any other message. */
async function createFixture(replies, patch = '') {
  const testEnvironment = new Machine({ '../home/.dsh/cordis.patch.yml': patch })
  await testEnvironment.play((request) => {
    const lastContent = getLastContent(request)
    const key = Object.keys(replies).find((prefix) => lastContent.startsWith(prefix))
    const reply = replies[key] ?? { text: `Heard: ${lastContent}` }
    return typeof reply === 'function' ? reply(request) : reply
  })
  return testEnvironment
}

test('children run concurrently on the selected model, and only a fork receives the conversation', async () => {
  let releaseBarrier
  const barrier = new Promise((resolve) => (releaseBarrier = resolve))
  const childRequests = {}
  const createChildResponder = (name) => async (request) => {
    childRequests[name] = request
    if (childRequests.fresh && childRequests.forked) releaseBarrier()
    await barrier
    return { text: `${name} answer` }
  }
  const testEnvironment = await createFixture({
    Go: { calls: [createSubagentCall('fresh task'), createSubagentCall('forked task', { fork: true })] },
    fresh: createChildResponder('fresh'),
    forked: createChildResponder('forked'),
  })
  expect(await testEnvironment.headless('--model', 'deepseek-pro', 'Go, codeword kiwi')).toMatchObject({ code: 0 })
  expect(testEnvironment.results).toEqual([
    expect.stringContaining('fresh answer'),
    expect.stringContaining('forked answer'),
  ])
  expect([childRequests.fresh, childRequests.forked].map(({ model, raw }) => [model, raw.includes('kiwi')])).toEqual([
    ['deepseek-pro', false],
    ['deepseek-pro', true],
  ])
  const [first] = testEnvironment.model.requests
  expect([childRequests.forked.tools, childRequests.forked.messages.slice(0, first.messages.length)]).toEqual([
    first.tools,
    first.messages,
  ])
  expect((await testEnvironment.dsh(['sessions', 'list', '--json'])).stdout.match(/"id"/g)).toHaveLength(1)
})

test('the run awaits a background child and counts its usage', async () => {
  const testEnvironment = await createFixture({
    Go: { calls: [createSubagentCall('slow task', { run_in_background: true })] },
    slow: () => sleep(200, { text: 'slow answer' }),
  })
  const { code, stdout } = await testEnvironment.headless('--json', 'Go')
  const events = stdout.trim().split('\n').map(JSON.parse)
  expect(code).toBe(0)
  expect(events.at(-1).text).toMatch(/completed\]\nslow answer/)
  expect(stdout).toContain('"purpose":"subagent"')
})

test('a finished child resumes with its history after a restart, but only for its parent', async () => {
  const createFollowUp = () => ({ calls: [{ name: 'send_message', args: { subagent_id: id, message: 'and then?' } }] })
  const testEnvironment = await createFixture({
    Go: { calls: [createSubagentCall('remember plum')] },
    Ask: createFollowUp,
    'and then': ({ raw }) => ({ text: raw.includes('remember plum') ? 'still plum' : 'forgot' }),
  })
  const id = parseChildId((await testEnvironment.headless('Go')).stdout)
  expect((await testEnvironment.headless('--continue', 'Ask')).stdout).toContain('still plum')
  expect((await testEnvironment.headless('Ask')).stdout).toContain("not one of this session's subagents")
})

test('a missing or invalid structured answer is requested again', async () => {
  const createOutputCall = (value) => ({ calls: [{ name: 'structured_output', args: { value } }] })
  const testEnvironment = await createFixture({
    Go: { calls: [createSubagentCall('count', { output_schema: { type: 'array', items: { type: 'integer' } } })] },
    'Give your answer': createOutputCall(['one']),
    'Error: invalid': createOutputCall([1, 2]),
  })
  expect((await testEnvironment.headless('Go')).stdout).toMatch(/completed\]\n\[1,2\]/)
})

test.each([
  ['--permission', 'read-only', 'Go'],
  ['--plan', 'Go'],
])('a child inherits the restrictions of its parent: %s', async (...args) => {
  const write = { name: 'write', args: { file_path: 'b', content: '' } }
  const testEnvironment = await createFixture({
    Go: { calls: [createSubagentCall('touch')] },
    touch: { calls: [createBashCall('touch a'), write] },
  })
  await testEnvironment.headless(...args)
  expect(testEnvironment.model.requests).toHaveLength(4)
  expect(['a', 'b'].filter((name) => existsSync(join(testEnvironment.cwd, name)))).toEqual([])
})

test('recursive children reach maxDepth and maxTotal', async () => {
  const fanOutReply = { calls: Array.from({ length: 5 }, () => createSubagentCall('Go')) }
  const testEnvironment = await createFixture(
    { Go: fanOutReply },
    '- { id: subagent, config: { maxTotal: 12, maxConcurrent: 2 } }',
  )
  expect((await testEnvironment.headless('Go')).code).toBe(0)
  const { requests } = testEnvironment.model
  expect(requests.filter((request) => getLastContent(request) === 'Go')).toHaveLength(13)
  const requestBodies = requests.map(({ raw }) => raw).join()
  expect(requestBodies).toContain('may nest only 2 deep')
  expect(requestBodies).toContain('may start only 12 subagents')
})

test("the parent's token limit stops a child in an infinite loop", async () => {
  const testEnvironment = new Machine()
  await testEnvironment.play((_, step) => ({
    calls: [step ? { name: 'glob', args: { pattern: '*' } } : createSubagentCall('loop')],
  }))
  const { code, stderr } = await testEnvironment.headless('--max-tokens', '10000', 'Go')
  expect([code, testEnvironment.model.requests.length < 10]).toEqual([3, true])
  expect(stderr).toContain('10000 tokens')
})

test('follow-ups to one child in one reply are each answered', async () => {
  const createMessageCall = (subagent_id, message) => ({ name: 'send_message', args: { subagent_id, message } })
  const testEnvironment = await createFixture({
    Go: { calls: [createSubagentCall('task')] },
    '[subagent': (request) => {
      const lastContent = getLastContent(request)
      return lastContent.endsWith('task')
        ? {
            calls: [
              createMessageCall(parseChildId(lastContent), 'x'),
              createMessageCall(parseChildId(lastContent), 'y'),
            ],
          }
        : { text: 'Done.' }
    },
  })
  await testEnvironment.headless('Go')
  expect(testEnvironment.results.map((text) => text.split('\n')[1])).toEqual(['Heard: task', 'Heard: x', 'Heard: y'])
})

test('many children in one reply print no warning', async () => {
  const calls = [false, true].flatMap((run_in_background) =>
    Array(12).fill(createSubagentCall('slow', { run_in_background })),
  )
  const testEnvironment = await createFixture({ Go: { calls }, slow: () => sleep(50, { text: 'ok' }) })
  expect(await testEnvironment.headless('Go')).toMatchObject({ code: 0, stderr: '' })
})

test.each(['SIGINT', 'SIGKILL'])(
  'after %s, a resumed parent is notified once that its child was aborted',
  async (signal) => {
    const testEnvironment = await createFixture({
      Go: { calls: [createSubagentCall('endless', { run_in_background: true })] },
      endless: { hang: true },
    })
    const run = testEnvironment.start(['--profile', 'headless', 'Go'])
    run.child.stdin.end()
    await expect.poll(() => testEnvironment.model.requests).toHaveLength(3)
    run.child.kill(signal)
    await run.ended
    for (const prompt of ['Next', 'Again']) await testEnvironment.headless('--continue', prompt)
    expect(testEnvironment.model.requests.at(-1).raw.match(/: aborted\]/g)).toHaveLength(1)
  },
)

test('a key that a program has read does not reach a child', async () => {
  const code = `const { lines } = await tools.read({ file_path: 'config' })
    const { id } = await tools.subagent({ prompt: 'Check ' + lines })
    await tools.send_message({ subagent_id: id, message: 'And ' + lines })`
  const testEnvironment = await createFixture({ Go: { calls: [{ name: 'run_code', args: { code } }] } })
  const key = testEnvironment.env.DEEPSEEK_API_KEY
  testEnvironment.write({ config: key })
  await testEnvironment.headless('--preset', 'code', 'Go')
  expect(testEnvironment.model.requests.map(({ raw }) => raw.includes(key))).toEqual([false, false, false, false])
})

test('a child gives a structured answer in plan mode', async () => {
  const testEnvironment = await createFixture({
    Go: { calls: [createSubagentCall('count', { output_schema: { type: 'integer' } })] },
    count: { calls: [{ name: 'structured_output', args: { value: 7 } }] },
  })
  expect((await testEnvironment.headless('--plan', 'Go')).stdout).toMatch(/completed\]\n7/)
})

/** Installs a plugin that starts a child with `traits` before the first step. */
async function startWithTraits(traits, replies = {}) {
  const testEnvironment = await createFixture(replies, '- insert: [{ id: reviewer, name: ./reviewer.mjs }]')
  testEnvironment.write({
    '../home/.dsh/reviewer.mjs': `export const inject = ['subagents']
      export function apply(ctx) {
        ctx.on('agent/pre-step', async ({ agent, signal }, next) => {
          if (agent.session.header.origin) return next()
          const request = { prompt: [{ type: 'text', text: 'review' }], parent: agent, signal }
          const run = await ctx.subagents.start('spawn', { ...request, ...${JSON.stringify(traits)} })
          await run.result.finally(run.dispose)
          return next()
        })
      }`,
  })
  return testEnvironment
}

test("a filter hides the preset's own tools too, from the child and from its children", async () => {
  const allow = ['read', 'subagent']
  const testEnvironment = await startWithTraits(
    { toolFilter: { allow } },
    { review: { calls: [createSubagentCall('look')] } },
  )
  expect(await testEnvironment.headless('--preset', 'code', 'Go')).toMatchObject({ code: 0, stderr: '' })
  const offered = testEnvironment.model.requests.map(({ tools }) => tools.map((tool) => tool.function.name))
  expect(offered).toEqual([allow, allow, allow, ['run_code']])
})

test("a persona replaces the preset's persona", async () => {
  const testEnvironment = await startWithTraits({ persona: 'You review code.' })
  expect(await testEnvironment.headless('--preset', 'minimal', 'Go')).toMatchObject({ code: 0, stderr: '' })
  expect(testEnvironment.model.requests[0].messages[0].content).toBe('You review code.')
})
