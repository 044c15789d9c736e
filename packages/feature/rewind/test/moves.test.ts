import { expect, test } from 'vitest'
import { createShellCall, createFixture } from './fixture.ts'

const FILES = { scope: 'files' } as const

test('a directory that a command renamed is restored, although its files predate the turn', async () => {
  const { ctx, id, runTurn, createDelayStep, readTree } = await createFixture({
    'src/a': 'a',
    'src/deep/b': 'b',
    'old/c': 'c',
  })
  const before = readTree()
  await runTurn(createDelayStep(60), createShellCall('mv src lib; mv old lib/deep'))
  expect(await ctx.rewind.apply(id, 1, FILES)).toMatchObject({ kept: [], failed: [] })
  expect(readTree()).toEqual(before)
})

test('a directory moved from an ignored path or renamed by the user is preserved', async () => {
  const { ctx, id, runTurn, createDelayStep, runShell, readFile } = await createFixture({
    '.gitignore': 'data',
    'data/a': 'a',
    'own/b': 'b',
  })
  await runTurn(createDelayStep(60), createShellCall('mv data public'), createDelayStep(30), () =>
    runShell('mv own renamed'),
  )
  expect((await ctx.rewind.apply(id, 1, FILES)).kept).toContainEqual({
    path: 'public/a',
    action: 'delete',
    reason: 'moved',
  })
  expect(['public/a', 'renamed/b'].map(readFile)).toEqual(['a', 'b'])
})

test('a moved file is not deleted while its original path is occupied', async () => {
  const { ctx, id, runTurn, runShell, readFile, readTree } = await createFixture({ a: 'only copy' })
  const before = readTree()
  await runTurn(createShellCall('mv a b'))
  runShell('echo -n mine > a')
  const { kept } = await ctx.rewind.apply(id, 1, FILES)
  expect(kept.map(({ path, reason }) => `${path} ${reason}`)).toEqual(['a edited', 'b moved'])
  expect(['a', 'b'].map(readFile)).toEqual(['mine', 'only copy'])
  await ctx.rewind.apply(id, 1, { ...FILES, overwrite: ['a'] })
  expect(readTree()).toEqual(before)
})
