import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { createTempDirectory, waitUntil } from '@dsh/testkit'
import { describe, expect, onTestFinished, test } from 'vitest'
import { mountStorage, SPEC } from './fixture.ts'

const CHILD = fileURLToPath(new URL('child.ts', import.meta.url))

function spawnJob(...args) {
  const child = spawn(process.execPath, ['--import', 'tsx', CHILD, ...args], { stdio: ['pipe', 'pipe', 'inherit'] })
  const result = { child, output: '', firstOutput: once(child.stdout, 'data'), closed: once(child, 'close') }
  child.stdout.on('data', (part) => (result.output += part))
  onTestFinished(async () => {
    child.kill('SIGKILL')
    await result.closed
  })
  return result
}

async function startStorage(root, backend) {
  const ctx = await mountStorage(root, backend)
  onTestFinished(() => ctx.fiber.dispose())
  return ctx
}

describe.each([
  ['json', 'sqlite'],
  ['sqlite', 'json'],
])('on %s', (backend, other) => {
  test('concurrent processes exit without losing writes, and an idle process receives them all', async () => {
    const root = createTempDirectory()
    const ctx = await startStorage(root, backend)
    const children = [1, 2, 3].map(() => spawnJob('incrementCounts', root, backend))
    await Promise.all(children.map(({ firstOutput }) => firstOutput))
    const events = []
    ctx.on('domain/changed', (change) => void events.push(change))
    for (const { child } of children) child.stdin.end()
    const domain = await ctx.storageDomain.open(SPEC)
    const loaded = domain.table('items').size
    expect(await Promise.all(children.map(({ closed }) => closed))).toEqual(children.map(() => [0, null]))
    await waitUntil(() => expect(domain.table('items').size).toBe(90))
    expect(domain.table('counts').get('shared')).toBe(90)
    expect(events.filter(({ table, external }) => table === 'items' && external)).toHaveLength(90 - loaded)
  })

  test('a killed writer leaves every acknowledged batch, no partial batch and no lock', async () => {
    const root = createTempDirectory()
    const ctx = await startStorage(root, backend)
    for (const delay of [0, 11, 37]) {
      const writer = spawnJob('writeBatches', root, backend)
      await writer.firstOutput
      await sleep(delay)
      writer.child.kill('SIGKILL')
      await writer.closed
      const domain = await ctx.storageDomain.open(SPEC)
      const { total } = domain.global.get()
      expect([0, 1]).toContain(total - Number(writer.output.trim().split('\n').at(-1)))
      expect([...domain.table('items').entries()].map(([, { n }]) => n)).toEqual(Array(20).fill(total))
      await domain.table('counts').put('after', delay)
      await domain.close()
    }
  })

  test('a kill in a migration or a move loses nothing, and the move can be run again', async () => {
    const root = createTempDirectory()
    const ctx = await startStorage(root, backend)
    const domain = await ctx.storageDomain.open(SPEC)
    await domain.table('counts').put('a', 1)
    await domain.close()
    for (const job of ['migrate', 'move']) expect(await spawnJob(job, root, backend).closed).toEqual([null, 'SIGKILL'])
    const copy = { version: 1, records: 1 }
    expect(await ctx.storageDomain.list()).toMatchObject([copy, copy])
    await expect(ctx.storageDomain.open(SPEC)).rejects.toThrow('dsh storage move')
    expect(await ctx.storageDomain.move('notes', other)).toBe(backend)
    expect((await (await startStorage(root, other)).storageDomain.open(SPEC)).table('counts').get('a')).toBe(1)
  })
})
