import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { toJsonLines, runPromptAsCommand, getPrompt, parseResults, createBatchFixture } from './fixture.ts'

const runGit = (cwd, args, input) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args.split(' ')], { cwd, input })
const indexResultsById = (run) => Object.fromEntries(parseResults(run).map((result) => [result.id, result]))

test('each task runs in a separate copy, is verified, and produces a diff that applies', async () => {
  const { testEnvironment, runBatch } = await createBatchFixture([
    { id: 'good', prompt: "echo two >>a.txt; printf 'caf\\xe9\\r\\n' >new.txt", verify: 'grep two a.txt' },
    { id: 'bad', prompt: 'cat a.txt', verify: 'grep two a.txt' },
    { id: 7, prompt: 'true', limits: { maxSteps: 1 } },
  ])
  const run = await runBatch()
  const { good, bad, 7: limited } = indexResultsById(run)
  expect(run.stderr).toMatch(/^3 of 3 tasks done, 1 of 2 passed \(50%\), \d+ tokens, \$0\.\d+\n$/)
  expect([run.code, good.passed, bad.passed, limited.passed, limited.reason]).toEqual([0, true, false, null, 'limit'])
  expect(bad).toMatchObject({ reason: 'completed', answer: 'one', diff: '', verify: { exitCode: 1 } })
  expect(readFileSync(good.log, 'utf8')).toContain('"tool/result"')
  expect([testEnvironment.read('project/a.txt'), readdirSync(`${testEnvironment.root}/copies`)]).toEqual(['one\n', []])

  runGit(join(testEnvironment.cwd, 'project'), 'apply', good.diff)
  expect(testEnvironment.read('project/a.txt')).toBe('one\ntwo\n')
  expect(readFileSync(join(testEnvironment.cwd, 'project/new.txt'), 'latin1')).toBe('café\r\n')
})

test('a diff includes ignored tracked files, and the files of existing and new nested repositories', async () => {
  const changes = 'for f in dist/kept lib/dist/kept lib/b.txt dist/junk notes.md; do echo more >>$f; done'
  const { testEnvironment, runBatch } = await createBatchFixture([
    { id: 'all', prompt: `${changes}; git init -q new; git init -q new/inner; echo x >new/inner/c.txt` },
    { id: 'none', prompt: 'true' },
    { id: 'huge', prompt: 'seq 3000000 >big' },
  ])
  const project = join(testEnvironment.cwd, 'project')
  testEnvironment.write({ 'project/lib/b.txt': 'b\n', '../home/.config/git/ignore': 'notes.md' })
  for (const directory of [project, `${project}/lib`]) {
    testEnvironment.write({ [`${directory}/.gitignore`]: 'dist', [`${directory}/dist/kept`]: 'kept\n' })
    for (const args of ['init -q', 'add -f dist', 'commit -qm one']) runGit(directory, args)
  }
  const { all, none, huge } = indexResultsById(await runBatch())
  const changed = ['dist/kept', 'lib/b.txt', 'lib/dist/kept', 'new/inner/c.txt', 'notes.md']
  expect(all.diff.match(/(?<=^diff --git a\/)\S+/gm)).toEqual(changed)
  expect([none.reason, none.diff, huge.problem]).toEqual(['completed', '', expect.stringContaining('over 16 MiB')])
  runGit(project, 'apply', all.diff)
  expect(testEnvironment.read('project/lib/dist/kept')).toBe('kept\nmore\n')
})

test('a copy preserves modification times', async () => {
  const { testEnvironment, runBatch } = await createBatchFixture([
    { id: 'a', prompt: 'true', verify: 'test a.txt -nt z.out' },
  ])
  testEnvironment.write({ 'project/z.out': '' })
  utimesSync(join(testEnvironment.cwd, 'project/z.out'), 1000, 1000)
  expect(parseResults(await runBatch())).toMatchObject([{ passed: true }])
})

