import { readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import Storage from '@dsh/storage'
import Domains from '@dsh/storage-domain'
import * as json from '@dsh/storage-json'
import { createTempDirectory } from '@dsh/testkit'
import * as feedback from '@dsh/workspace/feedback'
import * as registry from '@dsh/workspace/registry'
import { Context } from 'cordis'
import { expect, onTestFinished, test } from 'vitest'

async function startRegistry(root = createTempDirectory()) {
  const ctx = new Context()
  onTestFinished(() => ctx.fiber.dispose())
  await ctx.plugin(Storage)
  await ctx.plugin(json, { root })
  await ctx.plugin(Domains, { backend: 'json' })
  const fibers = [await ctx.plugin(registry), await ctx.plugin(feedback)]
  const readStoredUnit = (name) => JSON.parse(readFileSync(join(root, `${name}.json`), 'utf8'))
  return { ctx, root, fibers, readStoredUnit, workspaces: ctx.workspaceRegistry, ratings: ctx.messageFeedback }
}

test('workspace changes persist across a plugin restart', async () => {
  const dir = createTempDirectory({ 'one/a': '', 'two/a': '' })
  const { ctx, fibers, readStoredUnit, workspaces } = await startRegistry()
  const one = await workspaces.add(join(dir, 'one'))
  const two = await workspaces.add(join(dir, 'two'), ' Second\n')
  expect(workspaces.list().map(({ title }) => title)).toEqual(['Second', 'one'])
  const renamed = await workspaces.rename(one.id, 'First')
  expect([await workspaces.remove(two.id), await workspaces.remove(two.id)]).toEqual([true, false])
  await fibers[0].restart()
  expect([ctx.workspaceRegistry.list(), ctx.workspaceRegistry.get(one.id)]).toEqual([[renamed], renamed])
  expect(readStoredUnit('workspace')).toMatchObject({ unit: { version: 2 }, global: { workspaceIds: [one.id] } })
})

test('a directory has one workspace across symlinks and processes', async () => {
  const dir = createTempDirectory({ 'real/a': '' })
  symlinkSync(join(dir, 'real'), join(dir, 'link'))
  const { root, workspaces } = await startRegistry()
  const other = (await startRegistry(root)).workspaces
  const [first, second] = await Promise.all([workspaces.add(`${dir}/link/`), other.add(`${dir}/real`)])
  expect([second, await workspaces.resolveByPath(`${dir}/link`), ...other.list()]).toEqual([first, first, first])
  expect(await workspaces.resolveByPath(dir)).toBeUndefined()
  rmSync(first.path, { recursive: true })
  expect(await workspaces.resolveByPath(first.path)).toEqual(first)
})

test('invalid input is rejected and stores nothing', async () => {
  const dir = createTempDirectory({ file: '' })
  const { workspaces, ratings } = await startRegistry()
  for (const path of ['file', 'file/below', 'none'])
    await expect(workspaces.add(join(dir, path))).rejects.toThrow('no directory')
  await expect(workspaces.add('.')).rejects.toThrow('absolute path')
  await expect(workspaces.add(dir, ' ')).rejects.toThrow('needs a title')
  await expect(workspaces.rename('none', 'Title')).rejects.toMatchObject({ code: 'missing-key' })
  await expect(ratings.set('s', 'm', { rating: 'great' })).rejects.toThrow('rating')
  await expect(ratings.set('s', 'm', { rating: 'positive', note: 'x'.repeat(8001) })).rejects.toThrow('8000')
  expect([workspaces.list(), ratings.list('s')]).toEqual([[], []])
})

test('concurrent processes store one rating per message without losing updates', async () => {
  const { root, ratings, readStoredUnit } = await startRegistry()
  const other = (await startRegistry(root)).ratings
  await Promise.all([
    ratings.set('s', 'a', { rating: 'negative', note: 'Wrong.' }),
    other.set('s', 'b', { rating: 'negative', note: 'Slow.' }),
  ])
  const last = await ratings.set('s', 'a', { rating: 'positive', note: ' ' })
  expect(last).toEqual({ messageId: 'a', rating: 'positive', updatedAt: expect.any(String) })
  expect(ratings.list('s')).toMatchObject([{ messageId: 'b', note: 'Slow.' }, last])
  expect(await Promise.all(['a', 'a', 'b'].map((id) => ratings.clear('s', id)))).toEqual([true, false, true])
  expect(readStoredUnit('message_feedback').tables).toEqual({ sessions: {} })
})

test('deleting a session removes its pin, archive entry and ratings', async () => {
  const { ctx, workspaces, ratings } = await startRegistry()
  for (const id of ['deleted', 'retained', 'deleted']) {
    await Promise.all([workspaces.setPinned(id, true), workspaces.setArchived(id, true)])
    await ratings.set(id, 'm', { rating: 'positive' })
  }
  expect(workspaces.pinnedSessionIds()).toEqual(['retained', 'deleted'])
  await ctx.parallel('session/deleted', 'deleted')
  expect([workspaces.pinnedSessionIds(), workspaces.archivedSessionIds()]).toEqual([['retained'], ['retained']])
  expect([ratings.list('deleted').length, ratings.list('retained').length]).toEqual([0, 1])
})
