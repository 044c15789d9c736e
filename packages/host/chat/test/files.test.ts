import { join } from 'node:path'
import LocalFileSystem from '@dsh/fs/local'
import LocalSubprocess from '@dsh/subprocess/local'
import { startHarness, createTempDirectory } from '@dsh/testkit'
import { expect, test } from 'vitest'
import { FileSearch } from '../src/files.ts'

test.each([
  ['a repository', { 'app/.git/HEAD': '' }],
  ['a directory outside any repository', {}],
])('completion in %s applies its own .gitignore and not the one above it', async (_, gitFiles) => {
  const { ctx } = await startHarness([])
  await ctx.plugin(LocalSubprocess)
  await ctx.plugin(LocalFileSystem)
  const files = { '.gitignore': '*.ts\n', 'app/.gitignore': 'main.js\n', 'app/main.ts': '', 'app/main.js': '' }
  const directory = join(createTempDirectory({ ...files, ...gitFiles }), 'app')
  expect(await new FileSearch().find(ctx, directory, 'main')).toEqual(['main.ts'])
})
