import { existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { browserTest, Machine, openPage, startWeb, writeFiles } from '@dsh/testkit'
import { expect, test } from 'vitest'

const formatSkill = (description, body = 'Do it.') => `---\ndescription: ${description}\n---\n${body}\n`
const createCall = (name, args) => ({ calls: [{ name, args }] })

test('without skills, the request does not mention skills', async () => {
  const testEnvironment = new Machine({ '.claude/skills/notes.txt': '', '.agents': '' })
  const model = await testEnvironment.play([{ text: 'ok' }])
  expect(await testEnvironment.headless('task')).toMatchObject({ code: 0, stderr: '' })
  expect(JSON.stringify([model.requests[0].tools, model.requests[0].messages])).not.toMatch(/skill/i)
})

test('project skills take precedence over home skills, and only an invalid skill is skipped', async () => {
  const testEnvironment = new Machine({
    '.dsh/skills/a/SKILL.md': formatSkill('project dsh', 'Run !`touch ran` first.'),
    '.agents/skills/a/SKILL.md': formatSkill('shadowed'),
    '.agents/skills/b/SKILL.md': formatSkill('project agents'),
    '.claude/skills/c/skill.md': formatSkill('project claude'),
    '.claude/skills/broken/SKILL.md': '# No front matter',
  })
  writeFiles(testEnvironment.home, {
    '.dsh/skills/c/SKILL.md': formatSkill('shadowed'),
    '.dsh/skills/d/SKILL.md': formatSkill('home dsh'),
    '.agents/skills/e/SKILL.md': formatSkill('home agents'),
    '.claude/skills/f/SKILL.md': formatSkill('home claude'),
    'private/SKILL.md': formatSkill('private'),
  })
  symlinkSync(join(testEnvironment.home, 'private'), join(testEnvironment.cwd, '.dsh/skills/link'))
  const model = await testEnvironment.play([createCall('skill', { name: 'a' }), { text: 'ok' }])
  const { code, stderr } = await testEnvironment.headless('task')

  expect(code).toBe(0)
  expect(stderr.match(/skill was skipped.*/g)).toEqual([
    expect.stringContaining('link: it links outside the project'),
    expect.stringContaining('broken/SKILL.md: it must start with'),
  ])
  const [first, second] = model.requests
  expect(JSON.stringify(first.messages).match(/(?<=- \w: )[\w ]+/g)).toEqual([
    'project dsh',
    'project agents',
    'project claude',
    'home dsh',
    'home agents',
    'home claude',
  ])
  expect([second.tools, second.messages.slice(0, first.messages.length)]).toEqual([first.tools, first.messages])
  expect(testEnvironment.results[0]).toContain('Run !`touch ran` first.')
  expect(existsSync(join(testEnvironment.cwd, 'ran'))).toBe(false)
})

test('a task that starts with /name runs the skill', async () => {
  const testEnvironment = new Machine({
    '.dsh/skills/ship/SKILL.md': formatSkill('x\ndisable-model-invocation: true', 'Ship $ARGUMENTS.'),
  })
  const model = await testEnvironment.play([{ text: 'ok' }])
  await testEnvironment.headless('/ship v2')
  expect(JSON.stringify(model.requests[0].messages)).toContain('Ship v2.')
})

browserTest("the web app's menu offers a skill, and a first message can start a project's", async () => {
  const testEnvironment = new Machine({ '.dsh/skills/ship/SKILL.md': formatSkill('Ships it', 'Ship $ARGUMENTS.') })
  writeFiles(testEnvironment.dshHome, { 'skills/review/SKILL.md': formatSkill('Reviews it') })
  const model = await testEnvironment.play(({ tools }) => ({ text: tools?.length ? 'Shipped' : 'Title' }))
  const { page } = await openPage((await startWeb(testEnvironment)).link)
  const textbox = page.getByRole('textbox', { name: 'Message', exact: true })
  await textbox.fill('/rev')
  await page.getByText('Reviews it').waitFor()
  await textbox.fill('/ship v2')
  await textbox.press('Enter')
  await page.getByRole('region', { name: 'Conversation' }).getByText('Shipped').waitFor()
  expect(JSON.stringify(model.requests.find(({ tools }) => tools?.length).messages)).toContain('Ship v2.')
  await textbox.fill('/')
  await page.getByText('Ships it').waitFor()
})

test.skipIf(process.platform !== 'linux').each(['.', '..'])(
  "working in %s, tools can read a skill's files under $DSH_HOME, but change none and read nothing else",
  async (directory) => {
    const testEnvironment = new Machine()
    const { dshHome } = testEnvironment
    writeFiles(dshHome, {
      'skills/a/SKILL.md': formatSkill('a'),
      'skills/a/notes.txt': 'the notes',
      'profiles/headless/node_modules/bundle/run.sh': 'echo the script',
      'secret.txt': 'the secret',
    })
    const dir = join(dshHome, 'skills/a')
    symlinkSync(join(dshHome, 'secret.txt'), join(dir, 'link'))
    await testEnvironment.play([
      createCall('read', { file_path: `${dir}/notes.txt` }),
      createCall('grep', { pattern: 'the', path: dir }),
      createCall('bash', {
        command: `cd ${dir}; cat notes.txt; sh ../../profiles/headless/node_modules/bundle/run.sh`,
      }),
      createCall('bash', { command: `cd ${dir}; cat link ../../secret.txt; touch new ../../new` }),
      createCall('read', { file_path: `${dir}/link` }),
      createCall('write', { file_path: `${dir}/new`, content: '' }),
      { text: 'ok' },
    ])
    expect((await testEnvironment.headless('--add-dir', directory, 'task')).code).toBe(0)
    const [read, grep, bash] = testEnvironment.results
    for (const result of [read, grep, bash]) expect(result).toContain('the notes')
    expect(bash).toContain('the script')
    expect(testEnvironment.results.join()).not.toContain('the secret')
    expect([existsSync(join(dir, 'new')), existsSync(join(dshHome, 'new'))]).toEqual([false, false])
  },
)

test('a symlink at $DSH_HOME/skills grants no access to its target', async () => {
  const testEnvironment = new Machine()
  writeFiles(testEnvironment.home, { '.ssh/id': 'the secret', '.dsh/.env': '' })
  symlinkSync(join(testEnvironment.home, '.ssh'), join(testEnvironment.dshHome, 'skills'))
  const path = join(testEnvironment.dshHome, 'skills/id')
  await testEnvironment.play([
    createCall('read', { file_path: path }),
    createCall('bash', { command: `cat ${path}` }),
    { text: 'ok' },
  ])
  await testEnvironment.headless('task')
  expect(testEnvironment.results[0]).toContain('hidden by the sandbox')
  expect(testEnvironment.results.join()).not.toContain('the secret')
})
