import { Machine } from '@dsh/testkit'

const createBashReply = (command) => ({ calls: [{ name: 'bash', args: { command } }] })
export const toJsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('')
export const parseResults = ({ stdout }) =>
  stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
export const getPrompt = ({ messages }) => messages.findLast(({ role }) => role === 'user').content

/** The default model script: runs the task's prompt as a command, then replies with its output. */
export function runPromptAsCommand(request) {
  const { role, content } = request.messages.at(-1)
  return role === 'tool' ? { text: content } : createBashReply(content)
}

export async function createBatchFixture(tasks, script = runPromptAsCommand, config = {}) {
  const testEnvironment = new Machine({
    'project/a.txt': 'one\n',
    'tasks.jsonl': toJsonLines(tasks.map((task) => ({ workspace: 'project', ...task }))),
  })
  const patch = [{ id: 'batch', config: { workDir: `${testEnvironment.root}/copies`, ...config } }]
  testEnvironment.write({ '../home/.dsh/cordis.patch.yml': JSON.stringify(patch) })
  await testEnvironment.play(script)
  const startDsh = (...args) => testEnvironment.start(['--profile', 'batch', ...args])
  return { testEnvironment, startDsh, runBatch: (...args) => startDsh('tasks.jsonl', ...args).ended }
}
