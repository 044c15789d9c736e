import { cpSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { kvContract } from '@dsh/storage/contract'
import { browserTest, Machine, openPage, startWeb } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { createBackend } from '../../../docs/examples/storage-backend/index.mjs'

const EXAMPLES = fileURLToPath(new URL('../../../docs/examples', import.meta.url))
const commands = [...readFileSync(join(EXAMPLES, 'README.md'), 'utf8').matchAll(/^dsh (.+)\n# (.+)/gm)]

/** Copies the examples to a directory from which this repository's packages do not resolve. */
function copyExamples() {
  const testEnvironment = new Machine()
  cpSync(EXAMPLES, testEnvironment.cwd, { recursive: true })
  return testEnvironment
}

test.each(['tool', 'guard', 'model-adapter', 'storage-backend', 'loop'])(
  '%s prints the README output',
  async (name) => {
    const [, args, answer] = commands.find(([line]) => line.includes(` ${name}/cordis.patch.yml`))
    const testEnvironment = copyExamples()
    expect(await testEnvironment.dsh(args.split(' '))).toMatchObject({ code: 0, stdout: `${answer}\n` })
    // Neither the guarded file nor the domain in memory reaches the disk.
    expect(
      [join(testEnvironment.cwd, 'no-such-project'), join(testEnvironment.dshHome, 'storages')].filter(existsSync),
    ).toEqual([])
  },
)

test.each(kvContract)('the storage backend: $name', ({ run }) => {
  const store = new Map()
  return run(() => createBackend(store))
})

browserTest('the outline panel lists the prompts', async () => {
  const testEnvironment = copyExamples()
  await testEnvironment.play(() => ({ text: 'Answered.' }))
  const { link } = await startWeb(testEnvironment, ['--patch', 'ui-panel/cordis.patch.yml'])
  const { page, errors } = await openPage(link)
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill('What is a row?')
  await page.keyboard.press('Enter')
  await page.getByRole('tab', { name: 'Outline' }).click()
  await page.getByRole('list', { name: 'Outline' }).getByText('What is a row?').waitFor()
  expect(errors).toEqual([])
})
