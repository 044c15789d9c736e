import { createTool, type ToolDefinition } from '@dsh/tools'
import { toSingleLine } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { McpError } from './index.ts'
import type { ServerTool } from './catalog.ts'
import type { Server } from './server.ts'
import { callTool, CONTENT, checkArgumentNames } from './tools.ts'

const MAX_LISTED_TOOLS = 40
const MAX_LISTED_LENGTH = 32_000
const MAX_MATCHES = 5
const MAX_NAMES = 40

/** Selects the servers whose tools fit in a request, smallest first, so that one large server displaces no others. */
export function selectListedServers(servers: Server[]): Set<Server> {
  const sized = servers.map((server) => ({ server, size: JSON.stringify(server.catalog.tools).length }))
  const listed = new Set<Server>()
  let [count, length] = [0, 0]
  for (const { server, size } of sized.sort((a, b) => a.size - b.size)) {
    const { tools } = server.catalog
    if (count + tools.length > MAX_LISTED_TOOLS || length + size > MAX_LISTED_LENGTH) continue
    count += tools.length
    length += size
    listed.add(server)
  }
  return listed
}

/** Creates `mcp_search` and `mcp_call`. Matches are returned as a tool result, so the request's tool list is stable. */
export function createSearchTools(ctx: Context, servers: Server[]): ToolDefinition[] {
  const search = createTool({
    name: 'mcp_search',
    description: `Find tools of these MCP servers by keywords or name, to use with mcp_call: ${servers.map(({ name }) => name).join(', ')}.`,
    parameters: z.object({ query: z.string().max(500) }),
    output: CONTENT,
    isConcurrencySafe: () => true,
    execute: ({ query }) => ({
      text: formatSearchResults(
        servers.flatMap(({ catalog: offer }) => offer.tools),
        query,
      ),
    }),
    presentCall: ({ query }) => ({ card: 'generic', kind: 'search', title: `Find MCP tools: ${query}` }),
  })
  const call = createTool({
    name: 'mcp_call',
    description: 'Call a tool that mcp_search found.',
    parameters: z.object({ name: z.string(), arguments: z.looseObject({}).optional() }),
    aliases: {
      tool: 'name',
      tool_name: 'name',
      args: 'arguments',
      input: 'arguments',
      params: 'arguments',
      parameters: 'arguments',
    },
    acceptsRawIntegers: true,
    getForwardedSpec({ name }) {
      const parameters = findTool(servers, name)?.tool.parameters
      return parameters && { key: 'arguments', spec: { parameters, acceptsRawIntegers: true } }
    },
    output: CONTENT,
    execute({ name, arguments: args = {} }, exec) {
      const match = findTool(servers, name)
      if (!match) throw new McpError('MCP_UNKNOWN', `there is no tool "${name}". Use a name that mcp_search returned.`)
      const { server, tool } = match
      const errorMessage = checkArgumentNames(tool, args)
      if (errorMessage) throw new McpError('MCP_FAILED', `${errorMessage}.\n${describeTool(tool)}`)
      return callTool(ctx, exec, server, tool, args)
    },
    presentCall: ({ name, arguments: args }) => ({ card: 'generic', title: toSingleLine(name, 100), rawInput: args }),
  })
  return [search, call]
}

function findTool(servers: Server[], name: unknown): { server: Server; tool: ServerTool } | undefined {
  for (const server of servers) {
    const tool = server.catalog.tools.find((candidate) => candidate.name === name)
    if (tool) return { server, tool }
  }
  return undefined
}

function formatSearchResults(tools: ServerTool[], query: string): string {
  const exact = tools.filter(({ name, originalName }) => [name, originalName].includes(query.trim()))
  const matches = exact.length ? exact : rankTools(tools, query)
  const others = matches.length ? matches.slice(MAX_MATCHES) : tools
  const names = others.slice(0, MAX_NAMES).map(({ name }) => name)
  const rest = `${matches.length ? 'Other matches' : 'Nothing matches. Tools'} (${others.length}): ${names.join(', ')}`
  return [...matches.slice(0, MAX_MATCHES).map(describeTool), ...(others.length ? [rest] : [])].join('\n\n')
}

/** Scores each query word by inverse document frequency. A match in the name has twice the weight. */
function rankTools(tools: ServerTool[], query: string): ServerTool[] {
  const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  const rows = tools.map((tool) => ({
    tool,
    name: tool.name.toLowerCase(),
    text: tool.description.toLowerCase(),
    score: 0,
  }))
  for (const word of new Set(words.map((plural) => plural.replace(/(?<=...)s$/, '')))) {
    const hits = rows.filter(({ name, text }) => name.includes(word) || text.includes(word))
    for (const hit of hits) hit.score += Math.log(1 + rows.length / hits.length) * (hit.name.includes(word) ? 2 : 1)
  }
  return rows
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool)
}

const describeTool = ({ name, description, parameters }: ServerTool): string =>
  `${name}\n${description}\nArguments: ${JSON.stringify(parameters)}`
