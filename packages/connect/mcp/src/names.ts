import { computeShortHash } from '@dsh/files'

const MAX_LENGTH = 64

/**
 * Returns a tool name that every provider accepts. It depends only on `server` and `tool`, so it is stable across runs.
 * A name that was sanitised, truncated or ambiguous ends in a hash of the pair.
 */
export function createToolName(server: string, tool: string): string {
  const rawName = `mcp__${server}__${tool}`
  const sanitizedName = rawName.replaceAll(/[^\w-]/g, '_')
  if (sanitizedName === rawName && rawName.length <= MAX_LENGTH && !/__|_$/.test(server)) return rawName
  const hash = computeShortHash(JSON.stringify([server, tool]))
  return `${sanitizedName.slice(0, MAX_LENGTH - hash.length - 1)}_${hash}`
}

export function createCommandName(server: string, prompt: string): string {
  const name = `${server}-${prompt}`.toLowerCase().replaceAll(/[^\w-]+/g, '-')
  return /^[a-z]/.test(name) ? name : `mcp-${name}`
}
