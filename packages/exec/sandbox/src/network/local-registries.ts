import { statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { listListeners } from './socket-table.ts'

const PACKAGE_MANAGER = /\b(p?np[mx]|yarn|bunx?|corepack|pip[3x]?|uvx?|poetry|cargo|go)\b/
const CONFIG_FILES = [
  '.npmrc',
  '.yarnrc',
  '.yarnrc.yml',
  'bunfig.toml',
  '.config/pip/pip.conf',
  '.pip/pip.conf',
  'uv.toml',
  '.cargo/config.toml',
]
const LOOPBACK_REGISTRY =
  /(?:registry(?:server)?|index(?:[-_]url)?|goproxy| -i)["' :=]+(?:sparse\+)?https?:\/\/(?:[^\s/@]+@)?(?:localhost|127\.0\.0\.1|\[::1\]):(\d+)/gi

/**
 * The ports of the host's loopback registries that `command` is configured to use. Package managers bypass the proxy
 * for localhost, so these ports must listen in the sandbox for a first connection to request approval.
 */
export async function findLocalRegistryPorts(command: string, cwd: string): Promise<number[]> {
  if (!PACKAGE_MANAGER.test(command)) return []
  const paths = [homedir(), ...listAncestors(cwd)].flatMap((directory) =>
    CONFIG_FILES.map((name) => join(directory, name)),
  )
  const files = await Promise.all(paths.map(readRegularFile))
  const variables = Object.entries(process.env).map((entry) => entry.join('='))
  const matches = [command, ...variables, ...files].join('\n').matchAll(LOOPBACK_REGISTRY)
  const ports = new Set(matches.map(([, port]) => Number(port)))
  if (!ports.size) return []
  return (await listListeners(process.pid)).map(({ port }) => port).filter((port) => ports.has(port))
}

/** Reading a FIFO or a device in the workspace would never finish. */
async function readRegularFile(path: string): Promise<string> {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? await readFile(path, 'utf8') : ''
  } catch {
    return ''
  }
}

function listAncestors(directory: string): string[] {
  return dirname(directory) === directory ? [directory] : [directory, ...listAncestors(dirname(directory))]
}
