import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseSkillFile } from '../src/skill-file.ts'

const parseText = (text, encoding: BufferEncoding = 'utf8') =>
  parseSkillFile('SKILL.md', 'folder', Buffer.from(text, encoding))
const createSkillText = (frontMatter) => `---\n${frontMatter}\n---\n\nDo it.\n\n---\nThen stop.\n`
const CLEAN = createSkillText('name: ship\ndescription: Ships it')

test.each([
  ['a byte order mark', `\uFEFF${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['blank lines and trailing spaces', `\n\n${CLEAN.replace('---\n', '--- \n').replace('it\n---', 'it  \n---\t')}`],
  ['a folded description', createSkillText('name: ship\ndescription: >\n  Ships\n  it')],
  ['a wrapped description', createSkillText('name: Ship\nDescription: Ships\n  it')],
  [
    "other tools' fields",
    createSkillText('name: ship\ndescription: "Ships it"\nargument-hint: [a] [b]\nallowed-tools: Bash(git:*)'),
  ],
])('a file with %s reads as a clean one', async (_, text) => {
  expect(await parseText(text)).toEqual(await parseText(CLEAN))
  expect(await parseText(text)).toMatchObject({
    name: 'ship',
    description: 'Ships it',
    content: 'Do it.\n\n---\nThen stop.',
  })
})

test('a description that starts with a word is kept as written', async () => {
  const words = fc.array(fc.constantFrom('Use', 'when:', '#12', "it's", '"x"', '[a]', '{b}', '*', '部署', '---'))
  const property = fc.property(words, async (rest) => {
    const description = ['Fix', ...rest].join(' ')
    expect(await parseText(createSkillText(`description: ${description}`))).toMatchObject({
      name: 'folder',
      description,
    })
  })
  await fc.assert(property, { seed: 1 })
})

test.each(['\n  Use when: asked\n  twice', ' Use when:\n\n  asked twice'])(
  'a description may be laid out as %j',
  async (text) => {
    expect((await parseText(createSkillText(`description:${text}\nname: ship`))).description).toBe(
      'Use when: asked twice',
    )
  },
)

test('flags are read however they are spelt', async () => {
  const { invocation } = await parseText(
    createSkillText('description: x\ndisable_model_invocation: yes\nuserInvocable: "False"'),
  )
  expect(invocation).toEqual({ modelInvocable: false, userInvocable: false })
})

test.each([
  ['# Ship\n', 'must start with a "---" line'],
  ['---\ndescription: x\n', 'no closing'],
  ['---\ndescription: x\n---\n', 'no instructions'],
  [createSkillText('name: ship'), 'needs a "description"'],
  [createSkillText('name: a/b\ndescription: x'), 'its name, "a/b"'],
  [createSkillText('description: x\nuser-invocable: maybe'), 'true or false'],
  [createSkillText('description: x\ndisable-model-invokation: true'), 'Did you mean "disable-model-invocation"?'],
  [createSkillText('description: x\nname: !!js process.exit()'), 'SKILL.md:3: invalid YAML'],
])('%j is rejected', (text, reason) => expect(parseText(text)).rejects.toThrow(reason))

test('long front matter is rejected before it is parsed', () =>
  expect(parseText(createSkillText(`description: x\n${'[\n'.repeat(8000)}`))).rejects.toThrow('over 16,000 characters'))

test.each(['utf16le', 'latin1'] as const)('%s is rejected', (encoding) =>
  expect(parseText(createSkillText('description: café'), encoding)).rejects.toThrow('Save it as UTF-8'),
)
