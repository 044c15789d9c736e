import { takeHead, isRecord, getErrorMessage, toSingleLine, parseExactJson } from '@dsh/util'
import {
  isSpecType,
  METHOD_NOT_FOUND,
  type Client,
  type Prompt,
  type RequestOptions,
} from '@modelcontextprotocol/client'
import { createToolName } from './names.ts'
import { AnyResult } from './results.ts'
import { repairSchema } from './schema.ts'

const MAX_ITEMS = 10_000
const MAX_PAGES = 1000
const MAX_DESCRIPTION = 2000

export interface ServerTool {
  /** The name sent to the model. */
  name: string
  /** The name sent to the server. */
  originalName: string
  description: string
  parameters: Record<string, unknown>
  /** The server's unverified `readOnlyHint`. */
  isReadOnly: boolean
}

/** A server's validated and redacted tools and prompts. */
export interface ServerCatalog {
  tools: ServerTool[]
  prompts: Prompt[]
  hasResources: boolean
  notes: string[]
}

export async function readCatalog(
  client: Client,
  server: string,
  redact: (text: string) => string,
  options: RequestOptions,
): Promise<ServerCatalog> {
  const capabilities = client.getServerCapabilities() ?? {}
  const notes: string[] = []
  const [listed, prompts] = await Promise.all([
    capabilities.tools ? fetchAllPages(client, 'tools/list', 'tools', options) : [],
    capabilities.prompts
      ? fetchAllPages(client, 'prompts/list', 'prompts', options).catch((error: unknown) => {
          notes.push(`Failed to list prompts: ${redact(getErrorMessage(error))}`)
          return []
        })
      : [],
  ])
  const tools = new Map<string, ServerTool>()
  for (const item of listed) {
    try {
      const tool = parseTool(server, item, redact)
      if (tools.has(tool.name)) throw new Error('duplicate name')
      tools.set(tool.name, tool)
    } catch (error) {
      notes.push(`The tool "${toSingleLine(String(item.name), 100)}" is omitted: ${getErrorMessage(error)}.`)
    }
  }
  return {
    tools: [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
    prompts: prompts.flatMap((item) => (isSpecType.Prompt(item) ? [item] : [])),
    hasResources: Boolean(capabilities.resources),
    notes,
  }
}

/** Fetches every page of `method`. Returns an empty list if the server does not implement it. */
export async function fetchAllPages(
  client: Client,
  method: 'tools/list' | 'prompts/list' | 'resources/list' | 'resources/templates/list',
  key: string,
  options: RequestOptions,
): Promise<Record<string, unknown>[]> {
  let items: Record<string, unknown>[] = []
  let cursor: string | undefined
  for (let pages = 0; pages < MAX_PAGES && items.length <= MAX_ITEMS; pages++) {
    const page = await client.request({ method, params: { cursor } }, AnyResult, options).catch((error: unknown) => {
      if (isRecord(error) && error.code === METHOD_NOT_FOUND) return AnyResult.parse({})
      throw error
    })
    if (Array.isArray(page[key])) items = items.concat(page[key].filter(isRecord))
    cursor = typeof page.nextCursor === 'string' ? page.nextCursor : undefined
    if (!cursor && items.length <= MAX_ITEMS) return items
  }
  throw new Error(`the list of ${key} exceeds ${MAX_ITEMS} entries or ${MAX_PAGES} pages`)
}

function parseTool(server: string, item: Record<string, unknown>, redact: (text: string) => string): ServerTool {
  const { name, description, inputSchema, annotations, execution } = item
  if (typeof name !== 'string' || !name) throw new Error('it has no name')
  if (isRecord(execution) && execution.taskSupport === 'required') throw new Error('it runs only as an MCP task')
  return {
    name: createToolName(server, name),
    originalName: name,
    description: takeHead(redact((typeof description === 'string' && description.trim()) || name), MAX_DESCRIPTION),
    // A server may return its secret as a parameter's default value.
    parameters: parseExactJson(
      JSON.stringify(repairSchema(inputSchema), (key, value: unknown) =>
        typeof value === 'string' && key !== 'type' ? redact(value) : value,
      ),
    ) as Record<string, unknown>,
    isReadOnly: isRecord(annotations) && annotations.readOnlyHint === true,
  }
}
