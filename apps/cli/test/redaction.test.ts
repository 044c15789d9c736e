import { existsSync, globSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Machine } from '@dsh/testkit'
import { expect, test } from 'vitest'

const TOKEN = 'Zx81kPq0Lm27VbN4tR5w'
const ENV_TEXT = `API_KEY=${TOKEN}\nDATABASE_URL=postgres://app:Hq72mzXp91@db.invalid/app\nDB_PASSWORD=postgres\nPORT=8080\n`
const PLACEHOLDER = /\[redacted:\w{8}\]/g

const createCall = (name: string, args: object) => ({ calls: [{ name, args }] })
const createRead = (file_path: string) => createCall('read', { file_path })
const createBash = (command: string, options = {}) => createCall('bash', { command, ...options })

/** A reply, or a function that builds one from the previous result without its line numbers. */
type Step = object | ((previousResult: string) => object)

async function runSteps(testEnvironment: Machine, steps: Step[], ...flags: string[]): Promise<string[]> {
  let index = 0
  await testEnvironment.play(({ messages }) => {
    const step = steps[index++]
    return typeof step === 'function' ? step(String(messages.at(-1).content).replaceAll(/^\d+\t/gm, '')) : step
  })
  expect(await testEnvironment.headless(...flags, 'task')).toMatchObject({ code: 0 })
  return testEnvironment.results.map(String)
}

const listLogs = (testEnvironment: Machine): string[] => globSync(join(testEnvironment.dshHome, 'sessions/**/*.jsonl'))

/** The last request and the session logs. */
const readRecordedText = (testEnvironment: Machine): string =>
  [
    testEnvironment.model.requests.at(-1)!.raw,
    ...listLogs(testEnvironment).map((file) => testEnvironment.read(file)),
  ].join('\n')

test('secrets of .env reach neither the provider nor the log, in results, errors or diffs', async () => {
  const testEnvironment = new Machine({ '.env': ENV_TEXT })
  const [content] = await runSteps(testEnvironment, [
    createRead('.env'),
    createCall('edit', { file_path: '.env', old_string: '8080', new_string: '9090' }),
    createCall('grep', { pattern: 'KEY|URL', path: '.env' }),
    createBash('. ./.env; ls "$API_KEY"'),
  ])
  expect(content).toContain('PORT=8080')
  expect(new Set(content!.match(PLACEHOLDER)).size).toBe(3)
  expect(readRecordedText(testEnvironment)).not.toMatch(/Zx81kPq0|Hq72mzXp91|PASSWORD=postgres/)
})

test.each([
  ['a nested file that no call names', 'cd apps/api && . ./.e* && echo "$API_KEY"'],
  [
    'a file that the same command creates',
    `mkdir -p a/b; tr A-Z N-ZA-M < apps/api/.env | sed s/.*=/TOKEN=/ > a/b/.e''nv; cat a/*/.e*`,
  ],
])('redacts the secret of %s', async (_, command) => {
  const testEnvironment = new Machine({ 'apps/api/.env': `API_KEY=${TOKEN}\n` })
  const results = await runSteps(testEnvironment, [createBash('true'), createBash(command)])
  expect(results[1]).toMatch(/^(TOKEN=)?\[redacted:\w{8}\]$/)
})

test('secrets of a UTF-16 .env reach neither the provider nor the log', async () => {
  const testEnvironment = new Machine()
  writeFileSync(
    join(testEnvironment.cwd, '.env'),
    `\uFEFF${ENV_TEXT.replaceAll('\n', '\r\n')}SMTP_PASS=Grüße2024`,
    'utf16le',
  )
  const results = await runSteps(testEnvironment, [
    createBash('cat .env'),
    createCall('grep', { pattern: '=', path: '.env' }),
    createBash('iconv -f utf-16 -t utf-8 .env'),
  ])
  expect(results.map((result) => result.match(PLACEHOLDER)?.length)).toEqual([4, 4, 4])
  expect(readRecordedText(testEnvironment).replaceAll('\\u0000', '')).not.toMatch(
    /Zx81kPq0|Hq72mzXp91|PASSWORD=postgres/,
  )
})

test('redacts the value of a variable that is removed from commands', async () => {
  const testEnvironment = new Machine({ 'notes.txt': `token ${TOKEN}` })
  testEnvironment.env.GITHUB_TOKEN = TOKEN
  expect((await runSteps(testEnvironment, [createRead('notes.txt')]))[0]).toMatch(/token \[redacted:\w{8}\]$/)
})

