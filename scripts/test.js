// `npm test`. Vitest reads its arguments from this process.
import { ensureBuilt } from './ensure-built.js'

ensureBuilt()
// Every test file starts a worker, which loads Vitest and the same libraries again.
process.env.NODE_COMPILE_CACHE ??= `${import.meta.dirname}/../node_modules/.cache/node`
process.argv.splice(2, 0, 'run')
await import('../node_modules/vitest/vitest.mjs')
