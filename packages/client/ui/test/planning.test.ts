import { browserTest, Machine, openPage, startWeb } from '@dsh/testkit'
import { expect } from 'vitest'

const createToolStep = (name, args) => ({ calls: [{ name, args }] })
const todos = [
  { content: 'Read the code', status: 'completed' },
  { content: 'Write the notes', status: 'in_progress' },
  { content: 'Check <b>them</b>', status: 'pending' },
]

browserTest('the planning controls display a plan, a to-do list and an exhausted goal', async () => {
  const testEnvironment = new Machine()
  const steps = [
    createToolStep('write', { file_path: 'early.md', content: 'x' }),
    createToolStep('exit_plan_mode', { plan: '## Notes\n\n1. Write `notes.md`\n2. Check it' }),
    createToolStep('todo_write', { todos }),
    createToolStep('write', { file_path: 'notes.md', content: 'done' }),
  ]
  await testEnvironment.play(({ tools }) =>
    tools?.length ? (steps.shift() ?? { text: 'Written.' }) : { text: 'Title' },
  )
  const { page, errors, runAxe } = await openPage((await startWeb(testEnvironment)).link)
  const messageInput = page.getByRole('textbox', { name: 'Message', exact: true })
  await page.getByRole('button', { name: 'Plan mode' }).click()
  await messageInput.fill('Write notes')
  await messageInput.press('Enter')
  await page.getByRole('heading', { name: 'Notes', exact: true }).waitFor()
  await page.getByRole('button', { name: 'Plan mode', pressed: true }).waitFor()
  expect(() => testEnvironment.read('early.md')).toThrow('ENOENT')
  expect(await runAxe()).toEqual([])

  await page.getByRole('radio', { name: /^Approve/ }).check()
  await page.getByRole('radio', { name: /^Approve/ }).press('Enter')
  await page.getByRole('list', { name: 'To-do list' }).getByText('Check <b>them</b>').waitFor()
  await page.getByRole('region', { name: 'Conversation' }).getByText('Written.').waitFor()
  await page.getByRole('button', { name: 'Plan mode', pressed: false }).waitFor()
  expect(testEnvironment.read('notes.md')).toBe('done')

  await messageInput.fill('/goal --rounds 2 Polish the notes')
  await messageInput.press('Enter')
  await page.getByText('Budget exhausted').waitFor()
  expect(await runAxe()).toEqual([])
  await page.getByRole('button', { name: 'Clear the goal' }).click()
  await page.getByRole('region', { name: 'Goal' }).waitFor({ state: 'detached' })
  expect(errors).toEqual([])
})
