import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { startEditorSession, selectOption, startEditor } from './editor.ts'

const createCall = (name, args) => ({ calls: [{ name, args }] })
const createWriteCall = (file_path) => createCall('write', { file_path, content: 'x' })
const filterExistingFiles = (testEnvironment, ...names) =>
  names.filter((name) => existsSync(join(testEnvironment.cwd, name)))
const getCurrentValues = (options) => Object.fromEntries(options.map(({ id, currentValue }) => [id, currentValue]))

test('a call runs only if an offered allow option is selected', async () => {
  const testEnvironment = new Machine()
  const names = ['rejected', 'invented', 'broken', 'cancelled', 'once', 'session', 'later']
  const editor = await startEditorSession(testEnvironment, names.map(createWriteCall))
  const answers = [
    selectOption('rejected'),
    selectOption('allowed-always'),
    () => Promise.reject(new Error('no dialog')),
    () => ({ outcome: { outcome: 'cancelled' } }),
    selectOption('allowed-once'),
    selectOption('allowed-session'),
  ]
  editor.onRequest = () => answers.shift()()
  await editor.request('session/set_mode', { modeId: 'read-only' })
  expect(await editor.prompt('Write')).toBe('end_turn')

  expect(filterExistingFiles(testEnvironment, ...names)).toEqual(['once', 'session', 'later'])
  expect(editor.requests).toHaveLength(6)
  expect(editor.requests[0]).toMatchObject({
    toolCall: { toolCallId: editor.getCalls()[0].toolCallId, content: [{ type: 'content' }, { type: 'diff' }] },
    options: [{ kind: 'allow_once' }, { kind: 'allow_always' }, { kind: 'reject_once' }],
  })
  expect(editor.getUpdates('current_mode_update').at(-1)).toMatchObject({ currentModeId: 'workspace-write' })
  await editor.quit()
})

test('a cancel withdraws a request that is never answered', async () => {
  const testEnvironment = new Machine()
  const editor = await startEditorSession(testEnvironment, [createWriteCall('../outside')])
  let requestSignal
  editor.onRequest = ({ signal }) => new Promise(() => ((requestSignal = signal), void editor.cancel()))
  expect(await editor.prompt('Write')).toBe('cancelled')
  await expect.poll(() => requestSignal.aborted).toBe(true)
  expect(filterExistingFiles(testEnvironment, '../outside')).toEqual([])
  await editor.quit()
  expect(editor.run.stderr).toBe('')
})

test("a subagent's calls and requests show in the session that started it", async () => {
  const testEnvironment = new Machine()
  const script = [
    createCall('subagent', { prompt: 'Write it' }),
    createWriteCall('child.txt'),
    { text: 'Private.' },
    { text: 'Done.' },
  ]
  const editor = await startEditorSession(testEnvironment, script)
  editor.onRequest = selectOption('allowed-once')
  await editor.request('session/set_mode', { modeId: 'read-only' })
  await editor.prompt('Delegate')
  const title = 'Subagent: Write child.txt'
  expect(editor.requests).toMatchObject([{ sessionId: editor.sessionId, toolCall: { title } }])
  expect(editor.getCalls()).toMatchObject([{ name: 'subagent' }, { title, status: 'completed' }])
  expect([filterExistingFiles(testEnvironment, 'child.txt'), editor.getText()]).toEqual([['child.txt'], 'Done.'])
  await editor.quit()
})

test('plan mode persists across a reload until the plan is approved', async () => {
  const testEnvironment = new Machine()
  const propose = createCall('exit_plan_mode', { plan: '# The plan' })
  const first = await startEditorSession(testEnvironment, [
    createWriteCall('early'),
    propose,
    propose,
    createWriteCall('late'),
  ])
  first.onRequest = selectOption('skip')
  await first.request('session/set_config_option', { configId: 'mode', value: 'plan' })
  await first.prompt('Plan it')
  expect(first.getCalls()[1].content[0]).toMatchObject({ content: { text: '# The plan' } })
  await first.quit()

  const editor = await startEditor(testEnvironment)
  expect((await editor.load(first.sessionId)).modes.currentModeId).toBe('plan')
  editor.onRequest = ({ params }) =>
    selectOption(params.options.find(({ name }) => name.startsWith('Approve')).optionId)()
  await editor.prompt('Ask again')
  expect(filterExistingFiles(testEnvironment, 'early', 'late')).toEqual(['late'])
  expect(editor.getUpdates('current_mode_update')).toMatchObject([{ currentModeId: 'workspace-write' }])
  await editor.quit()
})

