import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'

export const FIXTURE = fileURLToPath(new URL('fixture.mjs', import.meta.url))
export const EVERYTHING = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-everything/dist/index.js',
)

/** `waitMs` is high enough for a host under load. */
export const createFixtureConfig = (kind = 'plain', overrides = {}) => ({
  command: process.execPath,
  args: [FIXTURE, kind],
  waitMs: 30_000,
  ...overrides,
})
export const createEverythingConfig = (overrides = {}) => ({
  ...createFixtureConfig(),
  args: [EVERYTHING],
  ...overrides,
})

export const createHomeFiles = (mcpServers) => ({ '../home/.dsh/mcp.json': JSON.stringify({ mcpServers }) })

/** Treats a zombie as exited. It accepts signals until init reaps it, which can take seconds in a container. */
export function isAlive(pid: number): boolean {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout)
}
