import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'
import { lowerDecorators } from './scripts/decorators.ts'

const CACHE_DIRECTORY = join(import.meta.dirname, 'node_modules/.cache')

export default defineConfig({
  plugins: [lowerDecorators],
  test: {
    include: ['{apps/*,packages/*/*,scripts}/test/**/*.test.ts'],
    globalSetup: ['scripts/browser-server.ts'],
    // Each test has a new home, so every dsh process would otherwise compile its chunks and store their bytecode.
    env: { DSH_COMPILE_CACHE: join(CACHE_DIRECTORY, 'dsh') },
    fsModuleCache: true,
    // Workers spend much of their time waiting for child processes.
    maxWorkers: availableParallelism() + 1,
    // Many tests start real processes, which a busy machine slows down.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
  },
})