test('a command still receives a variable that contains a password of .env', async () => {
  const testEnvironment = new Machine({ '.env': ENV_TEXT })
  testEnvironment.env.DATABASE_URL = 'postgres://app:Hq72mzXp91@db.invalid/app'
  const [output] = await runSteps(testEnvironment, [createBash('echo "$DATABASE_URL"')])
  expect(output).toMatch(/^postgres:\/\/app:\[redacted:\w{8}\]@db/)
})

test('a secret that is split over two reads of a job is one placeholder', async () => {
  const testEnvironment = new Machine({ '.env': ENV_TEXT })
  const command =
    '. ./.env; printf "key ${API_KEY:0:5}"; touch started; until [ -e resume ]; do sleep 0.02; done; echo "${API_KEY:5}"'
  const results = await runSteps(testEnvironment, [
    createBash(command, { run_in_background: true }),
    createBash('until [ -e started ]; do sleep 0.02; done'),
    createCall('job_output', { job_id: 'job-1' }),
    createBash('touch resume'),
    createCall('job_output', { job_id: 'job-1', waitMs: 20_000 }),
  ])
  expect(results[2]).toMatch(/^key \n/)
  expect(results[4]).toMatch(/^\[redacted:\w{8}\]\n/)
})

test('a whole-file write restores each value, with the BOM and the line endings', async () => {
  const original = `\uFEFF${ENV_TEXT.replaceAll('\n', '\r\n')}`
  const testEnvironment = new Machine({ '.env': original })
  await runSteps(testEnvironment, [
    createRead('.env'),
    (text: string) => createCall('write', { file_path: '.env', content: `${text.replace('8080', '9090')}\n` }),
  ])
  expect(testEnvironment.read('.env')).toBe(original.replace('8080', '9090'))
})

test('an edit restores a placeholder that was displayed before a resume', async () => {
  const testEnvironment = new Machine({ '.env': ENV_TEXT })
  const [placeholder] = (await runSteps(testEnvironment, [createRead('.env')]))[0]!.match(PLACEHOLDER)!
  const edit = { file_path: '.env', old_string: `API_KEY=${placeholder}`, new_string: `LLM_KEY="${placeholder}"` }
  const { id } = JSON.parse(testEnvironment.read(listLogs(testEnvironment)[0]!).split('\n')[0]!)
  await runSteps(testEnvironment, [createRead('.env'), createCall('edit', edit)], '--resume', id)
  expect(testEnvironment.read('.env')).toBe(ENV_TEXT.replace(`API_KEY=${TOKEN}`, `LLM_KEY="${TOKEN}"`))
})

test.each([
  ['write', (text: string) => ({ file_path: 'copy', content: text })],
  ['edit', (text: string) => ({ file_path: 'other', old_string: 'A=1', new_string: text })],
  ['bash', (text: string) => ({ command: `echo '${text}' > copy` })],
])('%s rejects a placeholder from another file, and names the remedy', async (tool, createArgs) => {
  const testEnvironment = new Machine({ '.env': ENV_TEXT, other: 'A=1' })
  const steps = [createRead('other'), createRead('.env'), (text: string) => createCall(tool, createArgs(text))]
  expect((await runSteps(testEnvironment, steps))[2]).toMatch(/^Error: .*redaction placeholder.*cp \.env/)
  expect([existsSync(join(testEnvironment.cwd, 'copy')), testEnvironment.read('other')]).toEqual([false, 'A=1'])
})

test('text that only looks like a placeholder stays editable', async () => {
  const testEnvironment = new Machine({ 'guide.md': 'See [redacted:0123abcd].' })
  const edit = { file_path: 'guide.md', old_string: 'See [redacted:0123abcd]', new_string: 'Read [redacted:0123abcd]' }
  await runSteps(testEnvironment, [createRead('guide.md'), createCall('edit', edit)])
  expect(testEnvironment.read('guide.md')).toBe('Read [redacted:0123abcd].')
})

test.each([['--dump-config'], ['--explain', 'notes']])(
  '%s masks a secret of .env under an ordinary name',
  async (...flags) => {
    const patch = '- insert: [{ id: notes, name: ./notes.mjs, config: { team: Hq72mzXp91 } }]'
    const testEnvironment = new Machine({
      '.env': ENV_TEXT,
      'p.yml': patch,
      'notes.mjs': 'export const apply = () => {}',
    })
    expect((await testEnvironment.headless('--patch', 'p.yml', ...flags)).stdout).toContain('team: ••••••••')
  },
)
