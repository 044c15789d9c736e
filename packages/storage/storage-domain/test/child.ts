// One process of processes.test.ts: `child.ts <job> <root> <backend>`.
import { once } from 'node:events'
import { writeSync } from 'node:fs'
import { mountStorage, SPEC } from './fixture.ts'

const [job, root, backend] = process.argv.slice(2)
const ctx = await mountStorage(root, backend)
const printLine = (line) => writeSync(1, `${line}\n`)
const killProcess = () => process.kill(process.pid, 'SIGKILL')

const JOBS = {
  /** Waits for EOF on stdin, so that all children open a new store concurrently. Must exit without closing it. */
  async incrementCounts() {
    printLine('ready')
    await once(process.stdin.resume(), 'end')
    const domain = await ctx.storageDomain.open(SPEC)
    await domain.batch((batch) => batch.table('counts').put('shared', batch.table('counts').get('shared') ?? 0))
    for (let n = 0; n < 30; n++) {
      await domain.table('counts').update('shared', (count) => count + 1)
      await domain.table('items').put(`${process.pid}-${n}`, { n })
    }
  },

  /** Large batches, so that nearly all its time is spent inside a write. */
  async writeBatches() {
    const domain = await ctx.storageDomain.open(SPEC)
    for (let n = domain.global.get().total + 1; ; n++) {
      await domain.batch((batch) => {
        for (let key = 0; key < 20; key++) batch.table('items').put(`k${key}`, { n, text: String(n).repeat(20_000) })
        batch.global.set({ total: n })
      })
      printLine(n)
    }
  },

  migrate: () =>
    ctx.storageDomain.open({
      ...SPEC,
      version: 3,
      migrations: { 1: () => ({ tables: {}, global: null }), 2: killProcess },
    }),

  /** Is killed after the copy is written and before the source is deleted. */
  async move() {
    const to = backend === 'json' ? 'sqlite' : 'json'
    const { catalog } = ctx.storage.backend.get(to).kv
    const { rewrite } = catalog
    catalog.rewrite = (...args) => rewrite(...args).then(killProcess)
    await ctx.storageDomain.move('notes', to)
  },
}

await JOBS[job]()