test('a copy preserves modes, symlinks and empty directories, and is not created inside its source', async () => {
  const verify = 'bin/run && test "$(readlink link)" = ../gone && test -d empty'
  const { testEnvironment, runBatch } = await createBatchFixture([
    { id: 'kept', prompt: 'true', verify },
    { id: 'inside', prompt: 'true', workspace: '..' },
  ])
  testEnvironment.write({ 'project/bin/run': '#!/bin/sh\n' })
  execFileSync('sh', ['-c', 'chmod +x bin/run; ln -s ../gone link; mkdir empty'], {
    cwd: `${testEnvironment.cwd}/project`,
  })
  const { kept, inside } = indexResultsById(await runBatch())
  expect([kept.passed, kept.diff, inside.problem]).toEqual([true, '', expect.stringContaining('workDir')])
})

test('a git workspace is checked out at its ref, and is isolated from the source and from secrets', async () => {
  const { testEnvironment, runBatch } = await createBatchFixture([])
  const project = join(testEnvironment.cwd, 'project')
  for (const args of ['init -q', 'add .', 'commit -qm one', 'tag old', 'update-ref refs/pull/1/head HEAD'])
    runGit(project, args)
  testEnvironment.write({ 'project/a.txt': 'two\n', '../home/.ssh/id': 'secret' })
  runGit(project, 'commit -qam two')
  testEnvironment.write({
    'tasks.jsonl': toJsonLines([
      {
        id: 'ref',
        prompt: 'cat a.txt',
        workspace: { git: `file://${project}`, ref: 'old' },
        verify: `touch ${project}/x`,
      },
      { id: 'pull', prompt: 'cat a.txt', workspace: { git: project, ref: 'refs/pull/1/head' } },
      { id: 'keys', prompt: 'cat id', workspace: '~/.ssh' },
      { id: 'home', prompt: 'cat .ssh/id', workspace: '~' },
      { id: 'gone', prompt: 'true', workspace: { git: project, ref: 'nope' } },
    ]),
  })
  const run = await runBatch()
  const { ref, pull, keys, home, gone } = indexResultsById(run)
  expect(pull.answer).toBe('one')
  expect([run.code, ref.answer, ref.passed, existsSync(`${project}/x`)]).toEqual([1, 'one', false, false])
  expect([keys.problem, home.answer, gone.problem].join('\n')).toMatch(
    /sandbox denies read access.*No such file.*git failed.*nope/s,
  )
})

test('a killed batch resumes, and reruns a finished task only after an edit or with --fresh', async () => {
  let isHanging = true
  const script = (request) =>
    isHanging && getPrompt(request) === 'echo b' ? { hang: true } : runPromptAsCommand(request)
  const { testEnvironment, startDsh, runBatch } = await createBatchFixture(
    ['a', 'b'].map((id) => ({ id, prompt: `echo ${id}` })),
    script,
  )
  const countRequests = (prompt) =>
    testEnvironment.model.requests.filter(({ messages }) => messages.at(-1).content === prompt).length
  const first = startDsh('tasks.jsonl')
  await expect.poll(() => parseResults(first)).toHaveLength(1)
  expect((await runBatch()).stderr).toContain('another dsh is running')
  first.child.kill('SIGKILL')
  await first.ended
  isHanging = false

  expect(parseResults(await runBatch()).map(({ answer }) => answer)).toEqual(['a', 'b'])
  testEnvironment.write({ 'tasks.jsonl': testEnvironment.read('tasks.jsonl').replace('echo b', 'echo c') })
  expect([parseResults(await runBatch()).map(({ answer }) => answer), countRequests('echo a')]).toEqual([['a', 'c'], 1])
  await runBatch('--fresh')
  expect(countRequests('echo a')).toBe(2)
})

test('the budget aborts running tasks, and includes the usage of previous runs', async () => {
  const createLoopReply = () => ({ calls: [{ name: 'glob', args: { pattern: '*' } }] })
  const { testEnvironment, runBatch } = await createBatchFixture(
    ['a', 'b', 'c'].map((id) => ({ id, prompt: 'loop' })),
    createLoopReply,
  )
  expect(await runBatch('--max-cost', '0.002')).toMatchObject({
    code: 3,
    stdout: '',
    stderr: expect.stringContaining('$0.002'),
  })
  const { length } = testEnvironment.model.requests
  expect([(await runBatch('--max-cost', '0.002')).code, testEnvironment.model.requests.length]).toEqual([3, length])
})

