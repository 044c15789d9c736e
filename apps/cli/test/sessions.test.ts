import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

test('sessions can be listed, searched, shown, exported and deleted', async () => {
  const testEnvironment = new Machine({ 'a.txt': 'contents' })
  const runSessions = (...args) => testEnvironment.dsh(['sessions', ...args])
  expect(await runSessions('list', '--json')).toMatchObject({ code: 0, stdout: '[]\n' })
  await testEnvironment.play([{ calls: [{ name: 'read', args: { file_path: 'a.txt' } }] }, { text: 'Fixed \x1b[2J' }])
  await testEnvironment.headless('修复登录页面')
  await testEnvironment.headless('Another task')

  const [latest, { id }] = JSON.parse((await runSessions('list', '--here', '--json')).stdout)
  expect(latest).toMatchObject({ title: 'Another task', cwd: testEnvironment.cwd, turns: 1 })
  expect((await runSessions()).stdout).toMatch(new RegExp(`Another task\n${id} .* 修复登录页面\n$`))
  expect(JSON.parse((await runSessions('search', '登录', '--json')).stdout)).toMatchObject([
    { id, snippet: '修复登录页面' },
  ])
  expect((await runSessions('show', id)).stdout).toContain(
    '> 修复登录页面\n  read file_path: a.txt\n    → 1 contents\n\nFixed \\x1b[2J\n',
  )
  expect(JSON.parse((await runSessions('show', id, '--json')).stdout).entries.map(({ kind }) => kind)).toEqual([
    'user',
    'call',
    'result',
    'assistant',
  ])
  expect((await runSessions('export', id)).stdout).toMatch(/^# 修复登录页面\n.*1\tcontents/s)
  const root = join(testEnvironment.dshHome, 'sessions')
  const file = readdirSync(root, { recursive: true }).find((name) => name.endsWith(`${id}.jsonl`))
  expect((await runSessions('export', id, '--format', 'jsonl')).stdout).toBe(testEnvironment.read(join(root, file)))

  testEnvironment.write({
    [join(root, file)]: testEnvironment.read(join(root, file)).replace('"tool/call"', 'garbled'),
    '../home/.dsh/storages/workspace.json': '{',
  })
  expect(await runSessions('export', id)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/damaged at line \d+/),
  })
  expect((await runSessions('delete', id)).code).toBe(0)
  expect([(await runSessions('search', '登录')).stdout, (await runSessions('show', id)).code]).toEqual(['', 2])
})

test.each([
  [['lsit'], 'no subcommand'],
  [['show'], 'too few'],
  [['list', '--limit', 'many'], '--limit'],
  [['list', '--bogus'], '--bogus'],
  [['export', 'x', '--format', 'pdf'], 'markdown or jsonl'],
  [['delete', '../../x'], 'no session'],
])('sessions %j is rejected', async (args, cause) => {
  expect(await new Machine().dsh(['sessions', ...args])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(cause),
  })
})

test('a headless run loads no SQLite, and offers the search tool only if it is enabled', async () => {
  const testEnvironment = new Machine({ 'on.yml': '- { id: tool-session-search, disabled: false }' })
  const { requests } = await testEnvironment.play()
  await testEnvironment.headless('task')
  expect(readdirSync(testEnvironment.dshHome, { recursive: true }).filter((name) => name.includes('sqlite'))).toEqual(
    [],
  )
  await testEnvironment.headless('--patch', 'on.yml', 'task')
  expect(requests.map(({ raw }) => raw.includes('session_search'))).toEqual([false, true])
})