test.each([
  [{ elicitation: { form: {} } }, /Blue[^]*Ada/],
  [{}, /Ask in your reply/],
])('questions with the capabilities %j', async (capabilities, result) => {
  const testEnvironment = new Machine()
  const questions = [
    { id: 'colours', question: 'Colours?', options: [{ label: 'Red' }, { label: 'Blue' }], multiSelect: true },
    { id: 'name', question: 'Name?' },
  ]
  const editor = await startEditorSession(testEnvironment, [createCall('ask_user_question', { questions })], {
    capabilities,
  })
  editor.onRequest = () => ({ action: 'accept', content: { choice0: ['Red', 'Blue'], text1: 'Ada' } })
  await editor.prompt('Ask me')
  expect(testEnvironment.results).toEqual([expect.stringMatching(result)])
  await editor.quit()
})

test('the model, effort and mode are chosen for one session alone', async () => {
  const testEnvironment = new Machine()
  await testEnvironment.play()
  const editor = await startEditor(testEnvironment, { args: ['--effort', 'low'] })
  const defaults = { mode: 'workspace-write', model: 'deepseek-official/deepseek-flash', effort: 'low' }
  expect(getCurrentValues((await editor.open()).configOptions)).toEqual(defaults)
  const setOption = (configId, value) => editor.request('session/set_config_option', { configId, value })
  const selected = { mode: 'read-only', model: 'deepseek-official/deepseek-v4-pro', effort: 'max' }
  for (const [id, value] of Object.entries(selected)) await setOption(id, value)
  for (const id of ['mode', 'effort', 'colour'])
    await expect(setOption(id, 'odd')).rejects.toMatchObject({ code: -32602 })
  expect(getCurrentValues(editor.getUpdates('config_option_update').at(-1).configOptions)).toEqual(selected)
  await editor.prompt('Hello')
  expect(testEnvironment.model.requests).toMatchObject([{ model: 'deepseek-v4-pro', reasoning_effort: 'max' }])
  expect(getCurrentValues((await editor.open()).configOptions)).toEqual(defaults)
  await editor.quit()
})

const getRequestText = ({ toolCall }) => toolCall.content.map(({ content }) => content?.text).join('\n')

test('an approval request contains the full program', async () => {
  const code = `${'// ```\n'.repeat(6000)}return { apply() {} }`
  const script = [
    createCall('cordis_define', { name: 'mine', description: 'Mine', code }),
    createCall('cordis_run', { name: 'mine' }),
  ]
  const editor = await startEditorSession(new Machine(), script, { args: ['--preset', 'cordis'] })
  await editor.prompt('Extend yourself')
  expect(getRequestText(editor.requests[0])).toContain(`${code}\n${'`'.repeat(4)}`)
  await editor.quit()
})

test("a subagent's approval request shows all arguments of its command", async () => {
  const editor = await startEditorSession(new Machine({ 'deep/a': '' }), [
    createCall('subagent', { prompt: 'Clean up' }),
    createCall('bash', { command: 'rm -r *', workdir: 'deep', writable_dir: '..' }),
  ])
  await editor.prompt('Delegate')
  expect(editor.requests[0].toolCall.title).toBe('Subagent: rm -r *')
  expect(getRequestText(editor.requests[0])).toContain('"workdir": "deep"')
  await editor.quit()
})

test('control characters are escaped, since an editor may run in a terminal', async () => {
  const controlText = '\x1b[2J\x9b1m'
  const editor = await startEditorSession(new Machine(), [
    { text: controlText, reasoning: controlText, ...createCall('bash', { command: `echo '${controlText}\u202e'` }) },
    createWriteCall(`../${controlText}\u202e`),
    createCall('todo_write', { todos: [{ content: controlText, status: 'pending' }] }),
    createCall('ask_user_question', {
      questions: [{ id: 'one', question: controlText, options: [{ label: controlText }, { label: 'b' }] }],
    }),
  ])
  await editor.prompt('Go')
  // These are data, and must stay exact.
  const exact = new Set(['rawInput', 'path'])
  const sent = JSON.stringify(editor.getMessages(), (key, value) => (exact.has(key) ? undefined : value))
  expect(sent).not.toMatch(/\\u001b|\x9b|\u202e/)
  expect(editor.getText()).toContain('\\x1b[2J\\x9b1m')
  expect(editor.requests).toHaveLength(2)
  await editor.quit()
})