test('an unpriced model is detected in a batch that also has a priced model', async () => {
  const { runBatch } = await createBatchFixture([
    { id: 'priced', prompt: 'true' },
    { id: 'unpriced', prompt: 'true', model: 'homemade' },
  ])
  const { code, stderr } = await runBatch('--max-cost', '5', '--concurrency', '1')
  expect([code, stderr]).toEqual([3, expect.stringMatching(/cost unknown, but over \$.*prices are not known/s)])
  expect((await runBatch()).code).toBe(0)
})

test('a rate limit is retried regardless of maxRetries', async () => {
  const limited = { status: 429, json: { error: { message: 'slow down' } } }
  const { testEnvironment, startDsh } = await createBatchFixture([{ id: 'a', prompt: 'x' }], [limited, limited])
  testEnvironment.write({ 'p.yml': '- { id: llm-retry, config: { maxRetries: 0 } }' })
  expect(parseResults(await startDsh('--patch', 'p.yml', 'tasks.jsonl').ended)).toMatchObject([{ reason: 'completed' }])
})

test('a missing API key is rejected at startup, and finished results are kept', async () => {
  const { testEnvironment, runBatch } = await createBatchFixture([{ id: 'a', prompt: 'echo a' }])
  await runBatch()
  delete testEnvironment.env.DEEPSEEK_API_KEY
  const expectedFailure = {
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/^dsh: .*"[ab]".*dsh auth set deepseek/),
  }
  expect(await runBatch('--fresh')).toMatchObject(expectedFailure)
  expect(parseResults(await runBatch())).toMatchObject([{ answer: 'a' }])
  testEnvironment.write({
    'tasks.jsonl': testEnvironment.read('tasks.jsonl') + toJsonLines([{ id: 'b', prompt: 'x', workspace: 'project' }]),
  })
  expect(await runBatch()).toMatchObject(expectedFailure)
})

const TASK = '{"id":"a","prompt":"true","workspace":"project"'

test('a byte order mark, CRLF and blank lines are accepted', async () => {
  const { testEnvironment, runBatch } = await createBatchFixture([])
  testEnvironment.write({ 'tasks.jsonl': `\uFEFF${TASK}}\r\n\r\n` })
  expect(parseResults(await runBatch())).toMatchObject([{ id: 'a', reason: 'completed' }])
})

test.each([
  [`${TASK}}\n${TASK}}`, [], 'tasks.jsonl:2: line 1 has the same id'],
  [`${TASK},"verfy":"x"}`, [], 'Did you mean "verify"?'],
  [`${TASK},"permission":"danger-full-access"}`, [], 'unknown task key "permission"'],
  [`${TASK}},`, [], 'tasks.jsonl:1: invalid JSON'],
  [
    '{"id":"a","prompt":"x","workspace":"https://me:hunter2@example.invalid/a.git"}',
    [],
    'must not contain credentials',
  ],
  ['', [], 'the file contains no tasks'],
  [`${TASK},"model":"anthropic/any"}`, [], 'dsh auth set anthropic'],
  [`${TASK}}`, ['--preset', 'nope'], 'nope'],
  [`${TASK}}`, ['--concurrency', '0'], '--concurrency must be a whole number above 0'],
  [`${TASK}}`, ['--queue', 'redis://127.0.0.1:1', '--allow-network'], 'belongs to each worker'],
  [`${TASK}}`, ['--queue', 'redis://:hunter2@127.0.0.1:1'], 'cannot use Redis at 127.0.0.1:1'],
])('%s %s is rejected before any task runs', async (text, args, expectedMessage) => {
  const { testEnvironment, runBatch } = await createBatchFixture([])
  testEnvironment.write({ 'tasks.jsonl': text })
  const { code, stderr } = await runBatch(...args)
  expect([code, stderr, testEnvironment.model.requests]).toEqual([2, expect.stringContaining(expectedMessage), []])
  expect(stderr).not.toContain('hunter2')
})
