import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { KEY } from './pty.ts'
import { waitForMenu, createCall, waitForIdle, getUserText, startClient } from './start.ts'

const createWriteCall = (name) => createCall('write', { file_path: `../${name}`, content: `inside ${name}\n` })

test('an approval shows the call, and only a choice allows it', async () => {
  const { testEnvironment, pty } = await startClient([createWriteCall('a'), createWriteCall('b'), createWriteCall('c')])
  pty.type('go\r')
  await waitForMenu(pty, /inside a.*Allow this write call/s)
  pty.type('a draft')
  await pty.waitForScreen('a draft')
  pty.type(KEY.down + KEY.up + KEY.enter)
  await waitForMenu(pty, /inside b.*Allow this write call.*a draft/s)
  pty.type(' of why not\r')
  await waitForMenu(pty, /inside c.*Allow this write call/s)
  pty.type(KEY.esc)
  await waitForIdle(pty, 'Interrupted')
  expect(['a', 'b', 'c'].map((name) => existsSync(join(testEnvironment.root, name)))).toEqual([true, false, false])
  expect(getUserText(testEnvironment)).toContain('a draft of why not')
})

test('"always" stores an edited rule, which /permissions lists and revokes', async () => {
  const createGitCall = (command) => createCall('bash', { command, sandbox_permissions: 'danger-full-access' })
  const { pty } = await startClient([createGitCall('git init a'), createGitCall('git version'), { text: 'Both ran' }])
  pty.type('go\r')
  await waitForMenu(pty, /allow: Bash\(git init:\*\).*Allow this bash call/s)
  pty.type(KEY.up + KEY.up + KEY.enter)
  await waitForMenu(pty, 'Type the rule')
  pty.type('Bash(git:*)\r')
  await waitForIdle(pty, 'Both ran')
  pty.type('/permissions\r')
  await waitForIdle(pty, 'allow Bash(git:*) (')
  pty.type('/permissions revoke Bash(git:*)\r')
  await waitForIdle(pty, 'is revoked')
  pty.type('/permissions\r')
  await waitForIdle(pty, 'There are no permission rules')
})

test("a subagent's approval request is displayed with all arguments of its command", async () => {
  const { testEnvironment, pty } = await startClient([
    createCall('subagent', { prompt: 'Do it' }),
    createCall('bash', { command: 'touch ../made', writable_dir: '../home/../', workdir: '.' }),
    { text: 'Child is done' },
    { text: 'All done' },
  ])
  pty.type('go\r')
  await waitForMenu(pty, /\$ touch \.\.\/made.*workdir: "\.".*Allow a subagent's bash call/s)
  pty.type(KEY.up + KEY.enter)
  await waitForIdle(pty, 'All done')
  expect(testEnvironment.model.requests[2].raw).toContain('the user rejected')
})

test('questions take one option, several, or typed text', async () => {
  const options = [{ label: 'Red' }, { label: 'Green', description: 'Like grass' }, { label: 'Blue' }]
  const questions = [
    { id: 'one', question: 'Which one?', options },
    { id: 'many', question: 'Which ones?', options, multiSelect: true },
    { id: 'free', question: 'Why?' },
  ]
  const { testEnvironment, pty } = await startClient([
    createCall('ask_user_question', { questions }),
    { text: 'Thanks' },
  ])
  pty.type('go\r')
  await waitForMenu(pty, 'Like grass')
  pty.type(KEY.down + KEY.enter)
  await waitForMenu(pty, '[ ] Red')
  pty.type(KEY.enter)
  await pty.waitForScreen('[x] Red')
  pty.type(KEY.down + KEY.down + KEY.enter)
  await pty.waitForScreen('[x] Blue')
  pty.type(KEY.down + KEY.enter)
  await pty.waitForScreen('Type your answer')
  pty.type('/just because\r')
  await waitForIdle(pty, 'Thanks')
  expect(testEnvironment.results[0]).toMatch(/Green.*Red.*Blue.*\/just because/s)
})

test('a plan is shown before it is approved, and the to-do list stays in view', async () => {
  const todos = [
    { content: 'Look', status: 'completed' },
    { content: 'Change', status: 'in_progress' },
  ]
  const { pty } = await startClient([
    createCall('exit_plan_mode', { plan: '# Steps\n\n- **Look** first' }),
    createCall('todo_write', { todos }),
    { text: 'Begun' },
  ])
  pty.type(KEY.backTab)
  await pty.waitForScreen(/plan mode$/)
  pty.type('go\r')
  await waitForMenu(pty, /Steps\n\n- Look first\n\nPlan: Carry out this plan\?\n→ Approve/)
  pty.type(KEY.enter)
  await waitForIdle(pty, 'Begun')
  expect(pty.screen).toMatch(/\[x\] Look\n\[>\] Change\n─.*workspace-write$/s)
})

const createNumberedLines = (word) => Array.from({ length: 60 }, (_, index) => `// ${word} ${index}`)

test('a program to approve is printed in full on a small screen', async () => {
  const code = [...createNumberedLines('line'), 'return { apply() {} }'].join('\n')
  const { pty } = await startClient(
    [
      createCall('cordis_define', { name: 'mine', description: 'Mine', code }),
      createCall('cordis_run', { name: 'mine' }),
    ],
    {},
    ['--preset', 'cordis'],
  )
  pty.type('go\r')
  await waitForMenu(pty, 'Allow this cordis_run call?')
  expect(pty.text).toMatch(/\n\? .*outside\s+the\s+sandbox/s)
  expect(pty.text).toContain(code.replaceAll(/^/gm, '  │ '))
})

test('a long question is printed in full', async () => {
  const question = createNumberedLines('part').join('\n')
  const { pty } = await startClient([createCall('ask_user_question', { questions: [{ id: 'one', question }] })])
  pty.type('go\r')
  await waitForMenu(pty, 'Type your answer')
  expect(pty.text).toContain(`? ${question.replaceAll('\n', '\n  ')}`)
})
